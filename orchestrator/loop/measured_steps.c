/* The steps that measure. Every comparison times both its sides afresh, so none rests on a time
 * that was taken earlier. */
#include "orchestrator/gate/measure.h"
#include "orchestrator/loop/steps.h"
#include "orchestrator/progress.h"
#include "orchestrator/record/times.h"
#include "orchestrator/report/phrases.h"

static bool check_own_tests(const struct precision *precision, GError **err)
{
    if (!precision->ran)
        return fail(err, STATUS_ENVIRONMENT,
                    "nothing would check a change's results, since the simulator does not take "
                    "this operator. Give `command: check:` in optim.yaml");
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
    if (!series_has_pass(run->measured.before))
        return fail(err, STATUS_REJECTED,
                    "every case of the baseline is skipped, so none is timed");
    run_note_unchecked(run);
    return true;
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

/* Code that was kept and has failed since is taken back: no earlier pass cancels a failure. */
static bool retract_result(struct loop *loop, const char *failure, GError **err)
{
    struct run *run = &loop->run;
    const struct round *kept = run_kept_before(run, G_MAXINT);

    if (!kept)
        return fail_baseline(failure, err);
    struct round *round = AT(run->rounds, struct round, kept->number - 1);

    round->reason = REASON_FAULT;
    round->detail = SAY("gate.retracted", WITH("why", "%s", failure));
    g_clear_pointer(&loop->result, build_free);
    return round_decide(loop, round, DECISION_REVERTED, err);
}

static struct text describe_gain(const struct run *run, const struct round *round,
                                 const struct speed *speed)
{
    struct gain gain = series_gain(round->measured.before, round->measured.after);

    if (speed->verdict == SPEED_REGRESSION)
        return say_regression(run, round, speed->regressed_case);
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

    if (!contest.before || !measure(loop->session, &loop->panel.measured, contest, measured, err))
        return false;
    const char *old_failure = series_failure(measured->before, NULL);
    const char *new_failure = series_failure(measured->after, measured->before);

    if (old_failure || new_failure) {
        round->reason = old_failure ? REASON_FAULT : REASON_PRECISION;
        round->detail = old_failure ? text_lookup("gate.on_retracted")
                                    : SAY("gate.fails_timed", WITH("why", "%s", new_failure));
        *passed = false;
        return !old_failure || retract_result(loop, old_failure, err);
    }
    struct speed speed =
        speed_judge_measured(measured->before, measured->after, &run->conditions.limits);

    *passed = round_take_speed(round, &speed, describe_gain(run, round, &speed));
    return true;
}

/* The rounds' gains were picked for being high, so the result's is measured on its own. */
bool step_final(struct loop *loop, bool *passed, GError **err)
{
    struct run *run = &loop->run;
    struct baseline *baseline = &loop->panel.measured;

    if (run->backend.simulated || run_measurement(run))
        return true;
    if (!loop_need_baseline(loop, err))
        return false;
    progress_step(text_lookup("progress.time_result"));
    struct contest contest = {baseline->build, need_result(loop, err), true};

    run->final_commit = NULL;
    if (!contest.after || !measure(loop->session, baseline, contest, &run->final, err))
        return false;
    if (series_failure(run->final.before, NULL))
        return fail_baseline(series_failure(run->final.before, NULL), err);
    const char *failure = series_failure(run->final.after, run->final.before);

    *passed = !failure;
    run->final_commit = failure ? NULL : run_result_commit(run);
    return !failure || retract_result(loop, failure, err);
}
