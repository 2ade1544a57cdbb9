/* What the wait for a queue's one slot is needed for. */
#include "rewrites/order/reach.h"

/* Of known memory, and such that a card would not order them by itself. */
static bool are_rivals(const struct act *a, const struct act *b)
{
    return a->memory && b->memory && a->pipe != PIPE_SCALAR && b->pipe != PIPE_SCALAR &&
           a->pipe != b->pipe && acts_conflict(a, b);
}

static bool has_rival(const struct order *order, const struct act *access)
{
    for (guint i = 0; i < order->kinds->len; i++)
        if (are_rivals(access, reach_access_of(order, order->kinds->pdata[i])))
            return true;
    return false;
}

static int count_unordered(struct order *order, const GArray *kind, const GPtrArray *singles)
{
    const struct act *access = reach_access_of(order, kind);
    int count = 0;

    order->singles = singles;
    reach_from_accesses(order, kind);
    order->singles = NULL;
    EACH (const int, index, order->reached)
        count += are_rivals(access, graph_act(order->graph, *index)) &&
                 reach_is_unordered(order, access, *index);
    return count;
}

bool order_rests_on_slots(struct order *order, const GPtrArray *singles, const GPtrArray *doubled)
{
    g_autoptr(GPtrArray) rest = g_ptr_array_copy((GPtrArray *)singles, NULL, NULL);

    for (guint i = 0; i < doubled->len; i++)
        g_ptr_array_remove(rest, doubled->pdata[i]);
    for (guint i = 0; i < order->kinds->len; i++) {
        const GArray *kind = order->kinds->pdata[i];
        int after =
            has_rival(order, reach_access_of(order, kind)) ? count_unordered(order, kind, rest) : 0;

        if (after && after > count_unordered(order, kind, singles))
            return true;
    }
    return false;
}
