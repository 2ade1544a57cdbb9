#include "checkers/facts/elements.h"

#include "checkers/facts/arithmetic.h"
#include "checkers/facts/ascendc.h"
#include "checkers/facts/values.h"
#include "checkers/facts/vector_calls.h"

enum {
    MAX_DEPTH = 12,
    FEW_TURNS = 32,        /* a loop this short reads a shape or a tail */
    ACCESSES_PER_CALL = 4, /* up to this many for each bulk call are per row, not per element */
};

static bool tensor_access_of(const struct syntax *call, struct element_access *access)
{
    bool is_named = is_api_call(call, "GetValue SetValue");
    const struct syntax *tensor = is_named ? call->receiver : call->left;
    enum type_kind kind = syntax_type(tensor).kind;

    *access =
        (struct element_access){call, tensor, syntax_argument(call, 0), kind == TYPE_GLOBAL_TENSOR,
                                is_api_call(call, "SetValue") || is_assigned_to(call)};
    return (is_named || (!call->symbol && call->arguments.count == 1)) &&
           (kind == TYPE_GLOBAL_TENSOR || kind == TYPE_LOCAL_TENSOR);
}

bool element_access_of(const struct syntax *node, struct element_access *access)
{
    if (node->kind == SYNTAX_CALL)
        return tensor_access_of(node, access);
    if (node->kind != SYNTAX_INDEX && !syntax_is(node, SYNTAX_UNARY, "*"))
        return false;

    struct type type = syntax_type(node->left);

    *access = (struct element_access){node, node->left, node->right, true, is_assigned_to(node)};
    return type.is_gm && type.is_pointer && !type.is_array &&
           !syntax_is(node->parent, SYNTAX_UNARY, "&");
}

static bool does_bulk_work(const struct syntax *loop)
{
    g_autoptr(GPtrArray) calls = syntax_calls(loop->body, NULL, true);

    for (guint i = 0; i < calls->len; i++)
        if (is_bulk_call(calls->pdata[i]))
            return true;
    return false;
}

/* It runs a few turns, or over a tail, which starts where the whole blocks end, or over the words
 * of a struct. */
static bool is_short(const struct syntax *loop)
{
    struct counted_loop counted;
    const struct syntax *value = NULL;
    const struct syntax *unit = NULL;
    int64_t limit = 0;

    if (!flow_counted_loop(loop, &counted))
        return false;
    if (flow_upper_bound(counted.limit, &limit) && limit <= FEW_TURNS)
        return true;
    if (split_division(flow_origin(counted.limit), &value, &unit) &&
        syntax_is(flow_origin(value), SYNTAX_SIZEOF, NULL))
        return true;
    return split_rounding(flow_origin(counted.first), &value, &unit) &&
           syntax_equal(flow_origin(value), flow_origin(counted.limit));
}

const struct syntax *element_loop_around(const struct syntax *node)
{
    const struct syntax *loop = syntax_repeating_loop(node);

    for (int depth = 0; loop && depth < MAX_DEPTH && !does_bulk_work(loop); depth++) {
        if (loop->kind == SYNTAX_FOR && !is_short(loop))
            return loop;
        loop = syntax_repeating_loop(loop);
    }
    return NULL;
}

static bool is_looped(const struct element_access *access)
{
    int64_t index = 0;

    return element_loop_around(access->node) &&
           (access->tensor->kind == SYNTAX_INDEX || !is_literal_value(access->index, &index));
}

static int compare_places(const void *left, const void *right)
{
    size_t a = ((const struct element_access *)left)->node->order;
    size_t b = ((const struct element_access *)right)->node->order;
    return (a > b) - (a < b);
}

GArray *looped_accesses(const struct source_model *source)
{
    static const enum syntax_kind kinds[] = {SYNTAX_CALL, SYNTAX_INDEX, SYNTAX_UNARY};
    GArray *accesses = NULL;
    struct element_access access;

    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        struct syntax_list nodes = source_nodes(source, kinds[kind]);

        for (size_t i = 0; i < nodes.count; i++)
            if (syntax_is_kernel(nodes.items[i]) && element_access_of(nodes.items[i], &access) &&
                is_looped(&access))
                APPEND(&accesses, &access);
    }
    if (accesses)
        g_array_sort(accesses, compare_places);
    return accesses;
}

