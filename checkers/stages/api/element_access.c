/* Rule 2.5: GM is read or written one element at a time. */
#include "checkers/facts/ascendc.h"
#include "checkers/facts/elements.h"
#include "checkers/stages/api/site_fix.h"

static bool is_gm_element_site(const struct check *check, const struct evidence *evidence,
                               const struct site_stats *site)
{
    (void)check;
    return site->kind == SITE_SCALAR_GM && is_element_site(evidence, site);
}

/* Lengths, offsets and indices, which a kernel that copies its data in bulk reads on the side. */
static bool is_bookkeeping(const struct element_access *access)
{
    return syntax_type(access->node).kind == TYPE_INTEGER && !access->is_write;
}

static int loop_depth(const struct syntax *node)
{
    enum { DEEPEST = 12 };
    int depth = 0;

    while (depth < DEEPEST && (node = syntax_repeating_loop(node)))
        depth++;
    return depth;
}

static int compare_depths(const void *left, const void *right)
{
    return loop_depth(((const struct element_access *)right)->node) -
           loop_depth(((const struct element_access *)left)->node);
}

static enum verdict review_element_access(struct check *check)
{
    enum verdict verdict = VERDICT_CLEAN;

    if (check->subject->evidence_count) {
        report_sites(check, &(struct site_fix){is_gm_element_site, gain_in_bulk, NULL});
        return VERDICT_CLEAN;
    }

    g_autoptr(GArray) copies = gm_copies(check->subject);
    g_autoptr(GArray) accesses = looped_accesses(check->subject->source);

    if (accesses)
        g_array_sort(accesses, compare_depths);
    EACH (const struct element_access, access, accesses) {
        if (!access->is_global)
            continue;
        if (LENGTH(copies) && is_bookkeeping(access))
            verdict = VERDICT_UNKNOWN;
        else
            check_report(check, syntax_location(access->node), NAN,
                         MESSAGE(check, access->is_write ? "write" : "read",
                                 WITH("tensor", "%s", syntax_summary(access->tensor)),
                                 WITH("line", "%d", element_loop_around(access->node)->line)));
    }
    return verdict;
}

const struct check_type element_access_check = {"element_access", review_element_access,
                                                "run read write", ""};
