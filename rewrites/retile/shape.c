/* Recognises a stream in two passes. The first takes every division as even and finds the share,
 * the tile and the offset by their values. The second makes those three unknowns, and shows that
 * every address, count and buffer follows from them alone: so they may be given new values. */
#include "rewrites/retile/shape.h"

#include "checkers/facts/branches.h"
#include "checkers/facts/loops.h"
#include "rewrites/retile/access.h"
#include "rewrites/retile/inner.h"
#include "rewrites/support/chips.h"
#include "rewrites/support/footprint.h"

static bool find_loop(struct stream_shape *shape)
{
    for (size_t i = 0; i < source_file_count(shape->model); i++) {
        EACH_NODE (node, source_file_at(shape->model, i)->tree) {
            if (!syntax_is_loop(node) || !syntax_is_kernel(node) || !loop_copies(node))
                continue;
            if (shape->loop)
                return false;
            shape->loop = node;
        }
    }
    int64_t first = 0;
    return shape->loop && flow_counted_loop(shape->loop, &shape->turns) &&
           !shape->turns.is_inclusive && flow_constant(shape->turns.first, &first) && first == 0 &&
           shape->loop->body->kind == SYNTAX_BLOCK && shape->loop->body->children.count > 0;
}

static struct polynomial loop_step(const struct stream_shape *shape, struct algebra *algebra)
{
    return shape->turns.step ? algebra_value(algebra, shape->turns.step) : polynomial_number(1);
}

static bool bind_counter(const struct stream_shape *shape, struct algebra *algebra)
{
    return algebra_bind(
        algebra, shape->turns.counter,
        polynomial_multiply(polynomial_unknown(UNKNOWN_TURN), loop_step(shape, algebra)));
}

/* The tile is what the first copy moves, or the steady side of the minimum that it moves. */
static bool find_tile(struct stream_shape *shape, const GPtrArray *calls)
{
    for (guint i = 0; i < calls->len && !shape->tile; i++) {
        if (call_role(calls->pdata[i]) == CALL_GLOBAL_COPY)
            shape->tile = origin_of(call_length(calls->pdata[i]));
    }
    const struct syntax *sides[2];
    if (idiom_minimum(shape->tile, sides) && syntax_repeating_loop(shape->tile)) {
        shape->clamp = shape->tile;
        shape->tile = origin_of(sides[flow_from_symbol(sides[0], shape->turns.counter)]);
    }
    if (!shape->tile || !target_of(shape->tile))
        return false;
    struct polynomial tile = algebra_value(&shape->before, shape->tile);
    struct polynomial turns = polynomial_divide(algebra_value(&shape->before, shape->turns.limit),
                                                loop_step(shape, &shape->before));
    shape->share = polynomial_multiply(turns, tile);
    shape->total =
        polynomial_multiply(shape->share, algebra_value(&shape->before, shape->before.block_dim));
    /* A tile that is neither a constant nor a fixed part of the share is a row of the tensor. */
    double number = 0;
    return polynomial_is_number(tile, &number) || polynomial_is_number(turns, &number);
}

static void note_landmark(struct stream_shape *shape, const struct syntax *node)
{
    struct algebra *algebra = &shape->before;
    struct quotient quotient;
    if (idiom_quotient(node, &quotient) && target_of(node) && function_of(node) &&
        algebra_is(algebra, quotient.dividend, shape->total) &&
        algebra_is(algebra, node, shape->share) && !shape->split)
        shape->split = node;
    if (syntax_is(node, SYNTAX_BINARY, "*") &&
        algebra_is(algebra, node,
                   polynomial_multiply(shape->share, polynomial_unknown(UNKNOWN_CORE_INDEX))))
        g_ptr_array_add(shape->offsets, (void *)node);
}

static void find_share_value(struct stream_shape *shape)
{
    EACH_NODE (node, shape->setup->body) {
        const struct syntax *target = syntax_is_expression(node) ? target_of(node) : NULL;
        if (!target || !target->symbol || syntax_statement(node) != outer_statement(node))
            continue;
        bool is_seen =
            target->symbol->kind == SYMBOL_MEMBER || function_of(shape->loop) == shape->setup;
        if (is_seen && algebra_is(&shape->before, node, shape->share)) {
            shape->share_value = node;
            return;
        }
    }
}

