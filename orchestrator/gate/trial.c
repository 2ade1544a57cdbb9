#include "orchestrator/gate/trial.h"

#include "base/files.h"
#include "base/parallel.h"
#include "orchestrator/gate/effort.h"
#include "orchestrator/gate/inputs.h"
#include "orchestrator/gate/written.h"

#include <math.h>

static const uint8_t poisons[CHIP_COUNT] = {POISON_NAN, POISON_NUMBER};

enum { IMPRECISE_BELOW = 10 };

void grades_free(GArray *grades)
{
    EACH (struct grade, grade, grades)
        grade_clear(grade);
    if (grades)
        g_array_unref(grades);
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

static bool timed_out(const struct outcome *outcome)
{
    EACH (const struct fault, fault, outcome->faults)
        if (fault->kind == FAULT_TIMEOUT)
            return true;
    return false;
}

bool grade_timed_out(const struct grade *grade)
{
    return timed_out(&grade->outcome);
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

/* One process's calls: the samples of a set from `first` on. */
struct pass {
    const struct session *session;
    const struct build *build;
    const struct sample_set *set;
    size_t first;
    int chip;
    int poison;
    bool is_patient; /* it goes on after a time-out */
    bool is_judged;  /* against the baseline's grades, which the samples have */
    int64_t instruction_limit;
    struct timing_request timing;
    const char *folder;         /* for its results; NULL if none are wanted */
    const struct pass *earlier; /* a call that was stopped in that pass is not made again */
    GArray *grades;
};

static struct sample *sample_at(const struct pass *pass, size_t index)
{
    return AT(pass->set->samples, struct sample, pass->first + index);
}

static struct grade unjudged(struct outcome outcome)
{
    static const enum verdict verdicts[] = {
        [CALL_FINISHED] = VERDICT_PASS,
        [CALL_REFUSED] = VERDICT_REFUSED,
        [CALL_ABORTED] = VERDICT_STOPPED,
        [CALL_UNSUPPORTED] = VERDICT_UNSUPPORTED,
    };
    const struct fault *fault = faults_first_error(outcome.faults);
    bool stopped = outcome.status == CALL_ABORTED && fault;

    return (struct grade){.verdict = verdicts[outcome.status],
                          .message = stopped ? fault->message : outcome.message,
                          .outcome = outcome};
}

/* A time-out aborts the rest of a batch, so a patient pass makes those calls again. */
static bool call_all(const struct pass *pass, struct run_request request, const GArray *calls,
                     struct outcome *outcomes, GError **err)
{
    const char *folder = request.folder;

    if (pass->is_patient)
        request.timeout_s = MIN(request.timeout_s, pass->set->patience_s);
    for (size_t first = 0; first < LENGTH(calls);) {
        request.folder = internf("%s/%zu", folder, first);
        if (!folder_create(request.folder, err) ||
            !session_call(pass->session, pass->build, &request, AT(calls, struct call, first),
                          calls->len - first, outcomes + first, err))
            return false;
        while (first < calls->len && !(pass->is_patient && timed_out(&outcomes[first])))
            first++;
        for (size_t i = ++first; i < calls->len; i++)
            record_clear(&outcome_type, &outcomes[i]);
    }
    return true;
}

static const struct grade *stop_before(const struct pass *pass, size_t index)
{
    const struct grade *grade =
        pass->earlier ? AT(pass->earlier->grades, struct grade, index) : NULL;

    return grade && grade->verdict == VERDICT_STOPPED ? grade : NULL;
}

static struct grade copy_unjudged(const struct grade *grade)
{
    struct grade copy = *grade;

    record_copy(&outcome_type, &copy.outcome, &grade->outcome);
    return copy;
}

static void add_call(GArray **calls, const struct pass *pass, const struct sample *sample)
{
    struct call *call = APPEND(calls, &sample->call);

    call->is_decisive = pass->is_judged && grade_is_right(&sample->baseline[pass->chip]);
}

static bool make_calls(struct pass *pass, GError **err)
{
    const struct backend *backend = pass->build->backend;
    size_t count = LENGTH(pass->set->samples) - pass->first;
    g_autofree struct outcome *outcomes = g_new0(struct outcome, count + 1);
    g_autoptr(GArray) calls = NULL;
    struct run_request request = {
        .chip = backend->chips[pass->chip],
        .poison = poisons[pass->poison],
        .keep_results = pass->folder != NULL,
        .timeout_s = pass->session->project.config.timeout_s,
        .instruction_limit = pass->instruction_limit,
        .folder = pass->folder ? pass->folder : session_folder(pass->session, err),
        .timing = pass->timing,
    };

    for (size_t i = 0; i < count; i++)
        if (!sample_at(pass, i)->problem && !sample_at(pass, i)->original && !stop_before(pass, i))
            add_call(&calls, pass, sample_at(pass, i));
    bool ran = request.folder && call_all(pass, request, calls, outcomes, err);

    pass->grades = g_array_new(FALSE, TRUE, sizeof(struct grade));
    for (size_t i = 0, made = 0; i < count; i++) {
        struct grade grade = {.verdict = VERDICT_INVALID, .message = sample_at(pass, i)->problem};

        if (sample_at(pass, i)->original) {
            grade = copy_unjudged(
                AT(pass->grades, struct grade, sample_at(pass, i)->original - 1 - pass->first));
        } else if (stop_before(pass, i)) {
            grade = copy_unjudged(stop_before(pass, i));
        } else if (!grade.message) {
            effort_tell_hang(pass->set, sample_at(pass, i), &outcomes[made]);
            grade = unjudged(outcomes[made++]);
        }
        APPEND(&pass->grades, &grade);
    }
    if (request.folder && !pass->folder)
        path_remove(request.folder);
    return ran;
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

static bool judge(const struct session *session, const struct sample *sample, struct grade *grade,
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
        struct deviation deviation;

        if (!tensors_compare(tensor, AT(sample->expected, struct tensor, i),
                             shadow && shadow->path ? shadow : NULL,
                             session->project.config.tolerance[tensor->dtype], &deviation, err))
            return false;
        APPEND(&grade->deviations, &deviation);
        elements += shape_elements(tensor->shape);
    }
    pronounce(grade, baseline, elements);
    return true;
}

GArray *trial_run(const struct session *session, const struct build *build,
                  const struct sample_set *set, int chip, enum trial_depth depth, GError **err)
{
    struct pass pass = {session,      build,          set,
                        .chip = chip, .poison = chip, .is_patient = depth == TRIAL_PROBE};

    pass.is_judged = depth == TRIAL_RESULTS;
    if (depth == TRIAL_QUICK)
        pass.timing.only = true;
    else if (chip == 0)
        pass.timing = set->timing;
    pass.instruction_limit = pass.is_patient ? set->instruction_limit : effort_allowance(set);
    if (depth == TRIAL_RESULTS && !(pass.folder = session_folder(session, err)))
        return NULL;
    bool done = make_calls(&pass, err);

    for (size_t i = 0; done && pass.folder && i < pass.grades->len; i++)
        done = judge(session, sample_at(&pass, i), AT(pass.grades, struct grade, i),
                     &sample_at(&pass, i)->baseline[chip], err);
    if (pass.folder)
        path_remove(pass.folder);
    if (!done)
        g_clear_pointer(&pass.grades, grades_free);
    return pass.grades;
}

GArray *trial_time(const struct session *session, const struct build *build,
                   const struct sample_set *set, struct timing_request timing, GError **err)
{
    struct pass pass = {session, build, set, .instruction_limit = set->instruction_limit,
                        .timing = timing};

    if (!make_calls(&pass, err))
        g_clear_pointer(&pass.grades, grades_free);
    return pass.grades;
}

GArray *trial_probe(const struct session *session, const struct build *build,
                    struct sample_set *set, GError **err)
{
    return inputs_make(session, set, 0, false, err)
               ? trial_run(session, build, set, 0, TRIAL_PROBE, err)
               : NULL;
}

/* The baseline's passes: one on each chip, and the first again under the other poison. */
enum { PASS_SHADOW = CHIP_COUNT, PASS_COUNT };

static bool run_pass(void *passes, size_t index, GError **err)
{
    return make_calls((struct pass *)passes + index, err);
}

/* Whether some result has no expected value from the reference. */
static bool needs_shadow(const struct pass *pass)
{
    for (size_t i = 0; i < pass->grades->len; i++) {
        const struct grade *grade = AT(pass->grades, struct grade, i);
        g_autoptr(GArray) results = values_tensors(grade->outcome.results);

        if (results->len > sample_at(pass, i)->reference_count)
            return true;
    }
    return false;
}

/* What the reference does not give is expected to stay as the baseline has it. */
static void expect_baseline(struct sample *sample, const struct grade *shadow_grade)
{
    g_autoptr(GArray) results = values_tensors(sample->baseline[0].outcome.results);
    g_autoptr(GArray) shadows = values_tensors(shadow_grade->outcome.results);

    for (guint i = 0; i < results->len; i++) {
        const struct tensor *result = AT(results, struct tensor, i);
        struct tensor shadow = {0};

        if (i >= LENGTH(sample->expected)) {
            record_copy(&tensor_type, APPEND(&sample->expected, result), result);
            if (i < shadows->len &&
                shape_equal(AT(shadows, struct tensor, i)->shape, result->shape))
                record_copy(&tensor_type, &shadow, AT(shadows, struct tensor, i));
        }
        APPEND(&sample->shadows, &shadow);
    }
}

static bool judge_baseline(void *context, size_t index, GError **err)
{
    const struct pass *passes = context;
    struct sample *sample = sample_at(passes, index);

    for (int chip = 0; chip < CHIP_COUNT; chip++) {
        struct grade not_run = {.verdict = VERDICT_INVALID};
        struct grade *grade =
            passes[chip].grades ? AT(passes[chip].grades, struct grade, index) : &not_run;

        sample->baseline[chip] = *grade;
        *grade = (struct grade){0};
    }
    written_align(sample);
    if (passes[PASS_SHADOW].grades)
        expect_baseline(sample, AT(passes[PASS_SHADOW].grades, struct grade, index));
    for (int chip = 0; chip < CHIP_COUNT; chip++)
        if (!judge(passes->session, sample, &sample->baseline[chip], NULL, err))
            return false;
    return true;
}

int trial_jobs(const struct session *session, const struct build *build)
{
    return build->backend->facts.simulated ? session->project.config.jobs : 1;
}

bool trial_establish(const struct session *session, const struct build *baseline,
                     struct sample_set *set, size_t first, GError **err)
{
    int jobs = session->project.config.jobs;
    struct pass passes[PASS_COUNT];

    if (!inputs_make(session, set, first, true, err))
        return false;
    for (int i = 0; i < PASS_COUNT; i++)
        passes[i] = (struct pass){session,
                                  baseline,
                                  set,
                                  first,
                                  .chip = i % CHIP_COUNT,
                                  .poison = MIN(i, 1),
                                  .is_patient = set->patience_s > 0,
                                  .instruction_limit = set->instruction_limit,
                                  .folder = internf("%s/baseline-%zu-%d", set->folder, first, i)};
    passes[0].timing = set->timing;
    for (int i = 1; i < PASS_COUNT && !baseline->backend->facts.simulated; i++)
        passes[i].earlier = &passes[0];
    bool done = parallel_for(set->skips_other_chip ? 1 : CHIP_COUNT, trial_jobs(session, baseline),
                             run_pass, passes, err) &&
                (!needs_shadow(&passes[0]) || make_calls(&passes[PASS_SHADOW], err)) &&
                parallel_for(LENGTH(set->samples) - first, jobs, judge_baseline, passes, err);

    for (int i = 0; i < PASS_COUNT; i++) {
        if (i == 1 || !passes[PASS_SHADOW].grades)
            path_remove(passes[i].folder);
        grades_free(passes[i].grades);
    }
    return done;
}
