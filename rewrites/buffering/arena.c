#include "rewrites/buffering/arena.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/buffers.h"
#include "checkers/facts/syncs.h"
#include "checkers/facts/values.h"
#include "checkers/source/conditionals.h"
#include "rewrites/order/order.h"

/* Of the event ids, for a kernel that sets flags of its own. */
enum { SPARE_IDS = 2 };

static bool has_one_slot(const struct act *act)
{
    return act->kind == ACT_RESERVE && act->memory && act->memory->type.kind == TYPE_QUEUE &&
           constant_of(ub_buffer_of(act->at).slots) == 1;
}

/* A slot is taken, copied and handed over in a loop. A parameter that stays resident is taken once,
 * and scratch never meets GM. */
static bool is_streaming(const struct act_graph *graph, const struct symbol *queue)
{
    bool is_taken = false, is_handed_over = false, is_copied = false;

    EACH (const struct act, act, graph->acts) {
        if (act->memory != queue || !act->repeats)
            continue;
        is_taken |= act->kind == ACT_ALLOC;
        is_handed_over |= act->kind == ACT_ENQUE && act->pipe != PIPE_COUNT;
        is_copied |= act->kind == ACT_ACCESS && (act->pipe == PIPE_LOAD || act->pipe == PIPE_STORE);
    }
    return is_taken && is_handed_over && is_copied;
}

static bool fills_or_passes(const struct act *act, const struct act *taken)
{
    return act->memory == taken->memory && (act->kind != ACT_ACCESS || act->is_write);
}

static bool passes(const struct act *act, const struct act *taken)
{
    return act->memory == taken->memory && act->kind != ACT_ACCESS;
}

/* Is the slot read before it is written: as in "Add(y, y, x)", or ahead of every write? A read that
 * only some paths come to first does not count, since most such paths are never taken. */
static bool reads_old_contents(const GPtrArray *firsts, const struct act *taken)
{
    const struct act *earliest = NULL;

    for (guint i = 0; i < firsts->len; i++) {
        const struct act *act = firsts->pdata[i];

        if (act->kind != ACT_ACCESS || !(act->space & SPACE_UB) || act < taken ||
            (act->memory ? act->memory != taken->memory : !act->is_write))
            continue;
        earliest = earliest ? MIN(earliest, act) : act;
        for (const struct act *read = act - 1; act->memory && read->at == act->at; read--)
            if (act->is_write && read->memory == taken->memory && !read->is_write)
                return true;
    }
    return earliest && !earliest->is_write;
}

/* Is its one write under an "if" that the handing over is not? Then it is filled now and again. */
static bool is_filled_at_times(const GPtrArray *firsts, const struct act *taken)
{
    const struct syntax *write = NULL;
    bool may_pass_unwritten = false;

    for (guint i = 0; i < firsts->len; i++) {
        const struct act *act = firsts->pdata[i];

        may_pass_unwritten |= act->kind == ACT_ENQUE && act->memory == taken->memory;
        if (act->memory != taken->memory || !act->is_write)
            continue;
        if (write && write != act->at)
            return false;
        write = act->at;
    }
    const struct syntax *choice = syntax_enclosing(write, SYNTAX_IF);
    const struct syntax *loop = syntax_enclosing_loop(write); /* may fill it piece by piece */

    return may_pass_unwritten && choice && !choice->otherwise &&
           !syntax_contains(choice, taken->at) && (!loop || syntax_contains(loop, taken->at));
}

static bool takes_again(const struct act *act, const struct act *taken)
{
    return act->kind == ACT_ALLOC && act->memory == taken->memory;
}

/* Is the slot handed over with nothing written, or filled ahead of the loop and not read there? */
static bool is_prepared_once(const struct act_graph *graph, const struct act *taken)
{
    g_autoptr(GPtrArray) acts = graph_reach(graph, taken, taken->repeats ? passes : takes_again);
    bool is_written = false, is_read = false;

    for (guint i = 0; i < acts->len; i++) {
        const struct act *act = acts->pdata[i];

        if (act->kind == ACT_ACCESS && act->space & SPACE_UB &&
            (!act->memory || act->memory == taken->memory))
            *(act->is_write ? &is_written : &is_read) = true;
    }
    return taken->repeats ? !is_written : is_written && !is_read;
}

