/* The gate as steps of the loop. Every change passes them in order, whoever proposed it. */
#include "base/random.h"
#include "orchestrator/gate/exam.h"
#include "orchestrator/gate/speed.h"
#include "orchestrator/gate/trial.h"
#include "orchestrator/gate/variants.h"
#include "orchestrator/loop/steps.h"
#include "orchestrator/progress.h"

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

/* Judges what the open round adds to `commit`. The evidence may be NULL. */
static bool ask_guards(struct loop *loop, const char *commit, const GArray *evidence_before,
                       const GArray *evidence_after, bool *passed, GError **err)
{
    const struct session *session = loop->session;
    struct round *round = run_last_round(&loop->run);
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
    struct finding breach =
        session_guard(session, session_subject(session, old, evidence_before),
                      session_subject(session, new, evidence_after), round->files);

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
    return ask_guards(loop, run_result_commit(&loop->run), NULL, NULL, passed, err);
}

static bool need_candidate(struct loop *loop, GError **err)
{
    if (!loop->candidate && loop_checkout(loop, run_last_round(&loop->run)->commit, err))
        loop->candidate = session_build(loop->session, loop->tree, loop->baseline.fallback_root,
                                        loop->session->project.config.jobs, err);
    return loop->candidate != NULL;
}

bool step_build(struct loop *loop, bool *passed, GError **err)
{
    struct round *round = run_last_round(&loop->run);
    g_autoptr(GError) error = NULL;

    if (!loop_need_baseline(loop, err))
        return false;
    announce(round, "progress.round_build");
    if (need_candidate(loop, &error))
        return true;
    if (!build_error_is_verdict(error)) {
        g_propagate_error(err, g_steal_pointer(&error));
        return false;
    }
    reject(round, error_status(error) == STATUS_UNSUPPORTED ? REASON_UNSUPPORTED : REASON_BUILD,
           error_location(error), text_plain(error->message), passed);
    return true;
}

bool step_precision(struct loop *loop, bool *passed, GError **err)
{
    const struct run *run = &loop->run;
    struct round *round = run_last_round(run);
    struct random random = random_stream(run->conditions.seed, (uint64_t)round->number << 8 |
                                                                   LENGTH(round->failed_variants));
    g_auto(ExamResult) result = {0};
    g_autoptr(GArray) literals = NULL;

    for (const struct round *part = round; part; part = run_kept_before(run, part->number))
        variants_add_literals(&literals, part->patch);
    if (!loop_need_baseline(loop, err) || !need_candidate(loop, err))
        return false;
    announce(round, "progress.round_precision");
    if (!exam_candidate(loop->session, &loop->baseline,
                        &(struct exam_request){loop->candidate, literals, random_next(&random)},
                        &result, err))
        return false;
    record_copy(&precision_type, &round->precision, &result.precision);
    /* Guards come first, and some see a breach only once the code has run. */
    if (!ask_guards(loop, run->baseline_commit, result.baseline_evidence, result.candidate_evidence,
                    passed, err))
        return false;
    if (*passed)
        object(round, result.objection, passed);
    return true;
}

static struct text describe_speed(const struct run *run, const struct round *round,
                                  const struct speed *speed)
{
    if (speed->verdict != SPEED_REGRESSION)
        return SAY(speed->verdict == SPEED_FASTER ? "gate.faster" : "gate.no_gain",
                   WITH("speedup", "%.2f", speed->speedup), WITH("faster", "%d", speed->faster),
                   WITH("slower", "%d", speed->slower), WITH("count", "%u", run->cases->len),
                   WITH("least", "%g", run->conditions.limits.min_gain_percent));
    int index = speed->regressed_case;

    return SAY(
        "gate.regression", WITH("case", "%d", index),
        WITH("shapes", "%s", AT(run->cases, struct run_case, index)->shapes),
        WITH("before", "%.2f", AT(run_result_evidence(run), struct evidence, index)->time_us),
        WITH("after", "%.2f", AT(round->evidence, struct evidence, index)->time_us));
}

bool step_performance(struct loop *loop, bool *passed, GError **err)
{
    static const enum reason reasons[] = {
        [SPEED_FASTER] = REASON_FASTER,
        [SPEED_NO_GAIN] = REASON_NO_GAIN,
        [SPEED_REGRESSION] = REASON_REGRESSION,
    };
    const struct run *run = &loop->run;
    struct round *round = run_last_round(run);

    if (!loop_need_baseline(loop, err) || !need_candidate(loop, err))
        return false;
    announce(round, "progress.round_performance");
    /* A time counts only with the outputs of the very call that took it. */
    g_autoptr(Grades) grades =
        trial_run(loop->session, loop->candidate, &loop->baseline.perf, 0, TRIAL_RESULTS, err);

    if (!grades)
        return false;
    object(round, exam_perf_objection(&loop->baseline, grades), passed);
    if (!*passed)
        return true;
    round->evidence = grades_evidence(grades);
    struct speed speed =
        speed_judge(run_result_evidence(run), round->evidence, &run->conditions.limits);

    round->speedup = speed.speedup;
    round->reason = reasons[speed.verdict];
    round->detail = describe_speed(run, round, &speed);
    *passed = speed.verdict == SPEED_FASTER;
    return true;
}
