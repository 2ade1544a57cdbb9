/* What a full barrier is needed for. */
#include "rewrites/order/reach.h"

#include <string.h>

struct arrival {
    int act;
    uint64_t state;
};

static void set_replacement(struct order *order, const struct syntax *barrier,
                            const struct syncs *syncs)
{
    for (int i = 0; i < (int)order->graph->acts->len; i++)
        if (graph_act(order->graph, i)->at == barrier)
            order->places[i].replacement = syncs;
}

/* The accesses of one kind that come to a barrier. */
struct crossing {
    const struct act *access;
    GArray *arrivals;
    size_t needs; /* how many of the first syncs are known to order them; else SIZE_MAX */
};

static GArray *crossings_of(struct order *order, const struct syntax *barrier)
{
    g_autofree bool *leading = graph_leading_to(order->graph, order->sorted, barrier);
    GArray *crossings = NULL;

    order->bounds = leading;
    for (guint i = 0; i < order->kinds->len; i++) {
        struct crossing crossing = {reach_access_of(order, order->kinds->pdata[i]), NULL, SIZE_MAX};

        reach_from_accesses(order, order->kinds->pdata[i]);
        EACH (const int, index, order->reached)
            if (graph_act(order->graph, *index)->at == barrier)
                APPEND(&crossing.arrivals,
                       (&(struct arrival){*index, order->places[*index].state}));
        if (crossing.arrivals)
            APPEND(&crossings, &crossing);
    }
    order->bounds = NULL;
    return crossings;
}

/* A wait of the scalar unit may make others needless, and a barrier on one pipe never does. */
static int urgency(struct sync sync)
{
    int rank = sync.to == PIPE_SCALAR ? 3 : sync.from != sync.to ? 2 : 1;

    return (rank * PIPE_COUNT + (int)sync.from) * PIPE_COUNT + (int)sync.to;
}

/* False if the barrier's replacement leaves nothing unordered. Its first `kept` syncs are as they
 * were in earlier calls. */
static bool find_missing(struct order *order, GArray *crossings, size_t kept, struct sync *missing)
{
    bool is_found = false;

    EACH (struct crossing, crossing, crossings) {
        bool is_ordered = true;

        if (crossing->needs <= kept)
            continue;
        reach_start(order);
        EACH (const struct arrival, arrival, crossing->arrivals)
            reach_leave(order, arrival->act,
                        reach_state_after(order, arrival->act, crossing->access, arrival->state));
        reach_finish(order, crossing->access);
        EACH (const int, index, order->reached) {
            struct sync sync = {crossing->access->pipe, graph_act(order->graph, *index)->pipe};

            if (!reach_is_unordered(order, crossing->access, *index))
                continue;
            if (!is_found || urgency(sync) > urgency(*missing))
                *missing = sync;
            is_found = true;
            is_ordered = false;
        }
        if (is_ordered && crossing->needs == SIZE_MAX)
            crossing->needs = kept;
    }
    return is_found;
}

struct syncs order_needs(struct order *order, const struct syntax *barrier)
{
    g_autoptr(GArray) crossings = crossings_of(order, barrier);
    struct syncs syncs = {0};
    struct sync missing;

    set_replacement(order, barrier, &syncs);
    while (find_missing(order, crossings, syncs.count, &missing))
        syncs.list[syncs.count++] = missing;
    for (size_t i = syncs.count; i-- > 0;) {
        struct syncs all = syncs;

        memmove(&syncs.list[i], &syncs.list[i + 1], (--syncs.count - i) * sizeof *syncs.list);
        if (find_missing(order, crossings, i, &missing))
            syncs = all;
    }
    set_replacement(order, barrier, NULL);
    EACH (struct crossing, crossing, crossings)
        g_array_unref(crossing->arrivals);
    return syncs;
}

void order_replace(struct order *order, const struct syntax *barrier, const struct syncs *syncs)
{
    struct syncs *copy = g_memdup2(syncs, sizeof *syncs);

    g_ptr_array_add(order->replacements, copy);
    set_replacement(order, barrier, copy);
}

bool order_has_flag_set(const struct order *order, const struct syntax *barrier, struct sync sync)
{
    for (int i = 0; i < (int)order->graph->acts->len; i++)
        if (graph_act(order->graph, i)->at == barrier &&
            order->places[i].under_way & reach_flag_channel(sync.from, sync.to))
            return true;
    return false;
}