/* Might a turn count on what an earlier one left in the slot? */
static bool keeps_contents(const struct act_graph *graph, const struct symbol *queue)
{
    EACH (const struct act, act, graph->acts) {
        if (act->kind != ACT_ALLOC || act->memory != queue)
            continue;

        g_autoptr(GPtrArray) firsts = graph_reach(graph, act, fills_or_passes);

        if (reads_old_contents(firsts, act) || is_filled_at_times(firsts, act) ||
            is_prepared_once(graph, act))
            return true;
    }
    return false;
}

static bool is_new_pipe(const struct act *act, const struct act *start)
{
    (void)start;
    return act->kind == ACT_NEW_PIPE;
}

/* Two InitBuffer calls, the second of which may follow the first. */
struct pair {
    const struct syntax *first, *second;
};

static GArray *pairs_of(const struct act_graph *graph)
{
    GArray *pairs = NULL;

    EACH (const struct act, act, graph->acts) {
        g_autoptr(GPtrArray) later =
            act->kind == ACT_RESERVE ? graph_reach(graph, act, is_new_pipe) : NULL;

        for (guint i = 0; later && i < later->len; i++) {
            const struct act *other = later->pdata[i];

            if (other->kind == ACT_RESERVE)
                APPEND(&pairs, (&(struct pair){act->at, other->at}));
        }
    }
    return pairs;
}

static bool are_together(const GArray *pairs, const struct syntax *first,
                         const struct syntax *second)
{
    EACH (const struct pair, pair, pairs)
        if (pair->first == first && pair->second == second)
            return function_of(first) == function_of(second);
    return false;
}

static int compare_order(const void *a, const void *b)
{
    const struct syntax *const *left = a, *const *right = b;

    return ((*left)->order > (*right)->order) - ((*left)->order < (*right)->order);
}

static void add_once(GPtrArray *list, const void *item)
{
    if (!g_ptr_array_find(list, item, NULL))
        g_ptr_array_add(list, (void *)item);
}

/* False if there may be more of them than the source shows. */
static bool find_neighbours(struct arena *arena, const GArray *pairs)
{
    g_ptr_array_extend(arena->calls, arena->streams, NULL, NULL);
    EACH (const struct pair, pair, pairs) {
        if (g_ptr_array_find(arena->streams, pair->first, NULL))
            add_once(arena->calls, pair->second);
        if (g_ptr_array_find(arena->streams, pair->second, NULL))
            add_once(arena->calls, pair->first);
    }
    EACH (const struct pair, pair, pairs)
        if (pair->first == pair->second && g_ptr_array_find(arena->calls, pair->first, NULL))
            return false;
    for (guint i = 0; i < arena->calls->len; i++)
        if (!ub_buffer_of(arena->calls->pdata[i]).bytes ||
            source_guesses_in(function_of(arena->calls->pdata[i])))
            return false;
    g_ptr_array_sort(arena->calls, compare_order);
    return true;
}

/* The slots of the queues at one position, if all of `doubled` had two. */
static int64_t slots_at(const char *position, const GPtrArray *calls, const GPtrArray *doubled)
{
    g_autoptr(GHashTable) most = g_hash_table_new(NULL, NULL); /* by queue */
    int64_t total = 0;

    for (guint i = 0; i < calls->len; i++) {
        struct ub_buffer buffer = ub_buffer_of(calls->pdata[i]);
        int64_t slots = 2, before = GPOINTER_TO_INT(g_hash_table_lookup(most, buffer.symbol));

        if (!buffer.slots || !buffer.symbol ||
            g_strcmp0(buffer.symbol->type.position, position) != 0)
            continue;
        if (!g_ptr_array_find((GPtrArray *)doubled, buffer.call, NULL) &&
            !flow_upper_bound(buffer.slots, &slots))
            return INT64_MAX;
        slots = CLAMP(slots, before, EVENT_IDS + 1);
        total += slots - before;
        g_hash_table_insert(most, (void *)buffer.symbol, GINT_TO_POINTER((int)slots));
    }
    return total;
}

