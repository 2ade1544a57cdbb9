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

/* One kind of access, while all the queues still have one slot. */
struct slot_wait {
    guint kind;
    int unordered;
    GPtrArray *freed; /* the queues that are freed while it may be under way */
};

static void slot_wait_clear(void *wait)
{
    g_ptr_array_unref(((struct slot_wait *)wait)->freed);
}

GArray *order_slot_waits(struct order *order, const GPtrArray *singles)
{
    GArray *waits = g_array_new(false, false, sizeof(struct slot_wait));

    g_array_set_clear_func(waits, slot_wait_clear);
    for (guint i = 0; i < order->kinds->len; i++) {
        const GArray *kind = order->kinds->pdata[i];

        if (!has_rival(order, reach_access_of(order, kind)))
            continue;

        struct slot_wait wait = {i, count_unordered(order, kind, singles), g_ptr_array_new()};

        EACH (const int, index, order->reached) {
            const struct act *act = graph_act(order->graph, *index);

            if (act->kind == ACT_FREE && !g_ptr_array_find(wait.freed, act->memory, NULL))
                g_ptr_array_add(wait.freed, (void *)act->memory);
        }
        g_array_append_val(waits, wait);
    }
    return waits;
}

bool order_rests_on_slots(struct order *order, const GArray *waits, const GPtrArray *singles,
                          const GPtrArray *doubled)
{
    g_autoptr(GPtrArray) rest = g_ptr_array_copy((GPtrArray *)singles, NULL, NULL);

    for (guint i = 0; i < doubled->len; i++)
        g_ptr_array_remove(rest, doubled->pdata[i]);
    EACH (const struct slot_wait, wait, waits) {
        bool may_differ = false;

        for (guint i = 0; i < doubled->len; i++)
            may_differ |= g_ptr_array_find(wait->freed, doubled->pdata[i], NULL);
        if (may_differ &&
            count_unordered(order, order->kinds->pdata[wait->kind], rest) > wait->unordered)
            return true;
    }
    return false;
}
