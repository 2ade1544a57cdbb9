/* Rule 2.5: GM is read or written one element at a time. */
#include "checkers/stages/checks.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/loops.h"
#include "checkers/source/flow.h"
#include "checkers/stages/estimate.h"

/* Reports the sites of the case that gains most, each with the gain of mending them all. */
static enum verdict report_sites(struct check *check, case_speedup *speedup, site_test *test)
{
    struct prospect prospect = prospect_of(check, speedup, NULL);

    if (!prospect_is_worth_it(check, &prospect))
        return prospect_verdict(&prospect);
    g_autoptr(GArray) sites = sites_where(check, prospect.best, test);
    EACH (const struct site_stats, site, sites)
        check_report(check, site->at, prospect.speedup,
                     MESSAGE(check, "run", WITH("api", "%s", site->api),
                             WITH("calls", "%" G_GINT64_FORMAT, site->calls),
                             WITH("size", "%s", text_bytes(site_mean_bytes(site))),
                             WITH("busy_us", "%.1f", site->busy_us),
                             WITH("time_us", "%.1f", prospect.best->time_us),
                             WITH("case", "%zu", prospect.best_index)));
    return VERDICT_CLEAN;
}

/* An access per row or per launch is no more frequent than the copies. */
static bool is_element_access(const struct check *check, const struct evidence *evidence,
                              const struct site_stats *site)
{
    int64_t copies = 0;

    EACH (const struct site_stats, other, evidence->sites)
        if (site_is_gm_copy(other))
            copies = MAX(copies, other->calls);
    return site->kind == SITE_SCALAR_GM &&
           per_core(evidence, site->calls) > check_threshold(check, "few_turns") &&
           (double)site->calls > check_threshold(check, "accesses_per_copy") * (double)copies;
}

/* How much of a scalar loop can be vectorised is not known, so a part of its time is kept. */
static double bulk_access_speedup(const struct check *check, const struct evidence *evidence,
                                  const void *context)
{
    g_autoptr(GArray) sites = sites_where(check, evidence, is_element_access);
    double scalar_us = 0;

    (void)context;
    if (!sites)
        return 1;
    EACH (const struct site_stats, site, sites)
        scalar_us += site->busy_us;
    double share = fmin(scalar_us / evidence->mean_core_us, 1);
    double core_us =
        evidence->core_us * (1 - share + share / check_threshold(check, "assumed_bulk_gain"));
    return speedup_with_core(check->subject->chip, evidence,
                             fmax(core_us, evidence->pipe_us[PIPE_VECTOR]), 0);
}

/* The GM tensor or pointer that `node` reads or writes one element of, or NULL. */
static const struct syntax *accessed_global(const struct syntax *node)
{
    if (node->kind == SYNTAX_CALL) {
        const struct syntax *tensor =
            is_api_call(node, "GetValue SetValue") ? node->receiver : node->left;
        return syntax_type(tensor).kind == TYPE_GLOBAL_TENSOR ? tensor : NULL;
    }
    if (node->kind != SYNTAX_INDEX && !syntax_is(node, SYNTAX_UNARY, "*"))
        return NULL;
    struct type type = syntax_type(node->left);
    bool is_address = syntax_is(node->parent, SYNTAX_UNARY, "&");
    return type.is_gm && type.is_pointer && !type.is_array && !is_address ? node->left : NULL;
}

/* Lengths, offsets and indices, which a kernel that copies its data in bulk reads on the side. */
static bool reads_integer(const struct syntax *access)
{
    bool is_written = is_api_call(access, "SetValue") ||
                      (access->parent->kind == SYNTAX_ASSIGN && access->parent->left == access);
    return !is_written && syntax_type(access).kind == TYPE_INTEGER;
}

static enum verdict review_element_access(struct check *check)
{
    const struct source_model *source = check->subject->source;
    int64_t few_turns = (int64_t)check_threshold(check, "few_turns");
    enum verdict verdict = VERDICT_CLEAN;

    if (check->subject->evidence_count)
        return report_sites(check, bulk_access_speedup, is_element_access);
    g_autoptr(GArray) copies = gm_copies(check->subject);
    for (size_t i = 0; i < source_file_count(source); i++) {
        const struct syntax *tree = source_file_at(source, i)->tree;
        EACH_NODE (node, tree) {
            const struct syntax *global = accessed_global(node);
            if (!global || !syntax_is_kernel(node) || !runs_per_element(node, few_turns))
                continue;
            if (LENGTH(copies) && reads_integer(node))
                verdict = VERDICT_UNKNOWN;
            else
                check_report(check, syntax_location(node), NAN,
                             MESSAGE(check, "loop", WITH("tensor", "%s", syntax_summary(global))));
        }
    }
    return verdict;
}

const struct check_type element_access_check = {
    "element_access", review_element_access, "run loop",
    "min_speedup few_turns accesses_per_copy assumed_bulk_gain"};
