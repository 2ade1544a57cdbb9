#include "orchestrator/gate/measure.h"

#include "base/files.h"
#include "base/random.h"
#include "orchestrator/gate/exam.h"
#include "orchestrator/gate/interleave.h"
#include "orchestrator/gate/reference.h"
#include "orchestrator/gate/trial.h"

struct timed_cases {
    const struct session *session;
    const struct baseline *baseline;
    struct contest contest;
    struct timing_settings settings;
    GArray *calls; /* struct call, borrowed */
    GArray *cases; /* strings */
};

/* Its verdict as a status, with no samples. A fault that leaves the results right stops no run. */
static struct case_time untimed(const struct sample *sample)
{
    const struct grade *grade = &sample->baseline[0];

    if (grade->verdict == VERDICT_REFUSED)
        return (struct case_time){.status = CASE_SKIP, .message = grade->message};
    if (grade->verdict == VERDICT_WRONG || !grade_finished(grade))
        return (struct case_time){.status = CASE_FAIL, .message = grade->message};
    return (struct case_time){.status = CASE_PASS};
}

static bool skip_cases(const struct timed_cases *timed, const char *why, GArray **series)
{
    *series = NULL;
    for (guint i = 0; i < LENGTH(timed->calls); i++)
        APPEND(series, (&(struct case_time){.status = CASE_SKIP, .message = why}));
    return true;
}

static bool take_turn(void *context, enum side_role role, int samples, GArray **series,
                      GError **err)
{
    const struct timed_cases *timed = context;
    const struct session *session = timed->session;
    const struct config *config = &session->project.config;
    const struct build *build = role == ROLE_AFTER ? timed->contest.after : timed->contest.before;

    if (role == ROLE_REFERENCE && !session->reference->uses_torch)
        return skip_cases(timed, "it is written for NumPy, which does not run on the card", series);
    struct sweep_request request = {
        .calls = array_begin(timed->calls),
        .count = LENGTH(timed->calls),
        .warmup = config->timing.warmup,
        .samples = samples,
        .graph = config->timing.graph,
        .timeout_s = config->timeout_s,
        .l2_bytes = build->backend->chips[0]->l2_bytes,
        .folder = session_folder(session, err),
        .reference_file = role == ROLE_REFERENCE
                              ? path_join(session->project.root, session->op.reference_file)
                              : NULL,
        .cases = timed->cases,
    };
    bool done = request.folder && build->backend->ops->time(build->program, &request, series, err);

    if (request.folder)
        path_remove(request.folder);
    return done;
}

/* Gives the cases that were not timed their places in the series. */
static void insert_untimed(GArray **series, const GArray *samples)
{
    for (guint i = 0; i < LENGTH(samples); i++) {
        struct case_time time = untimed(AT(samples, struct sample, i));

        if (time.status != CASE_PASS && i < LENGTH(*series))
            g_array_insert_val(*series, i, time);
        else if (time.status != CASE_PASS)
            APPEND(series, &time);
    }
}

/* The user's cases with other values. They are established before any timing, while the baseline
 * has no answer to remember. */
static bool need_other_values(const struct session *session, struct baseline *baseline,
                              GError **err)
{
    struct random random = random_stream(session->project.config.seed, 2);

    if (baseline->again.samples)
        return true;
    baseline->again.skips_other_chip = true;
    EACH (const struct sample, sample, baseline->perf.samples) {
        struct sample *twin =
            sample_set_add(&baseline->again, &sample->spec, SAMPLE_FRESH, random_next(&random));

        twin->original = sample->original;
        twin->problem = untimed(sample).status == CASE_PASS ? NULL : "it is not timed";
    }
    return trial_establish(session, baseline->build, &baseline->again, 0, err);
}

static bool check_afterwards(const struct session *session, const struct baseline *baseline,
                             const struct build *build, GArray *series, GError **err)
{
    g_autoptr(Grades) grades = trial_run(session, build, &baseline->again, 0, TRIAL_RESULTS, err);

    for (guint i = 0; i < LENGTH(grades); i++) {
        const struct sample *twin = AT(baseline->again.samples, struct sample, i);
        struct case_time *time = AT(series, struct case_time, i);
        const char *problem =
            twin->baseline[0].verdict == VERDICT_WRONG
                ? twin->baseline[0].message
                : exam_object(baseline, twin, AT(grades, struct grade, i)).message;

        if (problem && time->status == CASE_PASS) {
            time->status = CASE_FAIL;
            time->message = internf("after its timing, with other values: %s", problem);
        }
    }
    return grades != NULL;
}

