#include "checkers/facts/moves.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/values.h"

/* The queue that a local variable got its tensor from by `taker`, if nothing but `move` and that
 * queue's own calls use the variable; else NULL. */
static const struct symbol *sole_queue(const struct syntax *tensor, const struct syntax *move,
                                       const char *taker)
{
    const struct symbol *variable = tensor->kind == SYNTAX_NAME ? tensor->symbol : NULL;
    const struct syntax *origin = flow_origin(tensor);

    if (!variable || variable->kind != SYMBOL_LOCAL || !is_api_call(origin, taker))
        return NULL;
    for (size_t i = 0; i < variable->uses.count; i++) {
        const struct syntax *next = variable->uses.items[i];
        /* One variable often serves before the queue and after it. */
        bool is_gm_copy =
            is_api_call(next->parent, "DataCopy DataCopyPad") &&
            (syntax_type(syntax_argument(next->parent, 0)).kind == TYPE_GLOBAL_TENSOR ||
             syntax_type(syntax_argument(next->parent, 1)).kind == TYPE_GLOBAL_TENSOR);

        if (next->parent != move && !is_gm_copy && !is_assigned_to(next) &&
            !is_api_call(next->parent, "EnQue FreeTensor"))
            return NULL;
    }
    return syntax_base_symbol(origin->receiver);
}

/* Are the queue's tensors copied from GM, or to it, whole and with no other use? */
static bool is_only_copied(const struct symbol *queue, const struct syntax *move,
                           const GArray *copies, bool is_load)
{
    bool is_copied = false;

    EACH (const struct gm_copy, copy, copies) {
        if (copy->is_load != is_load || tensor_buffer(copy->local) != queue)
            continue;
        /* A tile that is put together from several copies may need its own buffer. */
        if (!sole_queue(copy->local, move, is_load ? "AllocTensor" : "DeQue"))
            return false;
        is_copied = true;
    }
    return is_copied;
}

static bool keeps_values(const struct syntax *call)
{
    const struct syntax *third = syntax_uncast(syntax_argument(call, 2));

    if (is_api_call(call, "DataCopy"))
        return call->arguments.count == 3 && syntax_type(third).kind != TYPE_OTHER &&
               third->kind != SYNTAX_LIST;
    if (call->arguments.count != 4 || !syntax_is(third, SYNTAX_LITERAL, NULL))
        return false;
    return name_is_in(third->name, is_api_call(call, "Adds") ? "0 0.0 0.0f 0.f" : "1 1.0 1.0f 1.f");
}

GArray *pure_moves(const struct subject *subject)
{
    g_autoptr(GPtrArray) calls = kernel_calls(subject->source, "DataCopy Adds Muls");
    g_autoptr(GArray) copies = gm_copies(subject);
    GArray *moves = NULL;

    for (guint i = 0; i < calls->len; i++) {
        const struct syntax *call = calls->pdata[i];

        if (!keeps_values(call))
            continue;

        struct pure_move move = {call, sole_queue(syntax_argument(call, 1), call, "DeQue"),
                                 sole_queue(syntax_argument(call, 0), call, "AllocTensor")};

        if (move.to && move.from && move.to != move.from &&
            is_only_copied(move.from, call, copies, true) &&
            is_only_copied(move.to, call, copies, false))
            APPEND(&moves, &move);
    }
    return moves;
}
