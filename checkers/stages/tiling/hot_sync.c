/* Rule 5.6: cores meet at a barrier, or add into the same GM, tile after tile. */
#include "checkers/facts/ascendc.h"
#include "checkers/facts/cube.h"
#include "checkers/facts/evidence.h"
#include "checkers/facts/values.h"
#include "checkers/facts/workload.h"
#include "checkers/gain.h"

#define BARRIERS "SyncAll IBWait"
#define ATOMIC_MODES "SetAtomicAdd SetAtomicMax SetAtomicMin"

/* Is the last change of mode before it, in its function, one to an atomic mode? */
static bool is_atomic(const struct syntax *copy)
{
    bool is_on = false;

    EACH_NODE (node, function_of(copy))
        if (node->order < copy->order &&
            is_api_call(node, ATOMIC_MODES " SetAtomicNone DisableDmaAtomic"))
            is_on = is_api_call(node, ATOMIC_MODES);
    return is_on;
}

/* The loop that makes an atomic store to the same place on every turn, or NULL. */
static const struct syntax *accumulating_loop(const struct syntax *copy)
{
    const struct syntax *loop = syntax_repeating_loop(copy);
    const struct syntax *target = syntax_argument(copy, 0);
    struct counted_loop counted;

    if (!is_api_call(copy, "DataCopy DataCopyPad") || !flow_counted_loop(loop, &counted) ||
        !is_atomic(copy))
        return NULL;
    g_autoptr(GPtrArray) slice = flow_slice(target);
    for (guint i = 0; i < slice->len; i++) {
        const struct symbol *symbol = ((const struct syntax *)slice->pdata[i])->symbol;

        if (is_api_call(slice->pdata[i], "GetValue"))
            return NULL;
        EACH (const struct definition, definition, symbol ? symbol->definitions : NULL)
            if (symbol == counted.counter || definition->kind == DEFINITION_UPDATE ||
                (definition->kind == DEFINITION_OPAQUE && syntax_repeating_loop(definition->at)))
                return NULL;
    }
    return loop;
}

static bool is_hot(const struct check *check, const struct evidence *evidence,
                   const struct site_stats *site)
{
    if (per_core(evidence, site->calls) < check_threshold(check, "hot_calls"))
        return false;
    if (site->kind == SITE_SYNC)
        return name_is_in(site->api, BARRIERS);
    return site->kind == SITE_COPY_OUT && accumulating_loop(site_call(check, site));
}

static double once_speedup(const struct check *check, const struct evidence *evidence,
                           const void *context)
{
    g_autoptr(GArray) sites = sites_where(check, evidence, is_hot);
    g_autoptr(GArray) lines = NULL;
    g_autoptr(GArray) shares = NULL;

    (void)context;
    EACH (const struct site_stats, site, sites)
        if (lines_add(&lines, site->at))
            APPEND(&shares, &(double){1 / per_core(evidence, site->calls)});
    if (!lines)
        return 1;
    return what_if(
        check, evidence,
        (struct scenario){.kind = SCENARIO_RARER_LINES, .lines = lines, .shares = shares});
}

static enum verdict review_runs(struct check *check)
{
    struct prospect prospect = prospect_of(check, once_speedup, NULL);
    g_autoptr(GArray) sites = sites_where(check, prospect.best, is_hot);

    EACH (const struct site_stats, site, sites)
        check_report(check, site->at, prospect.speedup,
                     MESSAGE(check, site->kind == SITE_SYNC ? "barrier_run" : "atomic_run",
                             WITH("case", "%zu", prospect.best_index),
                             WITH("call", "%s", site->api),
                             WITH("count", "%.0f", per_core(prospect.best, site->calls))));
    return VERDICT_CLEAN;
}

/* A loop over tiles or rows: its turns grow with the input, and no branch makes `call` rare. */
static bool runs_for_every_tile(const struct syntax *call, const struct syntax *loop)
{
    const struct syntax *branch = syntax_enclosing(call, SYNTAX_IF);
    struct counted_loop counted;

    return flow_counted_loop(loop, &counted) && is_caller_sized(counted.limit) &&
           (!branch || (syntax_contains(branch, loop) && branch != loop));
}

static enum verdict review_source(struct check *check)
{
    g_autoptr(GPtrArray) calls =
        kernel_calls(check->subject->source, BARRIERS " DataCopy DataCopyPad");
    enum verdict verdict = VERDICT_CLEAN;

    for (guint i = 0; i < calls->len; i++) {
        const struct syntax *call = calls->pdata[i];
        bool is_barrier = is_api_call(call, BARRIERS);
        const struct syntax *loop =
            is_barrier ? syntax_enclosing_loop(call) : accumulating_loop(call);

        /* Between a matmul and its vector work, a barrier hands the result over. */
        if (loop && runs_for_every_tile(call, loop) &&
            !(is_barrier && uses_cube(check->subject->source)))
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
    g_autoptr(GPtrArray) calls = kernel_calls(check->subject->source, BARRIERS " " ATOMIC_MODES);

    if (!calls->len)
        return VERDICT_NOT_APPLICABLE;
    return check->subject->evidence_count ? review_runs(check) : review_source(check);
}

const struct check_type hot_sync_check = {"hot_sync", review_sync,
                                          "barrier atomic barrier_run atomic_run", "hot_calls"};
