#include "checkers/facts/workload.h"

#include "checkers/facts/arithmetic.h"
#include "checkers/facts/ascendc.h"
#include "checkers/facts/cube.h"
#include "checkers/facts/effort.h"
#include "checkers/facts/elements.h"
#include "checkers/facts/values.h"

#include <math.h>

#define SHAPES_AND_ATTRIBUTES "GetStorageShape GetOriginShape GetInputShape GetAttrPointer GetInt"

enum {
    MAX_DEPTH = 12,
    FAR_MORE = 8,
    SMALL_BYTES = 256 << 10, /* a core moves this much in about 5 us */
    ELEMENT_BYTES = 256,     /* a copy moves this much in the time of one scalar access */
};

/* A copy, or an access to one element. */
struct gm_access {
    const struct syntax *node;
    const struct syntax *tensor;
    const struct syntax *place; /* what the address is computed from */
    bool is_write;
    int64_t bytes; /* 0 if the source does not fix it */
};

static GArray *gm_accesses(const struct subject *subject)
{
    const enum syntax_kind kinds[] = {SYNTAX_CALL, SYNTAX_INDEX, SYNTAX_UNARY};
    g_autoptr(GArray) copies = gm_copies(subject);
    GArray *accesses = NULL;
    struct element_access element;

    EACH (const struct gm_copy, copy, copies)
        APPEND(&accesses, (&(struct gm_access){copy->call, copy->global, copy->global,
                                               !copy->is_load, gm_copy_fixed_bytes(copy)}));
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
        struct syntax_list nodes = source_nodes(subject->source, kinds[k]);

        for (size_t i = 0; i < nodes.count; i++)
            if (syntax_is_kernel(nodes.items[i]) && element_access_of(nodes.items[i], &element) &&
                element.is_global)
                APPEND(&accesses,
                       (&(struct gm_access){element.node, element.tensor,
                                            element.index ? element.index : element.tensor,
                                            element.is_write, ELEMENT_BYTES}));
    }
    return accesses;
}

static bool launches_or_is_kernel(const struct symbol *function)
{
    EACH (const struct launch, launch, source_launches(function->declaration->file->model))
        if (syntax_contains(function->declaration, launch->call))
            return !name_is_in(function->name, "main");
    return function->is_entry;
}

/* A number that the operator takes. That of a helper which nobody calls is none. */
static bool is_free_parameter(const struct symbol *symbol)
{
    if (!symbol || symbol->kind != SYMBOL_PARAMETER || symbol->type.kind != TYPE_INTEGER ||
        symbol->type.is_pointer || !symbol->owner || !launches_or_is_kernel(symbol->owner))
        return false;
    EACH (const struct definition, definition, symbol->definitions)
        if (definition->kind == DEFINITION_ARGUMENT)
            return false;
    return true;
}

bool is_caller_sized(const struct syntax *value)
{
    g_autoptr(GPtrArray) slice = flow_slice(value);

    for (guint i = 0; i < slice->len; i++) {
        const struct syntax *node = slice->pdata[i];

        if (is_size_call(node) || is_api_call(node, SHAPES_AND_ATTRIBUTES) ||
            is_free_parameter(node->symbol))
            return true;
    }
    return false;
}

static double turns_between(const struct counted_loop *counted, double first, double limit)
{
    double step = counted->step ? constant_of(counted->step) : 1;
    double span = limit - first + counted->is_inclusive;

    return step >= 1 && !isnan(span) ? ceil(fmax(span, 0) / step) : NAN;
}

/* False if the source sets no bound to the loop's counter. */
static bool most_turns(const struct syntax *loop, double *turns)
{
    struct counted_loop counted;
    int64_t limit = 0;

    if (!flow_counted_loop(loop, &counted))
        return false;
    if (counted.step && syntax_equal(flow_origin(counted.step), flow_origin(counted.limit))) {
        *turns = 1 + counted.is_inclusive;
        return true;
    }
    if (!flow_upper_bound(counted.limit, &limit))
        return false;

    double first = constant_of(counted.first);

    *turns = turns_between(&counted, isnan(first) ? 0 : first, (double)limit);
    return true;
}

double loop_turns(const struct syntax *loop)
{
    double turns = NAN;

    return most_turns(loop, &turns) || !is_caller_sized(loop->condition) ? turns : INFINITY;
}

double loop_fixed_turns(const struct syntax *loop)
{
    struct counted_loop counted;

    if (!flow_counted_loop(loop, &counted))
        return NAN;
    return turns_between(&counted, constant_of(counted.first), constant_of(counted.limit));
}

bool loop_may_repeat(const struct syntax *loop)
{
    double turns = NAN;

    return !(most_turns(loop, &turns) && turns < 2);
}

