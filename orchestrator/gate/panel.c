#include "orchestrator/gate/panel.h"

#include "orchestrator/progress.h"

static struct text say_error(const GError *error)
{
    struct location at = error_location(error);

    return text_plain(at.file && at.line ? internf("%s:%d: %s", at.file, at.line, error->message)
                                         : error->message);
}

/* Whatever keeps the simulator from a measured run's baseline is no reason to stop that run. */
static bool is_excused(const struct panel *panel, GError *error, GError **err)
{
    if (panel->measured.backend && error_status(error) != STATUS_INTERRUPTED)
        return true;
    g_propagate_error(err, g_error_copy(error));
    return false;
}

void panel_excuse_simulator(struct panel *panel, struct text why)
{
    baseline_clear(&panel->simulated);
    panel->measured.scout = NULL;
    panel->unscreened = why;
    progress_note(SAY("progress.unscreened", WITH_TEXT("why", why)));
}

bool panel_open(struct panel *panel, struct session *session, GError **err)
{
    g_autoptr(GError) error = NULL;

    if (session_is_simulated(session))
        return baseline_open(&panel->simulated, session, err);
    if (!baseline_open(&panel->measured, session, err))
        return false;
    if (session_open_screen(session, &error)) {
        panel->simulated.backend = &session->screen;
        return baseline_share_cases(&panel->simulated, &panel->measured, err);
    }
    panel_excuse_simulator(panel, say_error(error));
    return is_excused(panel, error, err);
}

bool panel_establish(struct panel *panel, const struct session *session, const char *tree,
                     GError **err)
{
    struct baseline *simulated = &panel->simulated, *measured = &panel->measured;
    g_autoptr(GError) error = NULL;
    bool is_screened =
        simulated->backend && baseline_establish(simulated, session, tree, true, &error);

    if ((error && !is_excused(panel, error, err)) ||
        (measured->backend && !measured->cases && !baseline_share_cases(measured, simulated, err)))
        return false;
    if (is_screened)
        measured->scout = simulated;
    else if (error)
        panel_excuse_simulator(panel, say_error(error));
    return !measured->backend || baseline_establish(measured, session, tree, true, err);
}

bool panel_check(struct panel *panel, GError **err)
{
    g_autoptr(GError) error = NULL;

    if (panel->measured.backend && panel->simulated.backend &&
        !baseline_check(&panel->simulated, &error))
        panel_excuse_simulator(panel, say_error(error));
    return !baseline_runs_cases(panel_examiner(panel)) ||
           baseline_check(panel_examiner(panel), err);
}

const struct baseline *panel_examiner(const struct panel *panel)
{
    return baseline_runs_cases(&panel->measured) || !panel->simulated.backend ? &panel->measured
                                                                              : &panel->simulated;
}

static const char *in_simulator(const char *message)
{
    return internf("in the simulator: %s", message ? message : "");
}

/* Adds what only the simulator can see to the card's own results. On mere precision the card is
 * believed. */
static void add_screening(struct precision *precision, const struct precision *screening)
{
    EACH (const struct fault, seen, screening->faults) {
        struct fault fault = *seen;

        fault.message = in_simulator(fault.message);
        fault.has_case = false;
        faults_add(&precision->faults, &fault);
    }
    EACH (const struct precision_row, row, screening->rows)
        if (row->counted && !row->passed && row->verdict != VERDICT_IMPRECISE)
            ((struct precision_row *)APPEND(&precision->rows, row))->message =
                in_simulator(row->message);
}

/* `precision` is the simulator's, and `on_card` is taken over if the card has run any case. */
static void combine(struct precision *precision, struct precision *on_card, struct text unscreened)
{
    int screened_cases = precision_count(precision).run;

    if (on_card->ran) {
        add_screening(on_card, precision);
        record_clear(&precision_type, precision);
        *precision = *on_card;
        *on_card = (struct precision){0};
        precision->card_calls = CHIP_COUNT;
    }
    precision->screened_cases = screened_cases;
    precision->unscreened = unscreened;
}

static bool run_own_tests(const struct build *build, struct precision *precision, GError **err)
{
    const struct backend_ops *ops = build->backend->ops;

    if (ops->test && !ops->test(build->program, &precision->tests, err))
        return false;
    precision->ran |= precision->tests.source != NULL;
    return true;
}

bool panel_examine_baseline(struct panel *panel, const struct session *session,
                            enum exam_purpose purpose, struct precision *precision, GError **err)
{
    struct precision on_card = {0};

