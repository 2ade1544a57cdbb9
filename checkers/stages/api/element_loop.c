/* Rule 3.6: a tile in UB is worked on one element at a time. */
#include "checkers/facts/ascendc.h"
#include "checkers/facts/effort.h"
#include "checkers/facts/elements.h"
#include "checkers/facts/loops.h"
#include "checkers/facts/values.h"
#include "checkers/facts/vector_calls.h"
#include "checkers/facts/vectorisable.h"
#include "checkers/stages/checks.h"
#include "checkers/stages/sites.h"

/* A loop that also reaches GM is rule 2.5's. */
static bool is_ub_loop(const struct syntax *loop)
{
    return !loop_accesses_gm(loop) && loop_is_vectorisable(loop);
}

static bool is_ub_element_site(const struct check *check, const struct evidence *evidence,
                               const struct site_stats *site)
{
    if (site->kind == SITE_SCALAR_GM || !is_element_site(evidence, site) ||
        !dtypes_suit_vectors(1U << site->dtype))
        return false;

    const struct syntax *loop = site_loop(check->subject->source, site);

    return !loop || is_ub_loop(loop);
}

static const char *site_message(const struct check *check, const struct site_stats *site)
{
    (void)check;
    return site->kind == SITE_VECTOR ? "run_narrow" : "run";
}

/* Beside a deeper loop over GM, one over UB takes little of the time. */
static int gm_depth(const GArray *accesses)
{
    int depth = 0;

    EACH (const struct looped_access, looped, accesses)
        if (looped->access.is_global && syntax_type(looped->access.node).kind != TYPE_INTEGER)
            depth = MAX(depth, looped->depth);
    return depth;
}

/* A loop with inner loops makes the call once for a row, and one that goes over no tensor works out
 * a single number. */
static bool is_for_each_element(const struct syntax *call, const struct syntax *loop)
{
    struct counted_loop counted;

    return loop_is_innermost(loop) &&
           (has_element_loop(loop) || (flow_counted_loop(loop, &counted) &&
                                       syntax_mentions(syntax_argument(call, 1), counted.counter)));
}

static void review_narrow_calls(struct check *check, int rival_depth)
{
    g_autoptr(GPtrArray) calls = kernel_calls(check->subject->source, NULL);

    for (guint i = 0; i < calls->len; i++) {
        const struct syntax *call = calls->pdata[i];
        bool computes = is_narrow_vector_call(call) && !is_api_call(call, "Duplicate");
        const struct syntax *loop = computes ? element_loop_around(call) : NULL;

        if (loop && is_for_each_element(call, loop) && is_ub_loop(loop))
            report_place(check, call, loop_depth(call) >= rival_depth,
                         MESSAGE(check, "narrow", WITH("api", "%s", call->name),
                                 WITH("line", "%d", loop->line)));
    }
}

static enum verdict review_source(struct check *check)
{
    g_autoptr(GArray) accesses = busiest_accesses(check->subject->source);
    int rival_depth = gm_depth(accesses);
    enum verdict verdict = VERDICT_CLEAN;
    const struct syntax *settled = NULL;

    EACH (const struct looped_access, looped, accesses) {
        if (looped->access.is_global || looped->loop == settled)
            continue;
        if (!is_ub_loop(looped->loop)) {
            settled = looped->loop;
        } else if (!walks_a_tile(looped)) {
            verdict = VERDICT_UNKNOWN;
        } else {
            bool matters = looped->depth >= rival_depth && !walks_short_rows(&looped->access) &&
                           loop_is_innermost(syntax_repeating_loop(looped->access.node)) &&
                           !follows_vector_path(looped->loop);

            settled = looped->loop;
            report_place(check, looped->access.node, matters,
                         MESSAGE(check, "loop", WITH("tensor", "%s", access_name(&looped->access)),
                                 WITH("line", "%d", looped->loop->line)));
        }
    }
    review_narrow_calls(check, rival_depth);
    return verdict;
}

static enum verdict review_element_loops(struct check *check)
{
    if (check->subject->evidence_count) {
        report_sites(check, &(struct site_fix){is_ub_element_site, gain_in_bulk, site_message});
        return VERDICT_CLEAN;
    }
    return review_source(check);
}

const struct check_type element_loop_check = {"element_loop", review_element_loops,
                                              "run run_narrow loop narrow", ""};