GArray *loop_accesses(const struct syntax *loop)
{
    g_autoptr(GPtrArray) calls = syntax_calls(loop, NULL, true);
    g_autoptr(GPtrArray) roots = g_ptr_array_new();
    GArray *accesses = NULL;
    struct element_access access;

    g_ptr_array_add(roots, (void *)loop);
    for (guint i = 0; i < calls->len; i++) {
        const struct symbol *callee = ((const struct syntax *)calls->pdata[i])->symbol;

        if (callee && !g_ptr_array_find(roots, callee->declaration, NULL))
            g_ptr_array_add(roots, (void *)callee->declaration);
    }
    for (guint i = 0; i < roots->len; i++)
        EACH_NODE (node, roots->pdata[i])
            if (element_access_of(node, &access))
                APPEND(&accesses, &access);
    return accesses;
}

bool has_element_loop(const struct syntax *loop)
{
    g_autoptr(GArray) accesses = loop_accesses(loop);

    EACH (const struct element_access, access, accesses)
        if (is_looped(access))
            return true;
    return false;
}

bool loop_accesses_gm(const struct syntax *loop)
{
    g_autoptr(GArray) accesses = loop_accesses(loop);

    EACH (const struct element_access, access, accesses)
        if (access->is_global)
            return true;
    return false;
}

/* An access through "tensor(i)" or a pointer has no call of the site's name. */
const struct syntax *site_loop(const struct source_model *source, const struct site_stats *site)
{
    const struct syntax *call = source_call_at(source, site->at, site->api);
    struct element_access access;

    for (size_t i = 0; !call && i < source_file_count(source); i++) {
        const struct source_file *file = source_file_at(source, i);

        EACH_NODE (node, file->path == site->at.file ? file->tree : NULL)
            if (node->line == site->at.line && element_access_of(node, &access))
                return syntax_repeating_loop(node);
    }
    return syntax_repeating_loop(call);
}

static bool is_bulk_site(const struct site_stats *site)
{
    return site->kind <= SITE_VECTOR && site->bytes > site->calls * CHIP_BLOCK_BYTES;
}

bool runs_for_each_element(const struct evidence *evidence, const struct site_stats *site)
{
    int64_t bulk_calls = 0;

    EACH (const struct site_stats, other, evidence->sites)
        if (is_bulk_site(other))
            bulk_calls = MAX(bulk_calls, other->calls);
    return site->calls > (int64_t)FEW_TURNS * MAX(evidence->cores_busy, 1) &&
           site->calls > ACCESSES_PER_CALL * bulk_calls;
}

bool is_element_site(const struct evidence *evidence, const struct site_stats *site)
{
    return (site->kind == SITE_SCALAR_GM || site->kind == SITE_SCALAR_UB ||
            (site->kind == SITE_VECTOR && site->max_bytes <= CHIP_BLOCK_BYTES)) &&
           runs_for_each_element(evidence, site);
}

bool is_element_case(const struct evidence *evidence)
{
    double busy_us = 0;

    EACH (const struct site_stats, site, evidence->sites)
        if (is_element_site(evidence, site))
            busy_us += site->busy_us;
    return busy_us > evidence->mean_core_us / 2;
}

static bool computes_in_bulk(const struct source_model *source)
{
    g_autoptr(GPtrArray) calls = kernel_calls(source, NULL);

    for (guint i = 0; i < calls->len; i++)
        if (is_bulk_call(calls->pdata[i]) &&
            !is_api_call(calls->pdata[i], "DataCopy DataCopyPad Duplicate"))
            return true;
    return false;
}

bool is_element_kernel(const struct subject *subject)
{
    size_t cases = 0;

    for (size_t i = 0; i < subject->evidence_count; i++)
        cases += is_element_case(&subject->evidence[i]);
    if (subject->evidence_count)
        return cases * 2 > subject->evidence_count;
    if (computes_in_bulk(subject->source))
        return false;

    g_autoptr(GArray) accesses = looped_accesses(subject->source);

    return LENGTH(accesses) > 0;
}