bool stream_changes(const struct stream_shape *shape, const struct syntax *expression)
{
    return flow_from_call(expression, "GetBlockIdx") ||
           core_count_reaches(&shape->cores, expression) ||
           flow_from_symbol(expression, shape->turns.counter) ||
           depends_on(expression, shape->tile) || depends_on(expression, shape->split);
}

static bool find_split(struct stream_shape *shape)
{
    for (size_t i = 0; i < source_file_count(shape->model); i++) {
        EACH_NODE (node, source_file_at(shape->model, i)->tree)
            note_landmark(shape, node);
    }
    if (!shape->split || !shape->offsets->len || !shape->bindings->len)
        return false;
    shape->setup = function_of(shape->bindings->pdata[0]);
    for (guint i = 0; i < shape->bindings->len; i++) {
        if (function_of(shape->bindings->pdata[i]) != shape->setup)
            return false;
    }
    find_share_value(shape);
    struct quotient quotient;
    return idiom_quotient(shape->split, &quotient) && !stream_changes(shape, quotient.dividend);
}

static bool bind_unknowns(const struct stream_shape *shape, struct algebra *algebra)
{
    bool fits = algebra_bind(algebra, shape->tile, polynomial_unknown(UNKNOWN_TILE));
    for (guint i = 0; i < shape->offsets->len; i++)
        fits &= algebra_bind(algebra, shape->offsets->pdata[i], polynomial_unknown(UNKNOWN_OFFSET));
    if (shape->share_value)
        fits &= algebra_bind(algebra, target_of(shape->share_value)->symbol,
                             polynomial_unknown(UNKNOWN_LENGTH));
    return fits && bind_counter(shape, algebra);
}

static struct polynomial elements_done(void)
{
    return polynomial_multiply(polynomial_unknown(UNKNOWN_TURN), polynomial_unknown(UNKNOWN_TILE));
}

bool stream_is_tile(struct stream_shape *shape, const struct syntax *expression)
{
    return algebra_is(&shape->after, expression, polynomial_unknown(UNKNOWN_TILE));
}

static bool clamp_fits(struct stream_shape *shape)
{
    const struct syntax *sides[2];
    if (!idiom_minimum(shape->clamp, sides))
        return true;
    return algebra_is(&shape->after, sides[stream_is_tile(shape, sides[0])],
                      polynomial_add(polynomial_unknown(UNKNOWN_LENGTH), -1, elements_done()));
}

/* A buffer that is filled before the loop and written in it carries a result from tile to tile. */
static bool carries_state(const struct syntax *fill, const GPtrArray *calls)
{
    const struct symbol *storage = tensor_buffer(syntax_argument(fill, 0));
    for (guint i = 0; storage && i < calls->len; i++) {
        const struct syntax *call = calls->pdata[i];
        struct element_access access;
        const struct syntax *written = syntax_argument(call, 0);
        if (element_access_of(call, &access))
            written = access.is_write ? access.tensor : NULL;
        if (call_role(call) != CALL_NEUTRAL && syntax_repeating_loop(call) &&
            tensor_buffer(written) == storage)
            return true;
    }
    return !storage;
}

static bool scalars_are_steady(const struct stream_shape *shape, const struct syntax *call)
{
    for (size_t i = 0; i + 1 < call->arguments.count; i++) {
        const struct syntax *argument = call->arguments.items[i];
        if (syntax_type(argument).kind != TYPE_LOCAL_TENSOR && stream_changes(shape, argument))
            return false;
    }
    return true;
}

static bool copy_fits(struct stream_shape *shape, const struct syntax *copy)
{
    const struct syntax *global = copy_global_operand(copy);
    struct size_range size = element_size(syntax_type(global));
    shape->element_bytes.least = MIN(shape->element_bytes.least, size.least);
    shape->element_bytes.most = MAX(shape->element_bytes.most, size.most);
    return syntax_type(global).element &&
           polynomial_equal(global_position(&shape->after, global),
                            polynomial_add(polynomial_unknown(UNKNOWN_OFFSET), 1, elements_done()));
}

