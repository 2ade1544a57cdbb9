#include "checkers/facts/invariants.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/branches.h"
#include "checkers/facts/elements.h"
#include "checkers/facts/values.h"
#include "checkers/facts/vector_calls.h"
#include "checkers/facts/workload.h"

/* The whole tensor expression that a name starts: "x[8].ReinterpretCast<T>()" for "x". */
static const struct syntax *whole_view(const struct syntax *node)
{
    for (;;) {
        const struct syntax *parent = node->parent;

        if (parent->kind == SYNTAX_INDEX && parent->left == node)
            node = parent;
        else if (parent->kind == SYNTAX_MEMBER &&
                 is_api_call(parent->parent, "Get GetWithOffset ReinterpretCast AllocTensor DeQue"))
            node = parent->parent;
        else
            return node;
    }
}

static bool only_reads(const struct syntax *view, const struct symbol *buffer)
{
    const struct syntax *user = view->parent;
    const struct symbol *parameter = symbol_for_argument(view);
    struct vector_call vector;

    if (user->kind == SYNTAX_MEMBER)
        return is_api_call(user->parent, "GetValue GetSize EnQue FreeTensor");
    if (target_of(view) || is_assigned_to(view) || is_api_call(user, "EnQue FreeTensor"))
        return true;
    /* A parameter's uses are looked at in their turn, if they can be told to be the buffer's. */
    if (parameter)
        return parameter->uses.count && tensor_buffer(parameter->uses.items[0]) == buffer;
    if (view == syntax_argument(user, 0))
        return false;
    /* Reductions and the library's routines may use their other tensors as scratch. */
    return is_api_call(user, "DataCopy DataCopyPad Copy Brcb Gather Select Compare") ||
           (vector_call_of(user, &vector) && !name_has(user->name, "Reduce") &&
            (view == syntax_argument(user, 1) ||
             is_api_call(user, "Add Sub Mul Div Max Min MulAddDst")));
}

GPtrArray *turn_readers(const struct loop_turn *turn, const struct symbol *buffer,
                        const struct syntax *writer)
{
    g_autoptr(GPtrArray) readers = g_ptr_array_new();

    for (guint i = 0; i < turn->roots->len; i++) {
        if (has_other_branch(turn->roots->pdata[i]))
            return NULL;
        EACH_NODE (node, turn->roots->pdata[i]) {
            if (node->kind != SYNTAX_NAME || !node->symbol || tensor_buffer(node) != buffer)
                continue;

            const struct syntax *view = whole_view(node);

            if (view->parent == writer)
                continue;
            if (!only_reads(view, buffer))
                return NULL;
            if (view->parent->kind == SYNTAX_CALL && !view->parent->symbol &&
                !is_api_call(view->parent, "EnQue FreeTensor"))
                g_ptr_array_add(readers, (void *)view);
        }
    }
    return g_steal_pointer(&readers);
}

/* A constant that the call's scalar form could take needs no tensor at all, which is rule 3.7. */
static bool needs_tensor(const GPtrArray *readers)
{
    for (guint i = 0; i < readers->len; i++) {
        const struct syntax *view = readers->pdata[i];

        if (!is_api_call(view->parent, "Add Mul Max Min") &&
            !(is_api_call(view->parent, "Sub Div") && view == syntax_argument(view->parent, 2)))
            return true;
    }
    return false;
}

static bool may_change_gm(const struct loop_turn *turn, const struct syntax *global)
{
    const struct symbol *tensor = syntax_base_symbol(global);

    for (guint i = 0; tensor && i < turn->calls->len; i++) {
        const struct syntax *call = turn->calls->pdata[i];

        if (syntax_base_symbol(call->receiver ? call->receiver : syntax_argument(call, 0)) ==
            tensor)
            return true;
    }
    return !tensor || turn_call(turn, CORE_WAITS " IterateAll GetTensorC DataCacheCleanAndInvalid");
}

bool repeats_idly(const struct syntax *loop, const struct syntax *inner, const struct syntax *call,
                  bool is_load)
{
    const struct symbol *buffer = tensor_buffer(syntax_argument(call, 0));

    if (!loop || !buffer || (!is_load && buffer->type.kind == TYPE_QUEUE) ||
        buffer->kind == SYMBOL_PARAMETER || !loop_may_repeat(loop))
        return false;

    g_auto(LoopTurn) turn = turn_of(loop);

    /* A fill's count may differ, as in a tail: one fill of the whole tile serves all. */
    size_t fixed = !is_load && call->arguments.count == 3 ? 2 : call->arguments.count;

    for (size_t i = 0; i < fixed; i++)
        if (turn_changes(&turn, call->arguments.items[i]))
            return false;
    if (!turn_always_runs(&turn, inner) || turn_has_hidden_call(&turn) || has_element_loop(loop) ||
        (is_load && may_change_gm(&turn, syntax_argument(call, 1))))
        return false;

    g_autoptr(GPtrArray) readers = turn_readers(&turn, buffer, call);

    return readers && (is_load || needs_tensor(readers));
}
