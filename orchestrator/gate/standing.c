#include "orchestrator/gate/standing.h"

#include "orchestrator/gate/trial.h"

static bool has_mistake(const GArray *faults, const struct fault *fault, enum severity at_least)
{
    EACH (const struct fault, known, faults)
        if (known->severity >= at_least && fault_same_mistake(known, fault))
            return true;
    return false;
}

/* The grade's first fault of that severity whose mistake `known` lacks, or has only as a lesser
 * one. Lines move, split and merge, so neither places nor numbers of faults are compared. */
static const struct fault *first_unknown(const GArray *known, const struct grade *grade,
                                         enum severity severity)
{
    EACH (const struct fault, fault, grade->outcome.faults)
        if (fault->severity == severity && !has_mistake(known, fault, severity))
            return fault;
    return NULL;
}

static void collect(GArray **known, const struct grade *grade, enum severity at_least)
{
    EACH (const struct fault, fault, grade->outcome.faults)
        if (fault->severity >= at_least && !has_mistake(*known, fault, at_least))
            APPEND(known, fault);
}

bool standing_counts(const struct standing *standing, const struct sample *sample, int chip)
{
    if (sample->problem || !grade_is_right(&sample->baseline[chip]))
        return false;
    /* Without a reference the expected values are the baseline's own on the first chip, and a
     * fault that it does not always have is the only sign that they are wrong. */
    return sample->reference_count > 0 ||
           !(first_unknown(standing->perf_errors, &sample->baseline[0], SEVERITY_ERROR) ||
             first_unknown(standing->perf_errors, &sample->baseline[chip], SEVERITY_ERROR));
}

void standing_add(struct standing *standing, const struct sample_set *set)
{
    EACH (const struct sample, sample, set->samples)
        for (int chip = 0; chip < CHIP_COUNT; chip++) {
            collect(&standing->any_errors, &sample->baseline[chip], SEVERITY_ERROR);
            if (sample->kind == SAMPLE_PERF && chip == 0)
                collect(&standing->perf_errors, &sample->baseline[chip], SEVERITY_ERROR);
            if (sample->kind == SAMPLE_PERF || standing_counts(standing, sample, chip))
                collect(&standing->any_faults, &sample->baseline[chip], SEVERITY_WARNING);
        }
}

void standing_clear(struct standing *standing)
{
    g_clear_pointer(&standing->perf_errors, g_array_unref);
    g_clear_pointer(&standing->any_faults, g_array_unref);
    g_clear_pointer(&standing->any_errors, g_array_unref);
}

static bool same_scalars(const struct value *a, const struct value *b)
{
    bool same = g_strcmp0(a->string, b->string) == 0 && shape_equal(a->integers, b->integers) &&
                LENGTH(a->reals) == LENGTH(b->reals);

    for (guint i = 0; same && i < LENGTH(a->reals); i++)
        same = !(*AT(a->reals, double, i) < *AT(b->reals, double, i) ||
                 *AT(a->reals, double, i) > *AT(b->reals, double, i));
    return same;
}

/* The comparison of values would let a wider dtype, or one more changed argument, through. */
static const char *changed_results(const struct outcome *before, const struct outcome *after)
{
    if (LENGTH(before->results) != LENGTH(after->results))
        return "it returns or changes other tensors than the baseline";
    for (guint i = 0; i < LENGTH(before->results); i++) {
        const struct value *old = AT(before->results, struct value, i);
        const struct value *new = AT(after->results, struct value, i);

        if (old->kind != new->kind || LENGTH(old->tensors) != LENGTH(new->tensors) ||
            !same_scalars(old, new))
            return internf("its result '%s' is not the baseline's", new->name);
        for (guint j = 0; j < LENGTH(old->tensors); j++)
            if (AT(old->tensors, struct tensor, j)->dtype !=
                AT(new->tensors, struct tensor, j)->dtype)
                return internf("its result '%s' is %s, not %s", new->name,
                               dtype_names[AT(new->tensors, struct tensor, j)->dtype],
                               dtype_names[AT(old->tensors, struct tensor, j)->dtype]);
    }
    return NULL;
}

static struct objection fault_objection(const struct fault *fault)
{
    if (g_strcmp0(fault->cause, FAULT_CAUSE_NO_BUILD) == 0)
        return (struct objection){OBJECTION_BUILD, fault->at, .message = fault->message};
    return (struct objection){OBJECTION_FAULT, fault->at,
                              internf("%s: %s", fault_kind_names[fault->kind], fault->message),
                              fault->guard};
}

/* An error is added if the baseline's same call lacks it. A warning comes and goes with the tiling,
 * and is added only if the baseline never has it. */
static struct objection must_be_right(const struct standing *standing, const struct grade *before,
                                      const struct grade *grade)
{
    const struct fault *fault = grade->verdict == VERDICT_STOPPED
                                    ? faults_first_error(grade->outcome.faults)
                                    : first_unknown(before->outcome.faults, grade, SEVERITY_ERROR);

    if (grade->verdict == VERDICT_UNSUPPORTED)
        return (struct objection){OBJECTION_UNSUPPORTED, grade->outcome.at,
                                  .message = grade->message};
    if (fault)
        return fault_objection(fault);
    if (grade->verdict == VERDICT_REFUSED)
        return (struct objection){
            OBJECTION_PRECISION, grade->outcome.at,
            .message =
                internf("it refuses a case that the baseline gets right: %s", grade->message)};
    if (grade->verdict != VERDICT_PASS &&
        !(grade->verdict == VERDICT_EMPTY && before->verdict == VERDICT_EMPTY))
        return (struct objection){OBJECTION_PRECISION, grade_last_store(grade),
                                  .message = grade->message};
    fault = standing->allows_warnings
                ? NULL
                : first_unknown(standing->any_faults, grade, SEVERITY_WARNING);
    return fault ? fault_objection(fault) : (struct objection){0};
}

/* Where the baseline fails, the output is lost anyway, and a change may fail in another way. But it
 * may not start to reach into memory that is not its own. */
static struct objection must_do_no_harm(const struct standing *standing, const struct grade *grade)
{
    EACH (const struct fault, fault, grade->outcome.faults)
        if (fault->severity == SEVERITY_ERROR &&
            (fault->kind == FAULT_OUT_OF_BOUNDS || fault->kind == FAULT_INPUT_MODIFIED) &&
            !has_mistake(standing->any_errors, fault, SEVERITY_ERROR))
            return fault_objection(fault);
    return (struct objection){0};
}

struct objection standing_object(const struct standing *standing, const struct sample *sample,
                                 int chip, const struct grade *grade)
{
    const struct grade *before = &sample->baseline[chip];
    struct objection objection = {0};

    if (standing_counts(standing, sample, chip) || (sample->kind == SAMPLE_PERF && chip == 0)) {
        const char *changed =
            grade->outcome.results ? changed_results(&before->outcome, &grade->outcome) : NULL;

        objection = must_be_right(standing, before, grade);
        if (changed && objection.kind != OBJECTION_FAULT)
            objection = (struct objection){OBJECTION_PRECISION, .message = changed};
    } else if (before->verdict == VERDICT_REFUSED) {
        /* It may take more than the baseline, but not turn a refusal into a wrong answer. */
        if (faults_first_error(grade->outcome.faults))
            objection = fault_objection(faults_first_error(grade->outcome.faults));
        else if (grade->verdict == VERDICT_WRONG)
            objection = must_be_right(standing, before, grade);
    } else if (sample_is_ordinary(sample)) {
        objection = must_do_no_harm(standing, grade);
    }
    return objection;
}
