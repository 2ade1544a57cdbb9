/* Rule 3.6: a tile in UB is worked on one element at a time. */
#include "checkers/facts/ascendc.h"
#include "checkers/facts/elements.h"
#include "checkers/facts/vector_calls.h"
#include "checkers/facts/vectorisable.h"
#include "checkers/stages/api/site_fix.h"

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

static enum verdict review_accesses(struct check *check)
{
    g_autoptr(GArray) accesses = looped_accesses(check->subject->source);
    enum verdict verdict = VERDICT_CLEAN;
    const struct syntax *last = NULL;

    EACH (const struct element_access, access, accesses) {
        const struct syntax *loop = element_loop_around(access->node);

        if (access->is_global || loop == last || !is_ub_loop(loop))
            continue;
        if (!is_tile_data(access)) {
            verdict = VERDICT_UNKNOWN;
            continue;
        }
        last = loop;
        check_report(check, syntax_location(access->node), NAN,
                     MESSAGE(check, "loop", WITH("tensor", "%s", syntax_summary(access->tensor)),
                             WITH("line", "%d", loop->line)));
    }
    return verdict;
}

static void review_narrow_calls(struct check *check)
{
    g_autoptr(GPtrArray) calls = kernel_calls(check->subject->source, NULL);

    for (guint i = 0; i < calls->len; i++) {
        const struct syntax *call = calls->pdata[i];
        const struct syntax *loop = is_narrow_vector_call(call) ? element_loop_around(call) : NULL;

        if (loop && is_ub_loop(loop))
            check_report(check, syntax_location(call), NAN,
                         MESSAGE(check, "narrow", WITH("api", "%s", call->name),
                                 WITH("line", "%d", loop->line)));
    }
}

static enum verdict review_element_loops(struct check *check)
{
    if (check->subject->evidence_count) {
        report_sites(check, &(struct site_fix){is_ub_element_site, gain_in_bulk, site_message});
        return VERDICT_CLEAN;
    }
    review_narrow_calls(check);
    return review_accesses(check);
}

const struct check_type element_loop_check = {"element_loop", review_element_loops,
                                              "run run_narrow loop narrow", ""};
