/* The gate as steps of the loop. Every change passes them in order, whoever proposed it. */
#include "base/random.h"
#include "orchestrator/gate/doubts.h"
#include "orchestrator/gate/exam.h"
#include "orchestrator/gate/trial.h"
#include "orchestrator/gate/variants.h"
#include "orchestrator/loop/steps.h"
#include "orchestrator/progress.h"
#include "orchestrator/report/phrases.h"

#include <math.h>

static void announce(const struct round *round, const char *key)
{
    progress_step(SAY(key, WITH("round", "%d", round->number),
                      WITH_TEXT("title", round->proposal.plan.title)));
}

static void reject(struct round *round, enum reason reason, struct location at, struct text detail,
                   bool *passed)
{
    round->reason = reason;
    round->at = at;
    round->detail = detail;
    *passed = false;
}

static void object(struct round *round, struct objection objection, bool *passed)
{
    static const enum reason reasons[] = {
        [OBJECTION_BUILD] = REASON_BUILD,
        [OBJECTION_FAULT] = REASON_FAULT,
        [OBJECTION_PRECISION] = REASON_PRECISION,
        [OBJECTION_UNSUPPORTED] = REASON_UNSUPPORTED,
    };

    if (objection.kind == OBJECTION_NONE)
        return;
    reject(round, reasons[objection.kind], objection.at,
           text_plain(objection.guard ? internf("%s [%s]", objection.message, objection.guard)
                                      : objection.message),
           passed);
    round->guard = objection.guard;
}

/* Judges what the round adds to `commit`: by the source alone, if there is no exam yet. */
static bool ask_guards(struct loop *loop, struct round *round, const char *commit,
                       const struct exam_result *exam, bool *passed, GError **err)
{
    const struct session *session = loop->session;
    g_autoptr(SourceModel) old = loop_read_source(loop, commit, err);
    g_autoptr(GError) error = NULL;
    g_autoptr(SourceModel) new = old ? loop_read_source(loop, round->commit, &error) : NULL;

    if (old && !new &&build_error_is_verdict(error)) { /* such as a deleted kernel */
        reject(round, REASON_BUILD, error_location(error), text_plain(error->message), passed);
        return true;
    }
    if (!new) {
        if (error)
            g_propagate_error(err, g_steal_pointer(&error));
        return false;
    }
    struct finding breach = session_guard(
        session, session_subject(session, old, exam ? exam->baseline_evidence : NULL),
        session_subject(session, new, exam ? exam->candidate_evidence : NULL), round->files, !exam);

    if (breach.rule)
        reject(round, REASON_GUARD, breach.at,
               SAY("gate.guard", WITH("guard", "%s", breach.rule),
                   WITH_TEXT("message", breach.message), WITH_TEXT("advice", breach.advice)),
               passed);
    round->guard = breach.rule;
    return true;
}

bool step_guards(struct loop *loop, bool *passed, GError **err)
{
    struct round *round = run_last_round(&loop->run);

    if (round->proposal.problem.in[0])
        reject(round, REASON_PROPOSER_FAILED, (struct location){0}, round->proposal.problem,
               passed);
    return !*passed || ask_guards(loop, round, run_result_commit(&loop->run), NULL, passed, err);
}

static bool need_candidate(struct loop *loop, const struct round *round, GError **err)
{
    struct entrant *candidate = &loop->candidate;

    return (loop->run.backend.simulated ? candidate->simulated : candidate->measured) ||
           (loop_checkout(loop, round->commit, err) &&
            panel_build(&loop->panel, loop->session, loop->tree, candidate, err));
}

static bool build(struct loop *loop, struct round *round, bool *passed, GError **err)
{
    g_autoptr(GError) error = NULL;

    if (need_candidate(loop, round, &error))
        return true;
    if (!build_error_is_verdict(error)) {
        g_propagate_error(err, g_steal_pointer(&error));
        return false;
    }
    reject(round, error_status(error) == STATUS_UNSUPPORTED ? REASON_UNSUPPORTED : REASON_BUILD,
           error_location(error), text_plain(error->message), passed);
    return true;
}

bool step_build(struct loop *loop, bool *passed, GError **err)
{
    struct round *round = run_last_round(&loop->run);

    if (!loop_need_baseline(loop, err))
        return false;
    announce(round, "progress.round_build");
    return build(loop, round, passed, err);
}