static bool time_cases(struct timed_cases *timed, struct measurement *measurement, GError **err)
{
    struct interleaving interleaving = {
        .settings = timed->settings,
        .has_role = {true, timed->contest.after != NULL,
                     timed->contest.with_reference && timed->session->reference},
        .turn = take_turn,
        .context = timed,
    };

    return interleave(&interleaving, measurement, err);
}

static bool measure_our_cases(struct timed_cases *timed, struct measurement *measurement,
                              GError **err)
{
    const GArray *samples = timed->baseline->perf.samples;
    const struct build *const builds[] = {timed->contest.before, timed->contest.after};
    GArray **const sides[] = {&measurement->before, &measurement->after};

    EACH (const struct sample, sample, samples)
        if (untimed(sample).status == CASE_PASS) {
            g_autofree char *json = case_format(&sample->spec);

            APPEND(&timed->calls, &sample->call);
            strings_add(&timed->cases, json);
        }
    if (timed->calls && !time_cases(timed, measurement, err))
        return false;
    if (measurement->reference)
        insert_untimed(&measurement->reference, samples);
    for (size_t i = 0; i < G_N_ELEMENTS(builds) && builds[i]; i++)
        insert_untimed(sides[i], samples);
    /* After a failure in a comparison the card may be in no state for more. */
    if (timed->contest.after &&
        (series_failure(measurement->before, NULL) || series_failure(measurement->after, NULL)))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(builds) && builds[i]; i++)
        if (!check_afterwards(timed->session, timed->baseline, builds[i], *sides[i], err))
            return false;
    return true;
}

bool measure(const struct session *session, struct baseline *baseline, struct contest contest,
             struct measurement *measurement, GError **err)
{
    struct timed_cases timed = {session, baseline, contest,
                                .settings = session->project.config.timing};

    record_clear(&measurement_type, measurement);
    bool done = baseline_runs_cases(baseline) ? need_other_values(session, baseline, err) &&
                                                    measure_our_cases(&timed, measurement, err)
                                              : time_cases(&timed, measurement, err);

    g_clear_pointer(&timed.calls, g_array_unref);
    g_clear_pointer(&timed.cases, g_array_unref);
    return done;
}

bool measure_control(const struct session *session, const struct baseline *baseline,
                     const GArray *standard, GError **err)
{
    struct timed_cases timed = {
        session, baseline, {.before = baseline->build}, .settings = {.samples = 1, .sweeps = 1}};
    struct measurement control = {0};

    if (baseline_runs_cases(baseline))
        return true;
    bool is_timed = time_cases(&timed, &control, err);
    const char *failure = series_failure(control.before, standard);

    record_clear(&measurement_type, &control);
    return is_timed && (!failure || baseline_fail_control(failure, err));
}

/* The series' own time for a case of another measurement, in which the order may differ. */
static struct case_time find_time(const GArray *series, const struct case_time *wanted,
                                  guint position)
{
    if (position < LENGTH(series) && AT(series, struct case_time, position)->name == wanted->name)
        return *AT(series, struct case_time, position);
    EACH (const struct case_time, time, wanted->name ? series : NULL)
        if (time->name == wanted->name)
            return *time;
    return (struct case_time){wanted->name, CASE_FAIL, .message = "it is missing from the results"};
}

static const char *describe_failure(const struct case_time *time, guint position)
{
    return internf("case %s: %s", case_time_name(time, position),
                   time->message ? time->message : case_status_names[time->status]);
}

const char *series_failure(const GArray *series, const GArray *standard)
{
    for (guint i = 0; i < LENGTH(series); i++)
        if (AT(series, struct case_time, i)->status == CASE_FAIL)
            return describe_failure(AT(series, struct case_time, i), i);
    for (guint i = 0; i < LENGTH(standard); i++) {
        const struct case_time *wanted = AT(standard, struct case_time, i);
        struct case_time time = find_time(series, wanted, i);

        if (wanted->status == CASE_PASS && time.status != CASE_PASS)
            return describe_failure(&time, i);
    }
    return NULL;
}