/* The first streams get the events that there are. Those that get them join `doubled`. */
static void share_events(struct arena *arena, GPtrArray *doubled)
{
    const struct syntax *first = arena->streams->pdata[0];
    int most =
        EVENT_IDS - (kernel_has_call(first->file->model, "SetFlag set_flag") ? SPARE_IDS : 0);

    for (guint i = 0; i < arena->streams->len;) {
        const struct syntax *call = arena->streams->pdata[i];

        g_ptr_array_add(doubled, (void *)call);
        if (slots_at(ub_buffer_of(call).symbol->type.position, arena->calls, doubled) <= most) {
            i++;
        } else {
            g_ptr_array_remove(doubled, (void *)call);
            g_ptr_array_remove_index(arena->streams, i);
        }
    }
}

static bool has_turned(const struct subject *subject, const struct arena *arena)
{
    for (size_t i = 0; i < subject->evidence_count; i++) {
        for (guint j = 0; j < arena->streams->len; j++) {
            const struct buffer_stats *stats =
                buffer_stats_of(&subject->evidence[i], arena->streams->pdata[j]);

            if (stats && stats->turns > 1)
                return true;
        }
    }
    return !subject->evidence_count;
}

static bool rests_on_slots(struct order *order, const GArray *waits, const GPtrArray *singles,
                           const GPtrArray *streams)
{
    g_autoptr(GPtrArray) queues = g_ptr_array_new();

    for (guint i = 0; i < streams->len; i++)
        g_ptr_array_add(queues, (void *)ub_buffer_of(streams->pdata[i]).symbol);
    return order_rests_on_slots(order, waits, singles, queues);
}

static void arena_clear(struct arena *arena)
{
    g_ptr_array_unref(arena->streams);
    g_ptr_array_unref(arena->calls);
}

static bool has_single_slots(const struct source_model *source)
{
    g_autoptr(GArray) buffers = ub_buffers(source);

    EACH (const struct ub_buffer, buffer, buffers)
        if (constant_of(buffer->slots) == 1)
            return true;
    return false;
}

GArray *arenas_of(const struct subject *subject)
{
    g_autoptr(ActGraph) graph =
        has_single_slots(subject->source) ? graph_of(subject->source) : NULL;
    g_autoptr(GPtrArray) singles = g_ptr_array_new();
    g_autoptr(GPtrArray) streams = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    EACH (const struct act, act, graph ? graph->acts : NULL) {
        if (!has_one_slot(act) || !g_hash_table_add(seen, (void *)act->at))
            continue;
        add_once(singles, act->memory);
        if (ub_buffer_of(act->at).symbol == act->memory && !ub_buffer_of(act->at).slots->in_macro &&
            is_streaming(graph, act->memory) && !keeps_contents(graph, act->memory) &&
            graph_covers(graph, act->at))
            g_ptr_array_add(streams, (void *)act->at);
    }
    if (!graph || !streams->len)
        return NULL;

    g_autoptr(GArray) pairs = pairs_of(graph);
    g_autoptr(Order) order = order_new(graph);
    g_autoptr(GPtrArray) doubled = g_ptr_array_new();
    g_autoptr(GArray) waits = order_slot_waits(order, singles);
    GArray *arenas = NULL;

    g_ptr_array_sort(streams, compare_order);
    for (guint i = 0; i < streams->len;) {
        struct arena arena = {g_ptr_array_new(), g_ptr_array_new()};

        do
            g_ptr_array_add(arena.streams, streams->pdata[i++]);
        while (i < streams->len && are_together(pairs, arena.streams->pdata[0], streams->pdata[i]));

        bool is_fit = has_turned(subject, &arena) && find_neighbours(&arena, pairs) &&
                      !rests_on_slots(order, waits, singles, arena.streams);

        if (is_fit)
            share_events(&arena, doubled);
        if (is_fit && arena.streams->len)
            APPEND(&arenas, &arena);
        else
            arena_clear(&arena);
    }
    return arenas;
}

void arenas_free(GArray *arenas)
{
    EACH (struct arena, arena, arenas)
        arena_clear(arena);
    g_clear_pointer(&arenas, g_array_unref);
}
