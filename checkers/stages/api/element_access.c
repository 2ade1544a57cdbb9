/* Rule 2.5: GM is read or written one element at a time. */
#include "checkers/facts/ascendc.h"
#include "checkers/facts/conditions.h"
#include "checkers/facts/cube.h"
#include "checkers/facts/effort.h"
#include "checkers/facts/elements.h"
#include "checkers/facts/loops.h"
#include "checkers/facts/values.h"
#include "checkers/facts/workload.h"
#include "checkers/stages/checks.h"
#include "checkers/stages/sites.h"

static bool is_gm_element_site(const struct check *check, const struct evidence *evidence,
                               const struct site_stats *site)
{
    (void)check;
    return site->kind == SITE_SCALAR_GM && is_element_site(evidence, site);
}

/* Lengths, offsets and indices. Where the data is computed on in bulk, those that are written too.
 */
static bool is_bookkeeping(const struct element_access *access, bool computes)
{
    struct type element = syntax_type(access->tensor);

    element = element.element ? syntax_type(element.element) : element;
    return element.kind == TYPE_INTEGER && (computes || !access->is_write);
}

static bool is_for_one_core(const struct syntax *node)
{
    g_autoptr(GArray) conditions = conditions_at(node);

    EACH (const struct condition, condition, conditions)
        if (syntax_is(condition->test, SYNTAX_BINARY, condition->holds ? "==" : "!=") &&
            syntax_is(condition->test->right, SYNTAX_LITERAL, "0") &&
            is_api_call(origin_of(condition->test->left), "GetBlockIdx"))
            return true;
    return false;
}

/* The part of a tile that a copy has left, or a last tile that is not copied. */
static bool is_leftover(const struct looped_access *looped)
{
    struct counted_loop counted;

    if (loop_is_unrolled(looped->loop))
        return is_fallback(looped->loop);
    if (syntax_enclosing_loop(looped->loop) &&
        element_loop_around(looped->loop) == syntax_enclosing_loop(looped->loop))
        return false;
    return !flow_counted_loop(looped->loop, &counted) ||
           (counted.limit->symbol && flow_from_symbol(counted.first, counted.limit->symbol) &&
            flow_is_multiple(counted.first, CHIP_BLOCK_BYTES / sizeof(float))) ||
           (is_fallback(looped->loop) && walks_its_tensor(&looped->access));
}

/* What a kernel that copies its data in bulk may well do on the side. */
static bool is_side_work(const struct looped_access *looped, bool computes)
{
    const struct element_access *access = &looped->access;

    return is_bookkeeping(access, computes) ||
           !loop_is_innermost(syntax_repeating_loop(access->node)) || is_leftover(looped) ||
           is_for_one_core(access->node) ||
           (access->is_write && flow_from_call(access->index, "GetValue"));
}

/* A constant that is put here and there, as on a diagonal: no copy could do that. */
static bool is_sparse_mark(const struct element_access *access)
{
    return access->is_write &&
           syntax_is(syntax_uncast(stored_value(access)), SYNTAX_LITERAL, NULL) &&
           !walks_its_tensor(access);
}

/* The read in "y[index] += value", where the data choose the element: no copy could do that. */
static bool is_scattered_update(const struct looped_access *looped)
{
    const struct element_access *read = &looped->access;

    if (read->is_write || !flow_from_call(read->index, "GetValue") || walks_its_tensor(read))
        return false;

    g_autoptr(GArray) accesses = loop_accesses(looped->loop);

    EACH (const struct element_access, write, accesses)
        if (write->is_write && syntax_equal(write->tensor, read->tensor) &&
            syntax_equal(write->index, read->index))
            return true;
    return false;
}

/* The read of values that lie apart, and go unchanged to a slot that the data choose: they are one
 * record's few fields, and no tile. */
static bool is_record_move(const struct looped_access *looped)
{
    const struct element_access *read = &looped->access;

    if (read->is_write || walks_its_tensor(read))
        return false;

    g_autoptr(GArray) accesses = loop_accesses(looped->loop);

    EACH (const struct element_access, write, accesses)
        if (write->is_write && write->is_global && origin_of(stored_value(write)) == read->node &&
            flow_from_call(write->index, "GetValue"))
            return true;
    return false;
}

static enum verdict review_source(struct check *check)
{
    g_autoptr(GArray) copies = gm_copies(check->subject);
    g_autoptr(GArray) accesses = busiest_accesses(check->subject->source);
    bool computes =
        accesses && (computes_in_bulk(check->subject->source) || uses_cube(check->subject->source));
    enum verdict verdict = VERDICT_CLEAN;
    bool is_slight = accesses && only_fills_an_axis(check->subject);

    EACH (const struct looped_access, looped, accesses) {
        const struct element_access *access = &looped->access;

        if (!access->is_global)
            continue;
        if (is_sparse_mark(access) ||
            ((computes || LENGTH(copies)) && is_side_work(looped, computes)))
            verdict = VERDICT_UNKNOWN;
        else
            report_place(check, access->node,
                         !is_slight &&
                             !(computes && (is_scattered_update(looped) || is_record_move(looped))),
                         MESSAGE(check, access->is_write ? "write" : "read",
                                 WITH("tensor", "%s", access_name(access)),
                                 WITH("line", "%d", looped->loop->line)));
    }
    return verdict;
}

static enum verdict review_element_access(struct check *check)
{
    if (!check->subject->evidence_count)
        return review_source(check);
    report_sites(check, &(struct site_fix){is_gm_element_site, gain_in_bulk, NULL});
    return VERDICT_CLEAN;
}

const struct check_type element_access_check = {"element_access", review_element_access,
                                                "run read write", ""};