static double bytes_of(const struct gm_access *access)
{
    double bytes = (double)access->bytes;
    const struct syntax *loop = syntax_repeating_loop(access->node);

    if (!access->bytes)
        bytes = is_caller_sized(syntax_argument(access->node, 2)) ? INFINITY : NAN;
    for (int depth = 0; loop && depth < MAX_DEPTH && !isinf(bytes); depth++) {
        double turns = loop_turns(loop);

        bytes = isinf(turns) ? turns : bytes * turns;
        loop = syntax_repeating_loop(loop);
    }
    return bytes;
}

enum workload workload_of(const struct subject *subject)
{
    g_autoptr(GArray) accesses = gm_accesses(subject);
    bool is_known = accesses != NULL;
    double total = 0;

    EACH (const struct gm_access, access, accesses) {
        double bytes = bytes_of(access);

        is_known = is_known && !isnan(bytes);
        total += fmax(bytes, 0);
        if (total > SMALL_BYTES)
            return WORKLOAD_LARGE;
    }
    return is_known ? WORKLOAD_SMALL : WORKLOAD_UNKNOWN;
}

bool share_fits_ub(const struct subject *subject)
{
    g_autoptr(GArray) accesses = gm_accesses(subject);

    EACH (const struct gm_access, access, accesses)
        if (syntax_repeating_loop(access->node))
            return false;
    return accesses && !uses_cube(subject->source);
}

static const struct syntax *outermost_loop(const struct syntax *node)
{
    const struct syntax *outermost = NULL;

    for (int depth = 0; depth < MAX_DEPTH && (node = syntax_repeating_loop(node)); depth++)
        outermost = node;
    return outermost;
}

/* A loop's body, and those of the functions that it leads to (const struct syntax *). */
static GPtrArray *code_of(const struct syntax *loop)
{
    g_autoptr(GPtrArray) calls = syntax_calls(loop->body, NULL, true);
    GPtrArray *bodies = g_ptr_array_new();

    g_ptr_array_add(bodies, (void *)loop->body);
    for (guint i = 0; i < calls->len; i++) {
        const struct symbol *function = ((const struct syntax *)calls->pdata[i])->symbol;
        const struct syntax *body = function ? function->declaration->body : NULL;

        if (body && !g_ptr_array_find(bodies, body, NULL))
            g_ptr_array_add(bodies, (void *)body);
    }
    return bodies;
}

static bool code_holds(const GPtrArray *code, const struct syntax *node)
{
    for (guint i = 0; i < code->len; i++)
        if (syntax_contains(code->pdata[i], node))
            return true;
    return false;
}

/* A variable that outlives a turn, and gets a value that is read from a tensor. */
static bool carries_scalar(const GPtrArray *code, const struct syntax *node)
{
    const struct symbol *target =
        node->kind == SYNTAX_ASSIGN ? syntax_base_symbol(node->left) : NULL;

    if (!target || target->type.is_gm || code_holds(code, target->declaration) ||
        (target->kind == SYMBOL_PARAMETER && !target->type.is_reference))
        return false;
    return target->type.kind == TYPE_FLOAT || target->type.kind == TYPE_PARAMETER ||
           (target->type.kind == TYPE_INTEGER && flow_from_call(node->right, "GetValue"));
}

static const struct symbol *storage_of(const struct syntax *tensor)
{
    if (syntax_type(tensor).kind != TYPE_LOCAL_TENSOR)
        return NULL;

    const struct symbol *buffer = tensor_buffer(tensor);

    return buffer ? buffer : syntax_base_symbol(tensor);
}

/* Is a buffer that the code writes read before that, so that it holds an earlier turn's result?
 * `read` and `written` are the buffers so far, in the order in which the code runs. */
static bool carries_tensor(const struct syntax *code, GHashTable *read, GHashTable *written,
                           int depth)
{
    EACH_NODE (call, depth < MAX_DEPTH ? code : NULL) {
        if (call->kind != SYNTAX_CALL || is_api_call(call, "FreeTensor EnQue"))
            continue;
        if (call->symbol) {
            if (g_hash_table_add(read, (void *)call->symbol) &&
                carries_tensor(call->symbol->declaration->body, read, written, depth + 1))
                return true;
            continue;
        }
        /* The last operand of a reduction is scratch. */
        size_t operands = name_has(call->name, "Reduce") ? 2 : call->arguments.count;
        const struct symbol *target =
            storage_of(is_api_call(call, "SetValue") ? call->receiver : syntax_argument(call, 0));

        for (size_t i = 1; i < operands; i++) {
            const struct symbol *source = storage_of(syntax_argument(call, i));

            if (source && !g_hash_table_contains(written, source))
                g_hash_table_add(read, (void *)source);
        }
        if (target && g_hash_table_add(written, (void *)target) &&
            g_hash_table_contains(read, target))
            return true;
    }
    return false;
}

