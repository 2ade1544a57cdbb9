#include "orchestrator/gate/grade.h"

enum { IMPRECISE_BELOW = 10 };

void grades_free(GArray *grades)
{
    record_list_free(&grade_type, &grades);
}

bool outcome_timed_out(const struct outcome *outcome)
{
    EACH (const struct fault, fault, outcome->faults)
        if (fault->kind == FAULT_TIMEOUT)
            return true;
    return false;
}

bool grade_is_right(const struct grade *grade)
{
    return grade->verdict == VERDICT_PASS || grade->verdict == VERDICT_IMPRECISE;
}

bool grade_finished(const struct grade *grade)
{
    return grade->verdict != VERDICT_INVALID && grade->outcome.status == CALL_FINISHED;
}

bool grade_is_sound(const struct grade *grade)
{
    return grade_finished(grade) && !faults_first_error(grade->outcome.faults);
}

bool grade_is_flawless(const struct grade *grade)
{
    return grade->verdict == VERDICT_PASS && grade_is_sound(grade);
}

bool grade_timed_out(const struct grade *grade)
{
    return outcome_timed_out(&grade->outcome);
}

struct location grade_last_store(const struct grade *grade)
{
    struct location copy = {0}, scalar = {0};

    EACH (const struct site_stats, site, grade->outcome.evidence.sites)
        if (site->kind == SITE_COPY_OUT || site->kind == SITE_SCALAR_GM)
            *(site->kind == SITE_COPY_OUT ? &copy : &scalar) = site->at;
    return copy.file ? copy : scalar;
}

const struct deviation *grade_worst(const struct grade *grade)
{
    const struct deviation *worst = NULL;

    EACH (const struct deviation, deviation, grade->deviations)
        if (!worst || deviation_miss(deviation, NULL) > deviation_miss(worst, NULL))
            worst = deviation;
    return worst;
}

static void add_evidence(GArray **evidence, const struct grade *grade)
{
    const struct evidence *found = &grade->outcome.evidence;

    if (grade_finished(grade))
        record_copy(&evidence_type, APPEND(evidence, found), found);
}

GArray *grades_evidence(const GArray *grades)
{
    GArray *evidence = NULL;

    EACH (const struct grade, grade, grades)
        add_evidence(&evidence, grade);
    return evidence;
}

GArray *baseline_evidence(const struct sample_set *set)
{
    GArray *evidence = NULL;

    EACH (const struct sample, sample, set->samples)
        add_evidence(&evidence, &sample->baseline[0]);
    return evidence;
}

static const char *describe_miss(const struct deviation *deviation, guint output)
{
    if (deviation->mismatch)
        return internf("output %u: %s", output, deviation->first_bad);
    const char *errors = internf(
        "mean error %.2g and largest %.2g, against limits of %.2g and %.2g", deviation->mean_error,
        deviation->max_error, deviation->tolerance, 10 * deviation->tolerance);

    return deviation->first_bad
               ? internf("output %u: %s (%s)", output, deviation->first_bad, errors)
               : internf("output %u: %s", output, errors);
}

/* Sets the verdict from the grade's deviations. `baseline` may widen the limits. */
static void pronounce(struct grade *grade, const struct grade *baseline, int64_t elements)
{
    double worst = 0;
    int64_t compared = 0;

    for (guint i = 0; i < LENGTH(grade->deviations); i++) {
        const struct deviation *deviation = AT(grade->deviations, struct deviation, i);
        bool widens = baseline && baseline->verdict == VERDICT_IMPRECISE;
        double miss = deviation_miss(deviation,
                                     widens ? AT(baseline->deviations, struct deviation, i) : NULL);

        compared += deviation->compared;
        if (miss >= 1 && miss > worst) {
            worst = miss;
            grade->verdict = miss < IMPRECISE_BELOW ? VERDICT_IMPRECISE : VERDICT_WRONG;
            grade->message = describe_miss(deviation, i);
        }
    }
    if (grade->verdict == VERDICT_PASS && compared == 0 && (elements > 0 || !grade->deviations)) {
        grade->verdict = VERDICT_EMPTY;
        grade->message = "it has no output that is a number and does not depend on poison";
    }
}

/* The baseline's deviation in that output, if `tensor` is the very result that it gave. */
static const struct deviation *known_deviation(const struct sample *sample, guint output,
                                               const struct tensor *tensor)
{
    const struct grade *baseline = &sample->baseline[0];
    g_autoptr(GArray) results = values_tensors(baseline->outcome.results);

    if (output >= LENGTH(baseline->deviations))
        return NULL;
    const struct tensor *result = AT(results, struct tensor, output);

    return result->path == tensor->path && result->dtype == tensor->dtype &&
                   shape_equal(result->shape, tensor->shape)
               ? AT(baseline->deviations, struct deviation, output)
               : NULL;
}

bool grade_judge(const struct session *session, const struct sample *sample, struct grade *grade,
                 const struct grade *baseline, GError **err)
{
    g_autoptr(GArray) actual = values_tensors(grade->outcome.results);
    int64_t elements = 0;

    if (grade->verdict != VERDICT_PASS)
        return true;
    /* With nothing expected, the baseline gave no result and there is no reference. */
    if (!sample->expected) {
        pronounce(grade, NULL, 0);
        return true;
    }
    if (actual->len < sample->expected->len) {
        grade->verdict = VERDICT_WRONG;
        grade->message =
            internf("it gives %u tensors instead of %u", actual->len, sample->expected->len);
        return true;
    }
    for (guint i = 0; i < sample->expected->len; i++) {
        const struct tensor *tensor = AT(actual, struct tensor, i);
        const struct tensor *shadow =
            i < LENGTH(sample->shadows) ? AT(sample->shadows, struct tensor, i) : NULL;
        const struct deviation *known = known_deviation(sample, i, tensor);
        struct deviation deviation = known ? *known : (struct deviation){0};

        if (!known &&
            !tensors_compare(tensor, AT(sample->expected, struct tensor, i),
                             shadow && shadow->path ? shadow : NULL,
                             session->project.config.tolerance[tensor->dtype], &deviation, err))
            return false;
        APPEND(&grade->deviations, &deviation);
        elements += shape_elements(tensor->shape);
    }
    pronounce(grade, baseline, elements);
    return true;
}
