/* Rule 5.6: cores meet at a barrier, or add into the same GM, tile after tile. */
#include "checkers/facts/ascendc.h"
#include "checkers/facts/atomics.h"
#include "checkers/facts/cube.h"
#include "checkers/facts/turns.h"
#include "checkers/facts/values.h"
#include "checkers/facts/workload.h"
#include "checkers/stages/sites.h"

#define COPIES "DataCopy DataCopyPad"

/* The loop that makes a store, which may be atomic, to the same place on every turn; or NULL. */
static const struct syntax *accumulating_loop(const struct syntax *copy)
{
    const struct syntax *loop = is_api_call(copy, COPIES) ? syntax_repeating_loop(copy) : NULL;
    const struct syntax *target = syntax_argument(copy, 0);
    struct counted_loop counted;

    if (!flow_counted_loop(loop, &counted) || syntax_type(target).kind == TYPE_LOCAL_TENSOR ||
        syntax_type(syntax_argument(copy, 1)).kind == TYPE_GLOBAL_TENSOR ||
        store_mode_of(copy) == STORE_PLAIN)
        return NULL;

    g_auto(LoopTurn) turn = turn_of(loop);

    return turn_changes(&turn, target) ? NULL : loop;
}

/* Between a matmul and its vector work, a barrier hands the result over. And a store that is atomic
 * for some callers only may be plain for the one that repeats it. */
static bool may_be_innocent(const struct check *check, const struct syntax *call, bool is_barrier)
{
    return is_barrier ? uses_cube(check->subject->source) : store_mode_of(call) != STORE_ATOMIC;
}

static bool is_hot(const struct check *check, const struct evidence *evidence,
                   const struct site_stats *site)
{
    if (per_core(evidence, site->calls) < check_threshold(check, "hot_calls"))
        return false;
    if (site->kind == SITE_SYNC)
        return name_is_in(site->api, CORE_BARRIERS);
    return site->kind == SITE_COPY_OUT && accumulating_loop(site_call(check, site));
}

static bool is_to_blame(const struct check *check, const struct evidence *evidence,
                        const struct site_stats *site)
{
    return is_hot(check, evidence, site) &&
           !may_be_innocent(check, site_call(check, site), site->kind == SITE_SYNC);
}

static double gain_of_once(const struct check *check, const struct evidence *evidence,
                           const GArray *sites)
{
    g_autoptr(GArray) lines = NULL;
    g_autoptr(GArray) shares = NULL;

    EACH (const struct site_stats, site, sites)
        if (lines_add(&lines, site->at))
            APPEND(&shares, &(double){1 / per_core(evidence, site->calls)});
    return what_if(
        check, evidence,
        (struct scenario){.kind = SCENARIO_RARER_LINES, .lines = lines, .shares = shares});
}

static const char *site_message(const struct check *check, const struct site_stats *site)
{
    (void)check;
    return site->kind == SITE_SYNC ? "barrier_run" : "atomic_run";
}

static enum verdict review_runs(struct check *check)
{
    report_sites(check, &(struct site_fix){is_to_blame, gain_of_once, site_message});
    for (size_t i = 0; i < check->subject->evidence_count; i++) {
        const struct evidence *evidence = &check->subject->evidence[i];

        EACH (const struct site_stats, site, evidence->sites)
            if (is_hot(check, evidence, site) && !is_to_blame(check, evidence, site))
                return VERDICT_UNKNOWN;
    }
    return VERDICT_CLEAN;
}

/* A loop over tiles or rows: its turns grow with the input, and no branch makes `call` rare. */
static bool runs_for_every_tile(const struct syntax *call, const struct syntax *loop)
{
    const struct syntax *branch = syntax_enclosing(call, SYNTAX_IF);
    g_auto(LoopTurn) turn = turn_of(loop);
    struct counted_loop counted;

    return flow_counted_loop(loop, &counted) && is_caller_sized(counted.limit) &&
           (!branch || syntax_contains(branch, loop)) && turn_always_runs(&turn, call);
}

static enum verdict review_source(struct check *check)
{
    g_autoptr(GPtrArray) calls = kernel_calls(check->subject->source, CORE_BARRIERS " " COPIES);
    enum verdict verdict = VERDICT_CLEAN;

    for (guint i = 0; i < calls->len; i++) {
        const struct syntax *call = calls->pdata[i];
        bool is_barrier = is_api_call(call, CORE_BARRIERS);
        const struct syntax *loop =
            is_barrier ? syntax_enclosing_loop(call) : accumulating_loop(call);

        if (loop && runs_for_every_tile(call, loop) && !may_be_innocent(check, call, is_barrier))
            check_report(check, syntax_location(call), NAN,
                         MESSAGE(check, is_barrier ? "barrier" : "atomic",
                                 WITH("call", "%s", call->name), WITH("line", "%d", loop->line)));
        else if (loop || (is_barrier && syntax_repeating_loop(call)))
            verdict = VERDICT_UNKNOWN;
    }
    return verdict;
}

static enum verdict review_sync(struct check *check)
{
    if (!kernel_has_call(check->subject->source, CORE_BARRIERS " " ATOMIC_MODES))
        return VERDICT_NOT_APPLICABLE;
    return check->subject->evidence_count ? review_runs(check) : review_source(check);
}

const struct check_type hot_sync_check = {"hot_sync", review_sync,
                                          "barrier atomic barrier_run atomic_run", "hot_calls"};
