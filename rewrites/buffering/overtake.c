#include "rewrites/buffering/overtake.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/syncs.h"

/* Each slot that stands in its queue holds an event id, and other queues need some too. */
enum { MOST_SLOTS_AHEAD = EVENT_IDS - 2 };

int64_t most_slots(const struct act_graph *graph, const struct symbol *queue)
{
    int64_t most = 0;

    EACH (const struct act, act, graph->acts) {
        int64_t slots = 0;

        if (act->kind != ACT_RESERVE || act->memory != queue)
            continue;
        if (!flow_upper_bound(ub_buffer_of(act->at).slots, &slots))
            return 0;
        most = MAX(most, slots);
    }
    return most;
}

static bool is_input_queue(const struct symbol *memory)
{
    enum pipe producer = PIPE_COUNT, consumer = PIPE_COUNT;

    return memory && queue_pipes(memory, &producer, &consumer) && producer == PIPE_LOAD &&
           consumer == PIPE_VECTOR;
}

static bool reads_gm(const struct act *act)
{
    return act->kind == ACT_ACCESS && act->space == SPACE_GM && act->memory && !act->is_write;
}

static bool fills_slot(const struct act *act)
{
    return (act->kind == ACT_ALLOC || act->kind == ACT_ENQUE ||
            (act->kind == ACT_ACCESS && act->pipe == PIPE_LOAD)) &&
           is_input_queue(act->memory);
}

/* On every way to it. `queues` gets those that it fills. */
static bool only_fills(const struct act_graph *graph, const struct syntax *statement,
                       GPtrArray *queues)
{
    EACH (const struct span, span, graph->spans) {
        for (int i = span->first; span->node == statement && i < span->end; i++) {
            const struct act *act = graph_act(graph, i);

            if (act->kind == ACT_JOIN || reads_gm(act))
                continue;
            if (!fills_slot(act))
                return false;
            if (!g_ptr_array_find(queues, act->memory, NULL))
                g_ptr_array_add(queues, (void *)act->memory);
        }
    }
    return true;
}

GPtrArray *loading_statements(const struct act_graph *graph, const struct syntax *loop)
{
    GPtrArray *loads = g_ptr_array_new();

    for (size_t i = 0; loop->body->kind == SYNTAX_BLOCK && i < loop->body->children.count; i++) {
        const struct syntax *statement = loop->body->children.items[i];
        g_autoptr(GPtrArray) queues = g_ptr_array_new();
        bool is_load = only_fills(graph, statement, queues) && queues->len;

        for (guint j = 0; is_load && j < queues->len; j++)
            is_load = most_slots(graph, queues->pdata[j]) > 1;
        if (is_load)
            g_ptr_array_add(loads, (void *)statement);
    }
    return loads;
}

static bool stops_scalar_unit(const struct act *act)
{
    if (act->kind == ACT_ACCESS)
        return (act->pipe == PIPE_SCALAR && act->space == SPACE_UB && !act->is_write) ||
               is_api_call(act->at, "ReduceMax ReduceMin ReduceSum");
    return act->kind == ACT_WAIT ? act->to == PIPE_SCALAR
                                 : act->kind == ACT_BARRIER && act->pipe == PIPE_COUNT;
}

bool turn_holds_back(const struct act_graph *graph, const struct syntax *loop)
{
    EACH (const struct span, span, graph->spans)
        for (int i = span->first; span->node == loop && i < span->end; i++)
            if (stops_scalar_unit(graph_act(graph, i)))
                return true;
    return false;
}

/* The acts (const struct act *) of one way to the loop. */
struct turn_acts {
    GPtrArray *early, *rest;
};

static struct turn_acts split_acts(const struct loader *loader, const struct act_graph *graph,
                                   const struct span *whole)
{
    struct turn_acts acts = {g_ptr_array_new(), g_ptr_array_new()};
    g_autofree bool *is_early = g_new0(bool, whole->end - whole->first);

    EACH (const struct span, span, graph->spans)
        if (whole->first <= span->first && span->end <= whole->end &&
            g_ptr_array_find(loader->statements, span->node, NULL))
            for (int i = span->first; i < span->end; i++)
                is_early[i - whole->first] = true;
    for (int i = whole->first; i < whole->end; i++)
        if (graph_act(graph, i)->kind != ACT_JOIN)
            g_ptr_array_add(is_early[i - whole->first] ? acts.early : acts.rest,
                            (void *)graph_act(graph, i));
    return acts;
}

static int count_of(const GPtrArray *acts, enum act_kind kind, const struct symbol *memory)
{
    int count = 0;

    for (guint i = 0; i < acts->len; i++) {
        const struct act *act = acts->pdata[i];

        count += act->kind == kind && act->memory == memory;
    }
    return count;
}

