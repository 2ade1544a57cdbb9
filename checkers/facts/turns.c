#include "checkers/facts/turns.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/elements.h"
#include "checkers/facts/values.h"

enum { MAX_CALL_DEPTH = 8 };

struct loop_turn turn_of(const struct syntax *loop)
{
    struct loop_turn turn = {loop, syntax_calls(loop, NULL, true), g_ptr_array_new()};

    g_ptr_array_add(turn.roots, (void *)loop);
    for (guint i = 0; i < turn.calls->len; i++) {
        const struct symbol *function = ((const struct syntax *)turn.calls->pdata[i])->symbol;

        if (function && !g_ptr_array_find(turn.roots, function->declaration, NULL))
            g_ptr_array_add(turn.roots, (void *)function->declaration);
    }
    return turn;
}

void turn_clear(struct loop_turn *turn)
{
    g_clear_pointer(&turn->calls, g_ptr_array_unref);
    g_clear_pointer(&turn->roots, g_ptr_array_unref);
}

bool turn_contains(const struct loop_turn *turn, const struct syntax *node)
{
    return syntax_contains(turn->loop, node) ||
           g_ptr_array_find(turn->roots, function_of(node), NULL);
}

const struct syntax *turn_call(const struct loop_turn *turn, const char *names)
{
    for (guint i = 0; i < turn->calls->len; i++)
        if (is_api_call(turn->calls->pdata[i], names))
            return turn->calls->pdata[i];
    return NULL;
}

bool turn_has_hidden_call(const struct loop_turn *turn)
{
    struct syntax_list functions = source_nodes(turn->loop->file->model, SYNTAX_FUNCTION);

    for (guint i = 0; i < turn->calls->len; i++) {
        const struct syntax *call = turn->calls->pdata[i];
        enum type_kind receiver = syntax_type(call->receiver).kind;

        if (call->symbol && !call->symbol->declaration->body)
            return true;
        if (call->symbol || !call->receiver ||
            (receiver >= TYPE_GLOBAL_TENSOR && receiver <= TYPE_PIPE))
            continue;
        for (size_t j = 0; j < functions.count; j++)
            if (g_strcmp0(functions.items[j]->name, call->name) == 0)
                return true;
    }
    return false;
}

/* A test that comes out the same in every turn picks a path for the whole loop. */
static bool is_skipped_at_times(const struct loop_turn *turn, const struct syntax *node)
{
    for (; node->parent && node != turn->loop; node = node->parent) {
        const struct syntax *parent = node->parent;

        if (parent != turn->loop && syntax_is_loop(parent))
            return true;
        if (parent->condition && parent != turn->loop && turn_changes(turn, parent->condition))
            return true;
    }
    return false;
}

bool turn_always_runs(const struct loop_turn *turn, const struct syntax *node)
{
    for (int depth = 0; node && depth < MAX_CALL_DEPTH; depth++) {
        const struct syntax *function = function_of(node);

        if (!function || is_skipped_at_times(turn, node))
            return false;
        if (syntax_contains(turn->loop, node))
            return true;
        node = NULL;
        for (guint i = 0; !node && i < turn->calls->len; i++)
            if (((const struct syntax *)turn->calls->pdata[i])->symbol == function->symbol)
                node = turn->calls->pdata[i];
    }
    return false;
}

bool turn_points_anew(const struct loop_turn *turn, const struct symbol *tensor)
{
    for (guint i = 0; i < turn->calls->len; i++) {
        const struct syntax *call = turn->calls->pdata[i];

        if (is_api_call(call, "SetGlobalBuffer SetAddr") &&
            syntax_base_symbol(call->receiver) == tensor)
            return true;
    }
    return false;
}

static bool is_same_value(const struct syntax *a, const struct syntax *b)
{
    if (is_api_call(a, "AllocTensor DeQue") && is_api_call(b, "AllocTensor DeQue"))
        return syntax_equal(a->receiver, b->receiver);
    return syntax_equal(a, b);
}

/* With a single value it changes only as that does, which the slice shows. */
static bool is_redefined(const struct loop_turn *turn, const struct symbol *symbol)
{
    bool is_tensor =
        symbol->type.kind == TYPE_LOCAL_TENSOR || symbol->type.kind == TYPE_GLOBAL_TENSOR;
    const struct syntax *first = NULL;
    bool is_set_inside = false, has_several = false;

    EACH (const struct definition, definition, symbol->definitions) {
        bool is_inside = turn_contains(turn, definition->at);

        if (definition->kind == DEFINITION_UPDATE || definition->kind == DEFINITION_OPAQUE) {
            if (is_inside && !is_tensor)
                return true;
        } else if (is_inside || definition->kind != DEFINITION_ARGUMENT) {
            first = first ? first : definition->value;
            has_several = has_several || !is_same_value(first, definition->value);
            is_set_inside = is_set_inside || is_inside;
        }
    }
    return (is_set_inside && has_several) || (is_tensor && turn_points_anew(turn, symbol));
}

/* A variable that does not outlive a turn, or a global tensor, whose bindings are in the slice. */
static bool starts_anew(const struct loop_turn *turn, const struct symbol *symbol)
{
    return symbol->type.kind == TYPE_GLOBAL_TENSOR ||
           (turn_contains(turn, symbol->declaration) &&
            !syntax_contains(turn->loop->init, symbol->declaration));
}

/* What is read from GM through a plain pointer, such as an address in a list of tensors, is taken
 * to change only as the pointer does. */
static bool reads_data(const struct syntax *node, bool counts_pointers)
{
    struct element_access access;

    return is_api_call(node, "GetValue") ||
           (element_access_of(node, &access) &&
            (counts_pointers || !access.is_global ||
             syntax_type(access.tensor).kind == TYPE_GLOBAL_TENSOR));
}

static bool slice_changes(const struct loop_turn *turn, const GPtrArray *slice, bool is_any_change)
{
    for (guint i = 0; i < slice->len; i++) {
        const struct syntax *node = slice->pdata[i];
        const struct symbol *variable = node->kind == SYNTAX_CALL ? NULL : node->symbol;

        if (!turn_contains(turn, node))
            continue;
        if (node->kind == SYNTAX_UNKNOWN || reads_data(node, is_any_change))
            return true;
        if (variable && (is_any_change || !starts_anew(turn, variable)) &&
            is_redefined(turn, variable))
            return true;
    }
    return false;
}

bool turn_changes(const struct loop_turn *turn, const struct syntax *expression)
{
    g_autoptr(GPtrArray) slice = flow_slice(expression);

    return slice_changes(turn, slice, true);
}

bool turn_moves_on(const struct loop_turn *turn, const GPtrArray *slice)
{
    return slice_changes(turn, slice, false);
}
