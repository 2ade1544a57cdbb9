/* Rule 3.8: the scalar unit waits for a reduction's result, row after row. */
#include "checkers/facts/ascendc.h"
#include "checkers/facts/effort.h"
#include "checkers/facts/elements.h"
#include "checkers/facts/reductions.h"
#include "checkers/facts/values.h"
#include "checkers/facts/vector_calls.h"
#include "checkers/stages/checks.h"
#include "checkers/stages/sites.h"

/* The last reduction before `read` that writes its tensor: in its function, or else anywhere. */
static const struct syntax *reduction_read_by(const struct source_model *source,
                                              const struct element_access *read)
{
    g_autoptr(GPtrArray) calls = reduction_calls(source);
    const struct syntax *function = function_of(read->node);
    const struct syntax *found = NULL;

    for (guint i = 0; !read->is_write && !read->is_global && i < calls->len; i++) {
        const struct syntax *call = calls->pdata[i];

        if ((function_of(call) == function ? call->order < read->node->order
                                           : function_of(found) != function) &&
            may_be_same_tensor(syntax_argument(call, 0), read->tensor))
            found = call;
    }
    return found;
}

/* A branch on the value that calls or leaves, and does not merely choose a number. */
static bool steers(const struct syntax *read)
{
    EACH_NODE (branch, function_of(read)) {
        if (branch->kind != SYNTAX_IF || !depends_on(branch->condition, read))
            continue;
        EACH_NODE (node, branch->body)
            if (node->kind == SYNTAX_JUMP || node->kind == SYNTAX_RETURN || is_bulk_call(node) ||
                is_api_call(node, "SetValue") || (node->kind == SYNTAX_CALL && node->symbol))
                return true;
    }
    return false;
}

/* The reduction whose result `call` reads, though the scalar unit has no need of it; or NULL. */
static const struct syntax *reduction_awaited(const struct check *check, const struct syntax *call)
{
    struct element_access read;
    const struct syntax *reduction = call && element_access_of(call, &read)
                                         ? reduction_read_by(check->subject->source, &read)
                                         : NULL;

    return reduction && !reduction_wants_index(reduction) && !steers(call) ? reduction : NULL;
}

static bool is_round_trip(const struct check *check, const struct evidence *evidence,
                          const struct site_stats *site)
{
    return site->kind == SITE_SCALAR_UB &&
           per_core(evidence, site->calls) >= check_threshold(check, "min_trips_per_core") &&
           !is_element_site(evidence, site) && reduction_awaited(check, site_call(check, site));
}

/* The wait is in the reduction itself, at a flag or at the read. The scenario lifts only waits of
 * the scalar unit, so it may name every flag. */
static double gain_in_ub(const struct check *check, const struct evidence *evidence,
                         const GArray *sites)
{
    g_autoptr(GArray) lines = site_lines(sites);

    EACH (const struct site_stats, site, evidence->sites)
        if (reduction_named(site->api) == REDUCTION_GENERIC ||
            (site->kind == SITE_SYNC && name_has(site->api, "WaitFlag")))
            lines_add(&lines, site->at);
    return what_if(check, evidence, (struct scenario){.kind = SCENARIO_KEPT_IN_UB, .lines = lines});
}

/* Results that are reduced for many rows at once, and then read in a loop, cost one wait. */
static bool is_read_each_turn(const struct syntax *reduction, const struct syntax *read)
{
    const struct syntax *loop = syntax_repeating_loop(read);
    struct counted_loop counted;
    int64_t turns = 0;

    return loop && function_of(reduction) == function_of(read) &&
           syntax_repeating_loop(reduction) == loop &&
           !(flow_counted_loop(loop, &counted) && flow_upper_bound(counted.limit, &turns) &&
             turns <= 2);
}

/* A count or an index is for the scalar unit to use. */
static bool is_taken_as_integer(const struct syntax *read)
{
    return read->parent->kind == SYNTAX_CAST && syntax_type(read->parent).kind == TYPE_INTEGER;
}

static enum verdict review_source(struct check *check)
{
    g_autoptr(GPtrArray) calls = kernel_calls(check->subject->source, "GetValue");
    enum verdict verdict = VERDICT_CLEAN;

    sort_busiest_first(calls);
    for (guint i = 0; i < calls->len; i++) {
        const struct syntax *call = calls->pdata[i];
        const struct syntax *loop = syntax_repeating_loop(call);
        const struct syntax *reduction = loop ? reduction_awaited(check, call) : NULL;

        if (!reduction)
            continue;
        if (!is_read_each_turn(reduction, call) || has_element_loop(loop))
            verdict = VERDICT_UNKNOWN;
        else
            report_place(check, call, !is_taken_as_integer(call),
                         MESSAGE(check, "loop", WITH("api", "%s", reduction->name),
                                 WITH("line", "%d", reduction->line)));
    }
    return verdict;
}

static enum verdict review_round_trips(struct check *check)
{
    g_autoptr(GPtrArray) reductions = reduction_calls(check->subject->source);

    if (!reductions->len)
        return VERDICT_NOT_APPLICABLE;
    if (!check->subject->evidence_count)
        return review_source(check);
    report_sites(check, &(struct site_fix){is_round_trip, gain_in_ub, NULL});
    return VERDICT_CLEAN;
}

const struct check_type round_trip_check = {"round_trip", review_round_trips, "run loop",
                                            "min_trips_per_core"};
