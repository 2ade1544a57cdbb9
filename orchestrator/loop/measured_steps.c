/* The steps that measure. Every comparison times both its sides afresh, so none rests on a time
 * that was taken earlier. */
#include "orchestrator/gate/measure.h"
#include "orchestrator/loop/steps.h"
#include "orchestrator/progress.h"
#include "orchestrator/record/times.h"
#include "orchestrator/report/phrases.h"

static bool check_own_tests(const struct precision *precision, GError **err)
{
    EACH (const struct own_test, test, precision->tests.is_binding ? precision->tests.tests : NULL)
        if (test->status != CASE_PASS)
            return fail(err, STATUS_REJECTED,
                        "the baseline fails `%s`: %s. optim only speeds up an operator that is "
                        "right: mend it first",
                        precision->tests.source, test->message ? test->message : "");
    return true;
}

static bool fail_baseline(const char *failure, GError **err)
{
    return fail(err, STATUS_REJECTED,
                "the baseline fails while it is timed, in %s. optim only speeds up an operator "
                "that is right: mend it first",
                failure);
}

bool measure_baseline(struct loop *loop, GError **err)
{
    struct run *run = &loop->run;
    struct baseline *baseline = &loop->panel.measured;

    if (!check_own_tests(&run->precision, err))
        return false;
    progress_step(text_lookup("progress.time_baseline"));
    if (!measure(loop->session, baseline, (struct contest){baseline->build, NULL, true},
                 &run->measured, err))
        return false;
    if (series_failure(run->measured.before, NULL))
        return fail_baseline(series_failure(run->measured.before, NULL), err);
    return series_has_pass(run->measured.before) ||
           fail(err, STATUS_REJECTED, "every case of the baseline is skipped, so none is timed");
}

/* The result so far, as the judge has built it. */
static const struct build *need_result(struct loop *loop, GError **err)
{
    const struct baseline *baseline = &loop->panel.measured;
    const struct session *session = loop->session;

    if (run_kept_count(&loop->run) == 0)
        return baseline->build;
    if (!loop->result && loop_checkout(loop, run_result_commit(&loop->run), err))
        loop->result = session_build(session, baseline->backend, loop->tree,
                                     baseline->fallback_root, session->project.config.jobs, err);
    return loop->result;
}

/* Takes back the last kept round. */
static bool retract(struct loop *loop, enum reason reason, struct text detail, GError **err)
{
    struct run *run = &loop->run;
    struct round *round = AT(run->rounds, struct round, run_kept_before(run, G_MAXINT)->number - 1);

    round->reason = reason;
    round->detail = detail;
    g_clear_pointer(&loop->result, build_free);
    return round_decide(loop, round, DECISION_REVERTED, err);
}

/* No earlier pass cancels a failure. */
static bool blame_result(struct loop *loop, const char *failure, GError **err)
{
    return run_kept_count(&loop->run) == 0
               ? fail_baseline(failure, err)
               : retract(loop, REASON_FAULT, SAY("gate.retracted", WITH("why", "%s", failure)),
                         err);
}

struct failures {
    const char *before;
    const char *after;
};

/* Measures, and says what either side fails of the baseline's cases. A failure that is the
 * environment's is an error. */
static bool hold_contest(struct loop *loop, struct contest contest, struct measurement *measurement,
                         struct failures *failures, GError **err)
{
    struct baseline *baseline = &loop->panel.measured;
    const GArray *standard = loop->run.measured.before;

    if (!measure(loop->session, baseline, contest, measurement, err))
        return false;
    failures->before = series_failure(measurement->before, standard);
    failures->after = series_failure(measurement->after, measurement->before);
    return (!failures->before && !failures->after) ||
           measure_control(loop->session, baseline, standard, err);
}

static struct text describe_gain(const struct run *run, const struct round *round,
                                 const struct speed *speed)
{
    struct gain gain = series_gain(round->measured.before, round->measured.after);

    if (speed->verdict == SPEED_REGRESSION)
        return say_regression(run, round, speed->regressed_case);
    if (speed->regressed_case >= 0)
        return say_then(say_regression(run, round, speed->regressed_case),
                        text_lookup("gate.loss_in_doubt"));
    return SAY(speed->verdict == SPEED_FASTER ? "gate.measured_faster" : "gate.measured_no_gain",
               WITH("speedup", "%.3f", speed->speedup), WITH("low", "%.3f", gain.low),
               WITH("high", "%.3f", gain.high), WITH("faster", "%d", speed->faster),
               WITH("slower", "%d", speed->slower),
               WITH("count", "%u", round->measured.after->len));
}

bool measure_round(struct loop *loop, bool *passed, GError **err)
{
    const struct run *run = &loop->run;
    struct round *round = run_last_round(run);
    struct measurement *measured = &round->measured;
    struct contest contest = {need_result(loop, err), loop->candidate.measured, false};
    struct failures failures;

    if (!contest.before || !hold_contest(loop, contest, measured, &failures, err))
        return false;
    if (failures.before || failures.after) {
        round->reason = failures.before ? REASON_FAULT : REASON_PRECISION;
        round->detail = failures.before
                            ? text_lookup("gate.on_retracted")
                            : SAY("gate.fails_timed", WITH("why", "%s", failures.after));
        *passed = false;
        return !failures.before || blame_result(loop, failures.before, err);
    }
    struct speed speed =
        speed_judge_measured(measured->before, measured->after, &run->conditions.limits);

    *passed = round_take_speed(round, &speed, describe_gain(run, round, &speed));
    return true;
}

/* The rounds' gains were picked for being high, so the result's is measured on its own. If there is
 * none, the last of them was luck. */
bool step_final(struct loop *loop, bool *passed, GError **err)
{
    struct run *run = &loop->run;
    struct failures failures;

    if (run->backend.simulated)
        return offer_patches(loop, err);
    if (run_measurement(run))
        return true;
    if (!loop_need_baseline(loop, err))
        return false;
    progress_step(text_lookup("progress.time_result"));
    struct contest contest = {loop->panel.measured.build, need_result(loop, err), true};

    run->final_commit = NULL;
    if (!contest.after || !hold_contest(loop, contest, &run->final, &failures, err))
        return false;
    if (failures.before)
        return fail_baseline(failures.before, err);
    double speedup = series_gain(run->final.before, run->final.after).speedup;

    *passed = !failures.after && speedup > 1;
    if (*passed) {
        run->final_commit = run_result_commit(run);
        return true;
    }
    return failures.after
               ? blame_result(loop, failures.after, err)
               : retract(loop, REASON_NO_GAIN,
                         SAY("gate.not_repeated", WITH("speedup", "%.3f", speedup)), err);
}
