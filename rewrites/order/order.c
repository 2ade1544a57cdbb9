/* Follows one kind of access at a time along all paths. Its state is a set of bits: the pipes that
 * are sure to come after it, and the signals that were given after it. Where paths meet, what they
 * share is kept. */
#include "rewrites/order/reach.h"

#include "base/text.h"

enum {
    ALL_PIPES = (1 << PIPE_COUNT) - 1,
    OWN_ENQUE = 1 << PIPE_COUNT, /* of the queue that the access was to */
    OWN_FREE = OWN_ENQUE << 1,
    FIRST_FLAG_BIT = PIPE_COUNT + 2,
    FIRST_QUEUE_BIT = FIRST_FLAG_BIT + PIPE_COUNT * PIPE_COUNT,
    BIT_COUNT = 64,
    MANY = 5, /* signals that are under way; no wait makes them fewer */
};

static uint64_t pipe_bit(enum pipe pipe)
{
    return UINT64_C(1) << pipe;
}

uint64_t reach_flag_channel(enum pipe from, enum pipe to)
{
    return UINT64_C(1) << (FIRST_FLAG_BIT + from * PIPE_COUNT + to);
}

/* Queues of one name and direction share a channel. That loses nothing where they belong to
 * different kernels, and is safe anyway, since a pipe gives its signals in order. */
static uint64_t channel_of(const struct act *act, GArray **names)
{
    if (act->kind == ACT_SET || act->kind == ACT_WAIT)
        return reach_flag_channel(act->pipe, act->to);
    if (act->kind < ACT_ENQUE || act->kind > ACT_ALLOC || act->pipe == PIPE_COUNT)
        return 0;

    const char *name = internf("%s %d %d", act->memory->name, act->pipe, act->to);
    guint index = 0;

    strings_add_once(names, name);
    while (*AT(*names, const char *, index) != name)
        index++;
    return FIRST_QUEUE_BIT + index < BIT_COUNT ? UINT64_C(1) << (FIRST_QUEUE_BIT + index) : 0;
}

static void open_place(struct order *order, int index)
{
    struct place *place = &order->places[index];

    order->first_open = order->open_count ? MIN(order->first_open, place->rank) : place->rank;
    order->open_count += !place->is_open;
    place->is_open = true;
}

/* The earliest, so that branches meet before what follows them is walked. */
static int close_place(struct order *order)
{
    while (!order->places[order->sorted[order->first_open]].is_open)
        order->first_open++;
    order->open_count--;
    order->places[order->sorted[order->first_open]].is_open = false;
    return order->sorted[order->first_open];
}

static void count_signals(struct order *order, uint64_t channel)
{
    guint count = order->graph->acts->len;
    g_autofree int *most = g_new0(int, count); /* on arrival */

    for (int i = 0; i < (int)count; i++)
        if (order->places[i].channel == channel)
            open_place(order, i);
    while (order->open_count) {
        int index = close_place(order), after = most[index];
        const struct act *act = graph_act(order->graph, index);

        if (order->places[index].channel == channel && after < MANY)
            after = act->kind == ACT_SET || act->kind == ACT_ENQUE ? after + 1 : after - 1;
        for (size_t i = 0; i < G_N_ELEMENTS(act->next); i++) {
            if (act->next[i] == NO_ACT || most[act->next[i]] >= after)
                continue;
            most[act->next[i]] = after;
            order->places[act->next[i]].under_way |= channel;
            open_place(order, act->next[i]);
        }
    }
}

const struct act *reach_access_of(const struct order *order, const GArray *kind)
{
    return graph_act(order->graph, *AT(kind, int, 0));
}

static void add_to_kind(struct order *order, int index)
{
    const struct act *act = graph_act(order->graph, index);
    guint kind = order->kinds->len;

    while (kind-- > 0) {
        const struct act *like = reach_access_of(order, order->kinds->pdata[kind]);

        if (like->memory == act->memory && like->space == act->space && like->pipe == act->pipe &&
            like->is_write == act->is_write) {
            g_array_append_val(order->kinds->pdata[kind], index);
            return;
        }
    }
    g_ptr_array_add(order->kinds,
                    g_array_append_val(g_array_new(false, false, sizeof(int)), index));
}

struct order *order_new(const struct act_graph *graph)
{
    struct order *order = g_new(struct order, 1);
    g_autoptr(GArray) names = NULL;
    uint64_t counted = 0;