static bool examine(struct loop *loop, struct round *round, bool *passed, GError **err)
{
    const struct run *run = &loop->run;
    struct random random = random_stream(run->conditions.seed, (uint64_t)round->number << 8 |
                                                                   LENGTH(round->failed_variants));
    g_auto(ExamResult) result = {0};
    g_autoptr(GArray) literals = NULL;

    for (const struct round *part = round; part; part = run_kept_before(run, part->number))
        variants_add_literals(&literals, part->patch);
    if (!panel_examine(&loop->panel, loop->session, &loop->candidate,
                       (struct exam_request){NULL, literals, random_next(&random)},
                       &run->precision.tests, &result, err))
        return false;
    record_copy(&precision_type, &round->precision, &result.precision);
    /* Guards come first, and some see a breach only once the code has run. */
    if (!ask_guards(loop, round, run->baseline_commit, &result, passed, err))
        return false;
    if (*passed)
        object(round, result.objection, passed);
    return true;
}

bool step_precision(struct loop *loop, bool *passed, GError **err)
{
    struct round *round = run_last_round(&loop->run);

    if (!loop_need_baseline(loop, err) || !need_candidate(loop, round, err))
        return false;
    announce(round, "progress.round_precision");
    return examine(loop, round, passed, err);
}

bool round_check(struct loop *loop, struct round *round, bool *passed, GError **err)
{
    entrant_clear(&loop->candidate);
    bool done = loop_need_baseline(loop, err) &&
                ask_guards(loop, round, run_result_commit(&loop->run), NULL, passed, err) &&
                (!*passed || build(loop, round, passed, err)) &&
                (!*passed || examine(loop, round, passed, err));

    entrant_clear(&loop->candidate);
    return done;
}

bool round_take_speed(struct round *round, const struct speed *speed, struct text detail)
{
    static const enum reason reasons[] = {
        [SPEED_FASTER] = REASON_FASTER,
        [SPEED_NO_GAIN] = REASON_NO_GAIN,
        [SPEED_REGRESSION] = REASON_REGRESSION,
        [SPEED_NEEDS_CARD] = REASON_NEEDS_CARD,
    };

    round->speedup = speed->speedup;
    round->reason = reasons[speed->verdict];
    round->detail = detail;
    return speed->verdict == SPEED_FASTER;
}

static struct text describe_speed(const struct run *run, const struct round *round,
                                  const struct speed *speed)
{
    if (speed->verdict == SPEED_REGRESSION)
        return say_regression(run, round, speed->regressed_case);
    if (speed->verdict == SPEED_NEEDS_CARD)
        return SAY(speed->regressed_case < 0 ? "gate.needs_card" : "gate.needs_card_case",
                   WITH("speedup", "%.2f", speed->speedup),
                   WITH_TEXT("doubt", doubt_describe(speed->doubt)),
                   WITH("doubted", "%.3f", speed->doubted_speedup),
                   WITH("case", "%d", speed->regressed_case),
                   WITH("op", "%s", say_argument(run->op)));
    return SAY(speed->verdict == SPEED_FASTER ? "gate.faster" : "gate.no_gain",
               WITH("speedup", "%.2f", speed->speedup), WITH("faster", "%d", speed->faster),
               WITH("slower", "%d", speed->slower), WITH("count", "%u", run->cases->len),
               WITH("least", "%g", run->conditions.limits.min_gain_percent));
}

/* Gives the round its evidence, unless there is an objection: a time counts only with the outputs
 * of the very call that took it. */
static bool simulate_round(struct loop *loop, struct objection *objection, GError **err)
{
    const struct baseline *baseline = &loop->panel.simulated;
    struct round *round = run_last_round(&loop->run);
    g_autoptr(Grades) grades =
        trial_run(loop->session, loop->candidate.simulated, &baseline->perf, 0, TRIAL_RESULTS, err);

    if (!grades)
        return false;
    *objection = exam_perf_objection(baseline, grades);
    if (!objection->kind)
        round->evidence = grades_evidence(grades);
    return true;
}

bool step_performance(struct loop *loop, bool *passed, GError **err)
{
    const struct run *run = &loop->run;
    struct round *round = run_last_round(run);
    struct objection objection = {0};

    if (!loop_need_baseline(loop, err) || !need_candidate(loop, round, err))
        return false;
    announce(round, "progress.round_performance");
    if (loop->candidate.simulated && !round->precision.unscreened.in[0] &&
        !simulate_round(loop, &objection, err))
        return false;
    object(round, objection, passed);
    if (!*passed)
        return true;
    if (!run->backend.simulated) {
        if (isnan(round->proposal.expected_speedup))
            round->proposal.expected_speedup =
                speed_mean(run_result_evidence(run), round->evidence);
        return measure_round(loop, passed, err);
    }
    struct speed speed =
        speed_judge(run_result_evidence(run), round->evidence, &run->conditions.limits);

    *passed = round_take_speed(round, &speed, describe_speed(run, round, &speed));
    return true;
}