    *precision = (struct precision){0};
    if (panel->simulated.backend &&
        !exam_baseline(session, &panel->simulated, purpose, precision, err))
        return false;
    if (!panel->measured.backend)
        return true;
    if (baseline_runs_cases(&panel->measured) &&
        !exam_baseline(session, &panel->measured, purpose, &on_card, err))
        return false;
    combine(precision, &on_card, panel->unscreened);
    return run_own_tests(panel->measured.build, precision, err) &&
           (precision->ran || fail(err, STATUS_ENVIRONMENT,
                                   "nothing would check this operator's results. Give `command: "
                                   "check:` in optim.yaml, "
                                   "since the simulator takes no part: %s",
                                   panel->unscreened.in[LANGUAGE_EN]));
}

static struct build *build_on(const struct baseline *baseline, const struct session *session,
                              const char *tree, GError **err)
{
    return session_build(session, baseline->backend, tree, baseline->fallback_root,
                         session->project.config.jobs, err);
}

bool panel_build(const struct panel *panel, const struct session *session, const char *tree,
                 struct entrant *entrant, GError **err)
{
    g_autoptr(GError) error = NULL;

    entrant_clear(entrant);
    if (panel->simulated.backend)
        entrant->simulated = build_on(&panel->simulated, session, tree, &error);
    /* The simulator built the baseline, so a failure of its tools is no reason to check less. */
    if (error && !(panel->measured.backend && build_error_is_verdict(error))) {
        g_propagate_error(err, g_steal_pointer(&error));
        return false;
    }
    entrant->unscreened = error ? say_error(error) : panel->unscreened;
    if (panel->measured.backend)
        entrant->measured = build_on(&panel->measured, session, tree, err);
    return entrant->measured || !panel->measured.backend;
}

/* What the simulator cannot build or run is left to the judge. */
static void pass_over_inability(struct entrant *entrant, struct exam_result *result)
{
    if (!objection_is_inability(result->objection))
        return;
    entrant->unscreened = text_plain(result->objection.message);
    g_clear_pointer(&entrant->simulated, build_free);
    exam_result_clear(result);
    *result = (struct exam_result){0};
}

/* A test that the baseline passes must pass: a skip is no pass, and nor is a test that is gone. */
static struct objection object_to_tests(const struct own_tests *before,
                                        const struct own_tests *after)
{
    EACH (const struct own_test, old, before->tests) {
        struct own_test new = {.status = CASE_SKIP, .message = "it did not run"};

        EACH (const struct own_test, test, after->tests)
            if (test->name == old->name)
                new = *test;
        if (old->status == CASE_PASS && new.status != CASE_PASS)
            return (struct objection){
                OBJECTION_PRECISION,
                .message =
                    internf("the project's own test %s %s: %s", old->name,
                            new.status == CASE_SKIP ? "is skipped, which is no pass" : "fails",
                            new.message ? new.message : "it gives no reason")};
    }
    return (struct objection){0};
}

/* A test fails just the same if the device is gone, so the baseline takes it again. */
static bool check_tests_work(const struct panel *panel, const struct own_tests *before,
                             GError **err)
{
    struct precision again = {0};
    bool ran = run_own_tests(panel->measured.build, &again, err);
    const char *failure = object_to_tests(before, &again.tests).message;

    record_clear(&precision_type, &again);
    return ran && (!failure || baseline_fail_control(failure, err));
}

bool panel_examine(struct panel *panel, const struct session *session, struct entrant *entrant,
                   struct exam_request request, const struct own_tests *tests,
                   struct exam_result *result, GError **err)
{
    g_auto(ExamResult) on_card = {0};

    *result = (struct exam_result){0};
    request.candidate = entrant->simulated;
    if (request.candidate && !exam_candidate(session, &panel->simulated, &request, result, err))
        return false;
    if (!entrant->measured)
        return true;
    pass_over_inability(entrant, result);
    request.candidate = entrant->measured;
    if (result->objection.kind)
        result->objection.message = in_simulator(result->objection.message);
    else if (baseline_runs_cases(&panel->measured) &&
             !exam_candidate(session, &panel->measured, &request, &on_card, err))
        return false;
    combine(&result->precision, &on_card.precision, entrant->unscreened);
    if (!result->objection.kind)
        result->objection = on_card.objection;
    if (result->objection.kind)
        return true;
    if (!run_own_tests(entrant->measured, &result->precision, err))
        return false;
    result->objection = object_to_tests(tests, &result->precision.tests);
    if (result->objection.kind)
        return check_tests_work(panel, tests, err);
    if (!result->precision.ran)
        result->objection = (struct objection){
            OBJECTION_UNSUPPORTED,
            .message = internf("nothing checks its results: there is no `check` command, and the "
                               "simulator does not take it (%s)",
                               entrant->unscreened.in[LANGUAGE_EN])};
    return true;
}

void entrant_clear(struct entrant *entrant)
{
    build_free(entrant->simulated);
    build_free(entrant->measured);
    *entrant = (struct entrant){0};
}

void panel_clear(struct panel *panel)
{
    baseline_clear(&panel->simulated);
    baseline_clear(&panel->measured);
}