    *order = (struct order){
        .graph = graph,
        .places = g_new0(struct place, graph->acts->len),
        .kinds = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
        .replacements = g_ptr_array_new_with_free_func(g_free),
        .sorted = graph_sorted(graph),
        .reached = g_array_new(false, false, sizeof(int)),
    };
    for (int i = 0; i < (int)graph->acts->len; i++) {
        const struct act *act = graph_act(graph, i);

        order->places[order->sorted[i]].rank = i;
        order->places[i].channel = channel_of(act, &names);
        if (act->kind == ACT_SET || act->kind == ACT_ENQUE)
            counted |= order->places[i].channel;
        else if (act->kind == ACT_ACCESS)
            add_to_kind(order, i);
    }
    for (int bit = 0; bit < BIT_COUNT; bit++)
        if (counted >> bit & 1)
            count_signals(order, UINT64_C(1) << bit);
    return order;
}

void order_free(struct order *order)
{
    g_free(order->places);
    g_ptr_array_unref(order->kinds);
    g_ptr_array_unref(order->replacements);
    g_free(order->sorted);
    g_array_unref(order->reached);
    g_free(order);
}

/* Does a signal on that pipe come after the access? */
static bool follows(const struct act *access, uint64_t state, enum pipe pipe)
{
    return pipe != PIPE_COUNT && (pipe == access->pipe || state & pipe_bit(pipe));
}

/* Nothing is issued while the scalar unit waits. */
static uint64_t waiting(enum pipe pipe)
{
    return pipe == PIPE_SCALAR || pipe == PIPE_COUNT ? ALL_PIPES : pipe_bit(pipe);
}

static uint64_t after_syncs(const struct act *access, uint64_t state, const struct syncs *syncs)
{
    for (size_t i = 0; i < syncs->count; i++)
        if (follows(access, state, syncs->list[i].from))
            state |= waiting(syncs->list[i].to);
    return state;
}

uint64_t reach_state_after(const struct order *order, int index, const struct act *access,
                           uint64_t state)
{
    const struct act *act = graph_act(order->graph, index);
    const struct place *place = &order->places[index];
    bool is_own = act->memory && act->memory == access->memory;
    uint64_t signals = place->channel;

    switch (act->kind) {
    case ACT_BARRIER:
        if (place->replacement)
            return after_syncs(access, state, place->replacement);
        return act->pipe == PIPE_COUNT || act->pipe == access->pipe ? state | waiting(act->pipe)
                                                                    : state;
    case ACT_SET:
    case ACT_ENQUE:
        /* The next wait could be for an older signal. */
        signals = (signals & ~place->under_way) | (is_own ? OWN_ENQUE : 0);
        return follows(access, state, act->pipe) ? state | signals : state;
    case ACT_FREE:
        if (!order->singles || !g_ptr_array_find((GPtrArray *)order->singles, act->memory, NULL))
            signals = 0;
        return follows(access, state, act->pipe) ? state | signals | (is_own ? OWN_FREE : 0)
                                                 : state;
    case ACT_WAIT:
    case ACT_DEQUE:
    case ACT_ALLOC:
        signals |= !is_own ? 0 : act->kind == ACT_ALLOC ? OWN_FREE : OWN_ENQUE;
        return state & signals ? state | waiting(act->to) : state;
    default:
        return state;
    }
}

void reach_leave(struct order *order, int index, uint64_t state)
{
    const int *next = graph_act(order->graph, index)->next;

    for (size_t i = 0; i < 2 && next[i] != NO_ACT && (state & ALL_PIPES) != ALL_PIPES; i++) {
        struct place *place = &order->places[next[i]];

        if ((order->bounds && !order->bounds[next[i]]) ||
            (place->walk == order->walk && (place->state & state) == place->state))
            continue;
        if (place->walk != order->walk)
            g_array_append_val(order->reached, next[i]);
        place->state = place->walk == order->walk ? place->state & state : state;
        place->walk = order->walk;
        open_place(order, next[i]);
    }
}

void reach_start(struct order *order)
{
    order->walk++;
    g_array_set_size(order->reached, 0);
}

void reach_finish(struct order *order, const struct act *access)
{
    while (order->open_count) {
        int index = close_place(order);

        reach_leave(order, index,
                    reach_state_after(order, index, access, order->places[index].state));
    }
}

void reach_from_accesses(struct order *order, const GArray *kind)
{
    reach_start(order);
    EACH (const int, index, kind)
        reach_leave(order, *index, 0);
    reach_finish(order, reach_access_of(order, kind));
}

bool reach_is_unordered(const struct order *order, const struct act *access, int index)
{
    const struct act *act = graph_act(order->graph, index);

    return acts_conflict(access, act) && !(order->places[index].state & pipe_bit(act->pipe));
}
