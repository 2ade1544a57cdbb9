#include "checkers/facts/elements.h"

#include "checkers/facts/arithmetic.h"
#include "checkers/facts/ascendc.h"
#include "checkers/facts/turns.h"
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

const char *access_name(const struct element_access *access)
{
    const char *name = tensor_name(access->tensor);
    return name ? name : syntax_summary(access->tensor);
}

const struct syntax *stored_value(const struct element_access *write)
{
    return is_assigned_to(write->node) ? write->node->parent->right
                                       : syntax_argument(write->node, 1);
}

static bool does_bulk_work(const struct syntax *root)
{
    g_autoptr(GPtrArray) calls = syntax_calls(root, NULL, true);

    for (guint i = 0; i < calls->len; i++)
        if (is_bulk_call(calls->pdata[i]))
            return true;
    return false;
}

static bool is_rounding_of(const struct syntax *rounded, const struct syntax *exact)
{
    const struct syntax *value = NULL;
    const struct syntax *unit = NULL;
    struct quotient upwards;

    rounded = flow_origin(rounded);
    if (!split_rounding(rounded, &value, &unit))
        return false;
    if (idiom_quotient(rounded->left, &upwards))
        value = upwards.dividend;
    return syntax_equal(flow_origin(value), flow_origin(exact));
}

static bool is_within_a_unit(const struct syntax *a, const struct syntax *b)
{
    return is_rounding_of(a, b) || is_rounding_of(b, a);
}

/* A remainder, the words of a struct, or the number of cores. */
static bool is_small_count(const struct syntax *count)
{
    const struct syntax *value = origin_of(count);
    const struct syntax *dividend = NULL;
    const struct syntax *divisor = NULL;

    if (split_division(value, &dividend, &divisor))
        value = origin_of(dividend);
    return syntax_is(value, SYNTAX_SIZEOF, NULL) || syntax_is(value, SYNTAX_BINARY, "%") ||
           is_api_call(value, "GetBlockNum") ||
           (syntax_is(value, SYNTAX_BINARY, "-") && is_within_a_unit(value->left, value->right));
}

/* It runs a few turns, or between a length and that length in whole blocks. */
static bool is_short(const struct syntax *loop)
{
    struct counted_loop counted;
    int64_t limit = 0;
    bool is_counted = flow_counted_loop(loop, &counted);
    const struct syntax *end =
        syntax_is(loop->condition, SYNTAX_BINARY, "<") ? loop->condition->right : NULL;

    end = is_counted ? counted.limit : end;
    return end && (is_small_count(end) || (flow_upper_bound(end, &limit) && limit <= FEW_TURNS) ||
                   (is_counted && is_within_a_unit(counted.first, end)));
}

const struct syntax *element_loop_around(const struct syntax *node)
{
    const struct syntax *loop = syntax_repeating_loop(node);

    for (int depth = 0; loop && depth < MAX_DEPTH && !does_bulk_work(loop->body); depth++) {
        if (loop->kind == SYNTAX_FOR && !is_short(loop))
            return loop;
        loop = syntax_repeating_loop(loop);
    }
    return NULL;
}

static bool may_move(const struct element_access *access)
{
    int64_t index = 0;
    const struct symbol *pointer = access->index ? NULL : syntax_uncast(access->tensor)->symbol;

    if (pointer && pointer->kind == SYMBOL_PARAMETER)
        return false;
    return access->tensor->kind == SYNTAX_INDEX || !is_literal_value(access->index, &index);
}

int loop_depth(const struct syntax *node)
{
    int depth = 0;

    while (depth < MAX_DEPTH && (node = syntax_repeating_loop(node)))
        depth++;
    return depth;
}

static int compare_looped(const void *left, const void *right)
{
    const struct looped_access *a = left;
    const struct looped_access *b = right;

    if (a->depth != b->depth)
        return b->depth - a->depth;
    return (a->access.node->order > b->access.node->order) -
           (a->access.node->order < b->access.node->order);
}

/* Neighbours share their loops, which take long to judge, so the last answer is kept. */
static void add_looped(GArray **accesses, struct syntax_list nodes)
{
    const struct syntax *nearest = NULL;
    struct looped_access looped = {0};

    for (size_t i = 0; i < nodes.count; i++) {
        const struct syntax *node = nodes.items[i];

        if (!syntax_is_kernel(node) || !element_access_of(node, &looped.access) ||
            !may_move(&looped.access))
            continue;
        if (syntax_repeating_loop(node) != nearest) {
            nearest = syntax_repeating_loop(node);
            looped.loop = element_loop_around(node);
            looped.depth = loop_depth(node);
        }
        if (looped.loop)
            APPEND(accesses, &looped);
    }
}

GArray *looped_accesses(const struct source_model *source)
{
    GArray *accesses = NULL;

    add_looped(&accesses, source_nodes(source, SYNTAX_CALL));
    add_looped(&accesses, source_nodes(source, SYNTAX_INDEX));
    add_looped(&accesses, source_nodes(source, SYNTAX_UNARY));
    if (accesses)
        g_array_sort(accesses, compare_looped);
    return accesses;
}

static bool follows_counter(const struct syntax *sum, const struct symbol *counter, int depth)
{
    sum = origin_of(sum);
    if (!syntax_is(sum, SYNTAX_BINARY, "+") || depth > MAX_DEPTH)
        return syntax_is(sum, SYNTAX_NAME, NULL) && sum->symbol == counter;
    return flow_from_symbol(sum->left, counter) ? !flow_from_symbol(sum->right, counter) &&
                                                      follows_counter(sum->left, counter, depth + 1)
                                                : follows_counter(sum->right, counter, depth + 1);
}

bool walks_its_tensor(const struct element_access *access)
{
    const struct syntax *loop = syntax_repeating_loop(access->node);
    struct counted_loop counted;

    return loop && flow_counted_loop(loop, &counted) &&
           follows_counter(access->index ? access->index : access->tensor, counted.counter, 0);
}

bool is_fallback(const struct syntax *node)
{
    const struct syntax *branch = syntax_enclosing(node, SYNTAX_IF);

    return branch && branch->otherwise &&
           does_bulk_work(syntax_contains(branch->body, node) ? branch->otherwise : branch->body);
}

GArray *loop_accesses(const struct syntax *loop)
{
    GArray *accesses = NULL;
    struct element_access access;

    if (!loop)
        return NULL;

    g_auto(LoopTurn) turn = turn_of(loop);

    for (guint i = 0; i < turn.roots->len; i++)
        EACH_NODE (node, turn.roots->pdata[i])
            if (element_access_of(node, &access) && syntax_is_live(node))
                APPEND(&accesses, &access);
    return accesses;
}

bool has_element_loop(const struct syntax *loop)
{
    g_autoptr(GArray) accesses = loop_accesses(loop);

    EACH (const struct element_access, access, accesses)
        if (may_move(access) && element_loop_around(access->node))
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

bool computes_in_bulk(const struct source_model *source)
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