static bool call_fits(struct stream_shape *shape, const struct syntax *call, const GPtrArray *calls)
{
    enum call_role role = call_role(call);
    if (role == CALL_NEUTRAL || role == CALL_OTHER)
        return role == CALL_NEUTRAL;
    const struct syntax *length = call_length(call);
    bool is_clamped = shape->clamp && origin_of(length) == shape->clamp;
    if ((!is_clamped && !stream_is_tile(shape, length)) ||
        ((role == CALL_ELEMENTWISE || role == CALL_COMPARISON) &&
         !scalars_are_steady(shape, call)) ||
        (role == CALL_GLOBAL_COPY && !copy_fits(shape, call)))
        return false;
    if (!syntax_repeating_loop(call))
        return syntax_is(call, SYNTAX_CALL, "Duplicate") && !carries_state(call, calls);
    /* It keeps the whole tile, which is whole repeats. Nothing reads the bits beyond the end. */
    if (role == CALL_COMPARISON)
        return !is_clamped;
    if (syntax_is(call, SYNTAX_CALL, "DataCopy"))
        g_ptr_array_add(role == CALL_LOCAL_COPY ? shape->local_copies : shape->global_copies,
                        (void *)call);
    else if (!is_clamped)
        g_ptr_array_add(shape->lengths, (void *)length);
    return true;
}

/* A whole number of tiles into a buffer. */
static bool slice_fits(struct stream_shape *shape, const struct syntax *index)
{
    double tiles = 0;
    return polynomial_is_number(polynomial_divide(algebra_value(&shape->after, index),
                                                  polynomial_unknown(UNKNOWN_TILE)),
                                &tiles) &&
           tiles == (double)(int64_t)tiles;
}

/* It held a fixed number of turns, or a short share, and might not hold the new ones. */
static bool is_too_narrow(const struct stream_shape *shape, const struct syntax *node)
{
    struct type type = syntax_type(node);
    return syntax_is_expression(node) && !type.is_pointer &&
           name_is_in(type.name, "int8_t uint8_t int16_t uint16_t char short") &&
           !flow_from_call(node, "GetValue") && stream_changes(shape, node);
}

static bool node_fits(struct stream_shape *shape, const struct syntax *node, const GPtrArray *calls)
{
    struct element_access access;
    if (is_too_narrow(shape, node))
        return false;
    if (syntax_is_loop(node))
        return node == shape->loop || inner_loop_fits(shape, node);
    if (element_access_of(node, &access) && !access.is_global)
        return local_access_fits(shape, &access);
    switch (node->kind) {
    case SYNTAX_UNKNOWN:
    case SYNTAX_JUMP:
        return false;
    case SYNTAX_CALL:
        /* The sized Get<T>(n) must follow the tile too. */
        if (syntax_is(node, SYNTAX_CALL, "Get") && node->arguments.count)
            return slice_fits(shape, syntax_argument(node, 0));
        /* A scalar parameter, which is the same for every core and turn. */
        if (syntax_is(node, SYNTAX_CALL, "GetValue"))
            return polynomial_equal(global_position(&shape->after, node->receiver),
                                    polynomial_number(0)) &&
                   !stream_changes(shape, syntax_argument(node, 0));
        return call_fits(shape, node, calls);
    case SYNTAX_INDEX:
        if (syntax_type(node->left).kind == TYPE_LOCAL_TENSOR)
            return slice_fits(shape, node->right);
        return syntax_type(node->left).kind == TYPE_GLOBAL_TENSOR;
    case SYNTAX_IF:
    case SYNTAX_SWITCH:
    case SYNTAX_CONDITIONAL:
        return node == shape->clamp || !stream_changes(shape, node->condition);
    case SYNTAX_ASSIGN:
        return !syntax_repeating_loop(node) || syntax_contains(shape->loop->step, node) ||
               syntax_type(node->left).kind == TYPE_LOCAL_TENSOR ||
               (element_access_of(node->left, &access) && !access.is_global) ||
               update_is_private(shape, node);
    case SYNTAX_UNARY:
        if (syntax_is(node, SYNTAX_UNARY, "++") || syntax_is(node, SYNTAX_UNARY, "--"))
            return syntax_contains(shape->loop->step, node) || update_is_private(shape, node);
        return !syntax_is(node, SYNTAX_UNARY, "*");
    default:
        return true;
    }
}