static bool takes_slot(const struct act *act, const struct act *freed)
{
    return (act->kind == ACT_ALLOC || act->kind == ACT_DEQUE) && act->memory == freed->memory;
}

/* The next load into the slot will no longer be a turn away. */
static bool is_used_after(const struct act_graph *graph, const struct act *freed)
{
    g_autoptr(GPtrArray) later = graph_reach(graph, freed, takes_slot);

    return count_of(later, ACT_ACCESS, freed->memory) > 0;
}

/* The slot that the turn's own load needs would not be free when the turn begins. */
static bool comes_before_taking(const struct act *freed, const GPtrArray *early)
{
    for (guint i = 0; i < early->len; i++) {
        const struct act *act = early->pdata[i];

        if (act->kind == ACT_ALLOC && act->memory == freed->memory && freed < act)
            return true;
    }
    return false;
}

/* For an act of the rest of the turn. */
static bool may_be_overtaken(const struct act_graph *graph, const struct act *act,
                             struct turn_acts acts)
{
    bool is_filled_early = count_of(acts.early, ACT_ALLOC, act->memory) > 0;

    switch (act->kind) {
    case ACT_ACCESS:
        for (guint i = 0; i < acts.early->len; i++)
            if (reads_gm(acts.early->pdata[i]) && acts_conflict(acts.early->pdata[i], act))
                return false;
        if (!(act->space & SPACE_UB) || act->pipe == PIPE_VECTOR || act->pipe == PIPE_SCALAR)
            return true;
        /* A queue orders only the vector unit with its loads. And a load outside a queue may count
         * on the waits of those that move. */
        return act->memory && !is_filled_early &&
               (act->pipe == PIPE_STORE ||
                (is_input_queue(act->memory) && count_of(acts.rest, ACT_ALLOC, act->memory) &&
                 count_of(acts.rest, ACT_ENQUE, act->memory)));
    case ACT_BARRIER:
        return !is_api_call(act->at, "SyncAll");
    case ACT_SET: /* its id may be that of a slot which now stands in its queue */
        return act->pipe != PIPE_LOAD || act->to != PIPE_VECTOR;
    case ACT_ALLOC:
    case ACT_ENQUE:
        return !is_filled_early;
    case ACT_FREE:
        return !is_filled_early ||
               !(comes_before_taking(act, acts.early) || is_used_after(graph, act));
    default:
        return act->kind != ACT_RESERVE && act->kind != ACT_NEW_PIPE;
    }
}

static bool may_run_early(const struct act *act, struct turn_acts acts)
{
    return reads_gm(act) || (fills_slot(act) && count_of(acts.early, ACT_ALLOC, act->memory) == 1 &&
                             count_of(acts.early, ACT_ENQUE, act->memory) == 1);
}

static bool drains_pipes(const struct act *act, const struct act *start)
{
    (void)start;
    return act->kind == ACT_BARRIER && act->pipe == PIPE_COUNT;
}

/* Could the loads count on a wait in the loop for their order with an access ahead of it? */
static bool may_be_under_way(const struct act_graph *graph, const struct act *access,
                             const struct span *loop, const GPtrArray *early)
{
    bool is_rival = false;

    if (access->space == SPACE_UB && access->pipe != PIPE_STORE)
        return false;
    for (guint i = 0; i < early->len; i++)
        is_rival |= acts_conflict(access, early->pdata[i]);

    g_autoptr(GPtrArray) later = is_rival ? graph_reach(graph, access, drains_pipes) : NULL;

    for (int i = loop->first; later && i < loop->end; i++)
        if (g_ptr_array_find(later, graph_act(graph, i), NULL))
            return true;
    return false;
}

bool loader_may_overtake(const struct loader *loader, const struct act_graph *graph)
{
    int64_t slots = 0;

    for (guint i = 0; i < loader->takings->len; i++)
        slots +=
            most_slots(graph, ((const struct syntax *)loader->takings->pdata[i])->receiver->symbol);

    bool may = slots <= MOST_SLOTS_AHEAD;

    EACH (const struct span, span, graph->spans) {
        if (span->node != loader->loop)
            continue;

        struct turn_acts acts = split_acts(loader, graph, span);

        for (guint i = 0; may && i < acts.early->len; i++)
            may = may_run_early(acts.early->pdata[i], acts);
        for (guint i = 0; may && i < acts.rest->len; i++)
            may = may_be_overtaken(graph, acts.rest->pdata[i], acts);
        EACH (const struct act, act, graph->acts)
            may = may && !may_be_under_way(graph, act, span, acts.early);
        g_ptr_array_unref(acts.early);
        g_ptr_array_unref(acts.rest);
    }
    return may;
}