bool loop_carries_state(const struct syntax *loop)
{
    g_autoptr(GPtrArray) code = code_of(loop);
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < code->len; i++)
        EACH_NODE (node, (const struct syntax *)code->pdata[i])
            if (carries_scalar(code, node))
                return true;
    return carries_tensor(loop->body, read, written, 0);
}

/* Does the address move with the counter, and with nothing that looks back or is read from data? */
static bool is_own_place(const struct syntax *place, const struct symbol *counter)
{
    g_autoptr(GPtrArray) slice = flow_slice(place);
    bool moves = false;

    for (guint i = 0; i < slice->len; i++) {
        const struct syntax *node = slice->pdata[i];

        if (is_api_call(node, "GetValue") ||
            (syntax_is(node, SYNTAX_BINARY, "-") && syntax_uncast(node->left)->symbol == counter))
            return false;
        moves = moves || node->symbol == counter;
    }
    return moves;
}

/* A function that the source does not show may well have cut the range to a core's share. */
static bool comes_from_library(const struct syntax *value)
{
    g_autoptr(GPtrArray) slice = flow_slice(value);

    for (guint i = 0; i < slice->len; i++) {
        const struct syntax *node = slice->pdata[i];
        const struct syntax *call =
            syntax_is(node, SYNTAX_MEMBER, NULL) ? flow_origin(node->left) : node;

        if (call->kind == SYNTAX_CALL && !call->symbol && !call->receiver &&
            syntax_is_kernel(call) && !is_min_call(call) && !is_max_call(call) &&
            !name_has(call->name, "Ceil") && !name_has(call->name, "Align") &&
            !name_has(call->name, "GET_TILING") && !is_api_call(call, "GetBlockNum GetBlockIdx"))
            return true;
    }
    return false;
}

static bool is_stored_in(const GArray *accesses, const struct syntax *tensor,
                         const struct syntax *loop)
{
    EACH (const struct gm_access, access, accesses)
        if (access->is_write && syntax_base_symbol(access->tensor) == syntax_base_symbol(tensor) &&
            outermost_loop(access->node) == loop)
            return true;
    return false;
}

const struct syntax *independent_outer_loop(const struct subject *subject)
{
    g_autoptr(GArray) accesses = gm_accesses(subject);
    g_autoptr(GHashTable) judged = g_hash_table_new(NULL, NULL);
    const struct syntax *first = NULL;
    struct counted_loop counted;

    EACH (const struct gm_access, access, accesses) {
        const struct syntax *loop = outermost_loop(access->node);

        if (loop && g_hash_table_add(judged, (void *)loop) && loop_carries_state(loop))
            return NULL;
        if (!loop || !is_stored_in(accesses, access->tensor, loop))
            continue;
        if (!flow_counted_loop(loop, &counted) || !is_own_place(access->place, counted.counter))
            return NULL;
        first = earlier(first, loop);
    }
    return first && !comes_from_library(first->condition) ? first : NULL;
}

const struct syntax *busiest_storing_loop(const struct subject *subject, bool *is_main)
{
    g_autoptr(GArray) accesses = gm_accesses(subject);
    g_autoptr(GHashTable) storing = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) memo = effort_memo();
    const struct syntax *busiest = NULL;
    double most = 0, most_of_all = 0;

    EACH (const struct gm_access, access, accesses)
        if (access->is_write)
            g_hash_table_add(storing, (void *)outermost_loop(access->node));
    EACH (const struct gm_access, access, accesses) {
        const struct syntax *loop = outermost_loop(access->node);
        double runs = effort_runs(memo, access->node);

        most_of_all = fmax(most_of_all, runs);
        if (!loop || !g_hash_table_contains(storing, loop) || runs < most)
            continue;
        busiest = runs > most ? loop : earlier(busiest, loop);
        most = runs;
    }
    *is_main = most * FAR_MORE > most_of_all;
    return busiest;
}

static bool goes_along_one_axis(const struct syntax *loop)
{
    g_autoptr(GPtrArray) slice = flow_slice(loop->condition);
    int axes = 0;

    for (guint i = 0; i < slice->len; i++) {
        const struct syntax *node = slice->pdata[i];

        if (reads_total_size(node) || (reads_axis(node) && syntax_enclosing_loop(node)))
            return false;
        axes += reads_axis(node);
    }
    return axes == 1;
}

bool only_fills_an_axis(const struct subject *subject)
{
    g_autoptr(GArray) accesses = gm_accesses(subject);

    EACH (const struct gm_access, access, accesses)
        if (!access->is_write || loop_depth(access->node) != 1 ||
            !goes_along_one_axis(outermost_loop(access->node)))
            return false;
    return accesses != NULL;
}