static bool kernel_fits(struct stream_shape *shape, const GPtrArray *calls)
{
    struct syntax_list functions = source_nodes(shape->model, SYNTAX_FUNCTION);
    for (size_t i = 0; i < functions.count; i++) {
        const struct syntax *body = functions.items[i]->body;
        const struct symbol *symbol = functions.items[i]->symbol;
        struct quotient quotient;
        const struct syntax *sides[2];
        /* What the model has not read would keep the old lengths. */
        if (syntax_is_kernel(body) && has_other_branch(body))
            return false;
        /* Arithmetic helpers are judged where they are called. */
        if (symbol && symbol->uses.count &&
            (idiom_quotient(symbol->uses.items[0], &quotient) ||
             idiom_minimum(symbol->uses.items[0], sides)))
            continue;
        EACH_NODE (node, syntax_is_kernel(body) ? body : NULL) {
            if (!node_fits(shape, node, calls))
                return false;
        }
    }
    return !is_named_in_other_branch(shape->model, "__aicore__");
}

/* Every buffer must grow with the tile, since any of them may hold one. */
static bool buffers_fit(struct stream_shape *shape)
{
    g_autoptr(GPtrArray) buffers = kernel_calls(shape->model, "InitBuffer");
    g_autofree struct algebra *sizes = g_new0(struct algebra, 1);
    sizes->for_sizes = true;
    for (guint i = 0; i < buffers->len; i++) {
        g_autoptr(GPtrArray) slice = flow_slice(ub_buffer_of(buffers->pdata[i]).bytes);
        for (guint j = 0; j < slice->len; j++) {
            const struct syntax *node = slice->pdata[j];
            if (node->symbol && stream_is_tile(shape, node) &&
                !algebra_is(sizes, node, polynomial_unknown(UNKNOWN_TILE)))
                algebra_bind(sizes, node->symbol, polynomial_unknown(UNKNOWN_TILE));
        }
    }
    return polynomial_is_number(
               polynomial_divide(footprint_of(sizes, buffers), polynomial_unknown(UNKNOWN_TILE)),
               &shape->bytes_per_element) &&
           shape->bytes_per_element > 0;
}

struct stream_shape *stream_shape_find(const struct source_model *model)
{
    g_autoptr(StreamShape) shape = g_new0(struct stream_shape, 1);
    shape->model = model;
    shape->has_older_chip = !chips_have_padded_copy(model);
    shape->element_bytes.least = INT64_MAX;
    shape->bindings = kernel_calls(model, "SetGlobalBuffer");
    shape->offsets = g_ptr_array_new();
    shape->global_copies = g_ptr_array_new();
    shape->local_copies = g_ptr_array_new();
    shape->lengths = g_ptr_array_new();
    if (!core_count_find(&shape->cores, model) || !find_loop(shape))
        return NULL;
    shape->before.block_dim = shape->after.block_dim = shape->cores.launch->block_dim;

    g_autoptr(GPtrArray) calls = kernel_calls(model, NULL);
    bool fits = bind_counter(shape, &shape->before) && find_tile(shape, calls) &&
                find_split(shape) && bind_unknowns(shape, &shape->after) && clamp_fits(shape) &&
                (!shape->turns.step || stream_is_tile(shape, shape->turns.step)) &&
                kernel_fits(shape, calls) && buffers_fit(shape);
    return fits ? g_steal_pointer(&shape) : NULL;
}

void stream_shape_free(struct stream_shape *shape)
{
    g_ptr_array_unref(shape->offsets);
    g_ptr_array_unref(shape->bindings);
    g_ptr_array_unref(shape->global_copies);
    g_ptr_array_unref(shape->local_copies);
    g_ptr_array_unref(shape->lengths);
    g_free(shape);
}
