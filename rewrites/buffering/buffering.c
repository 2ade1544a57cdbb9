/* Finds the queues that data streams through with a single slot, and gives them two. */
#include "rewrites/buffering/buffering.h"

#include "rewrites/buffering/pipe_times.h"
#include "rewrites/buffering/room.h"
#include "rewrites/support/offer.h"
#include "rewrites/support/style.h"

#include <inttypes.h>

/* A2 has eight events for each pair of pipes, and every slot of a queue takes one. */
enum { MAX_SLOTS_PER_POSITION = 8 };
enum { MAX_HELPER_DEPTH = 3 };

struct doubling {
    const struct subject *subject;
    const struct evidence *slowest; /* NULL in a static review */
    GPtrArray *streams;             /* InitBuffer calls */
    struct room room;
};

static void doubling_free(void *data)
{
    struct doubling *doubling = data;
    g_ptr_array_unref(doubling->streams);
    g_free(doubling);
}

static bool pipes_take_turns(const struct evidence *evidence, const struct subject *subject)
{
    bool repeats = false;
    EACH (const struct buffer_stats, buffer, evidence->buffers)
        repeats |=
            buffer->slots == 1 && buffer->turns > 1 && (buffer->copied_in || buffer->copied_out);
    return repeats && !(evidence->core_us < 1.1 * busiest_pipe_us(subject->chip, evidence));
}

/* A slot is taken and handed over in a loop. A parameter that stays resident is taken
 * once, and scratch is never handed over. */
static bool is_streaming(const struct symbol *queue, int hops)
{
    bool is_taken = false;
    bool is_handed_over = false;
    for (size_t i = 0; i < queue->uses.count; i++) {
        const struct syntax *use = queue->uses.items[i];
        const struct syntax *call = syntax_enclosing(use, SYNTAX_CALL);
        const struct symbol *parameter = symbol_for_argument(use);
        if (!syntax_repeating_loop(use))
            continue;
        if (parameter && hops > 0 && is_streaming(parameter, hops - 1))
            return true;
        is_taken |= syntax_is(call, SYNTAX_CALL, "AllocTensor") && call->receiver == use;
        is_handed_over |= syntax_is(call, SYNTAX_CALL, "EnQue") && call->receiver == use;
    }
    return is_taken && is_handed_over;
}

static bool is_single_stream(const struct syntax *call)
{
    static const char positions[] = "VECIN VECOUT GM";
    const struct symbol *queue = ub_buffer_of(call).symbol;
    int64_t slots = 0;
    return flow_constant(ub_buffer_of(call).slots, &slots) && slots == 1 && queue &&
           queue->type.kind == TYPE_QUEUE && name_is_in(queue->type.position, positions) &&
           is_streaming(queue, MAX_HELPER_DEPTH);
}

static bool has_events_for(const struct syntax *stream, const GPtrArray *buffers)
{
    const struct symbol *queue = ub_buffer_of(stream).symbol;
    int64_t total = 0;
    for (guint i = 0; i < buffers->len; i++) {
        const struct syntax *call = buffers->pdata[i];
        const struct symbol *other = ub_buffer_of(call).symbol;
        int64_t slots = 0;
        if (other && other->owner == queue->owner &&
            g_strcmp0(other->type.position, queue->type.position) == 0 &&
            flow_upper_bound(ub_buffer_of(call).slots, &slots))
            total += slots + is_single_stream(call);
    }
    return total <= MAX_SLOTS_PER_POSITION;
}

static GPtrArray *find_streams(const struct source_model *model)
{
    g_autoptr(GPtrArray) buffers = kernel_calls(model, "InitBuffer");
    GPtrArray *streams = g_ptr_array_new();
    for (guint i = 0; i < buffers->len; i++) {
        if (is_single_stream(buffers->pdata[i]) && has_events_for(buffers->pdata[i], buffers))
            g_ptr_array_add(streams, buffers->pdata[i]);
    }
    return streams;
}

/* The constant that all the streams take their slots from, if changing it changes nothing else but
 * the depth of queues and the host's budget. One that also divides a tile must stay. */
static const struct symbol *own_constant(const struct doubling *doubling)
{
    const struct symbol *constant =
        syntax_uncast(ub_buffer_of(doubling->streams->pdata[0]).slots)->symbol;
    if (!constant || LENGTH(constant->definitions) != 1)
        return NULL;
    guint streams = 0;
    for (size_t i = 0; i < constant->uses.count; i++) {
        const struct syntax *use = constant->uses.items[i];
        const struct syntax *call = syntax_enclosing(use, SYNTAX_CALL);
        bool is_budget = doubling->room.kind == ROOM_HOST_BUDGET && !syntax_is_kernel(use);
        if (g_ptr_array_find(doubling->streams, call, NULL) &&
            syntax_contains(ub_buffer_of(call).slots, use))
            streams++;
        else if (!is_budget && !syntax_enclosing(use, SYNTAX_TYPE))
            return NULL;
    }
    return streams == doubling->streams->len ? constant : NULL;
}

/* What the streams pass for their slots from now on. */
static const char *new_slots(struct patch *patch, const struct doubling *doubling)
{
    const struct syntax *first = doubling->streams->pdata[0];
    if (doubling->room.kind != ROOM_WHEN_SHORT)
        return ub_buffer_of(first).slots->kind == SYNTAX_LITERAL
                   ? "2"
                   : patch_add_constant(patch, first, "stream buffer num", 2,
                                        "One buffer is copied while the other is computed on.");
    const char *name =
        edit_fresh_name(patch_edits(patch), style_variable(first->file, "buffer num"));
    const char *limit =
        patch_add_constant(patch, first, "max double buffer length", doubling->room.length,
                           "Up to this length, UB has room for two buffers in each queue.");
    patch_insert_before(patch, outer_statement(first),
                        internf("uint8_t %s = %s <= %s ? 2 : 1;", name,
                                patch_quote(patch, doubling->room.at), limit));
    return name;
}

static struct plan make_plan(const struct doubling *doubling, int64_t tile)
{
    static const char *const changes[] = {
        [ROOM_ENOUGH] = "rewrite.buffering.change",
        [ROOM_SMALLER_TILE] = "rewrite.buffering.change_tile",
        [ROOM_HOST_BUDGET] = "rewrite.buffering.change_budget",
        [ROOM_WHEN_SHORT] = "rewrite.buffering.change_short",
    };
    g_autoptr(GArray) names = NULL;
    for (guint i = 0; i < doubling->streams->len; i++)
        strings_add_once(&names, intern(ub_buffer_of(doubling->streams->pdata[i]).symbol->name));
    struct blank queues = WITH("queues", "%s", strings_join(names, ", "));
    const struct evidence *slowest = doubling->slowest;
    return (struct plan){
        .title = text_lookup("rewrite.buffering.title"),
        .hypothesis = slowest ? SAY("rewrite.buffering.observed", queues,
                                    WITH("busy", "%.0f",
                                         100 * busiest_pipe_us(doubling->subject->chip, slowest) /
                                             slowest->core_us))
                              : SAY("rewrite.buffering.read", queues),
        .change = SAY(changes[doubling->room.kind], queues,
                      WITH("length", "%" PRId64, tile ? tile : doubling->room.length)),
        .risk = text_lookup("rewrite.buffering.risk"),
    };
}

static bool render(const struct idea *idea, const int64_t *values, GArray **changes,
                   struct plan *plan)
{
    const struct doubling *doubling = idea->data;
    const struct room *room = &doubling->room;
    g_autoptr(Patch) patch = patch_new(doubling->subject->source);
    const struct symbol *constant = room->kind == ROOM_WHEN_SHORT ? NULL : own_constant(doubling);
    if (constant) {
        patch_replace(patch, AT(constant->definitions, struct definition, 0)->value, "2");
    } else {
        const char *slots = new_slots(patch, doubling);
        for (guint i = 0; i < doubling->streams->len; i++)
            patch_replace(patch, ub_buffer_of(doubling->streams->pdata[i]).slots, slots);
    }
    int64_t tile = room->kind == ROOM_SMALLER_TILE ? values[0] : 0;
    if (tile)
        patch_replace(patch, room->at, internf("%" PRId64, tile));
    if (room->kind == ROOM_HOST_BUDGET)
        room_write_budget(patch, room, constant);
    *plan = make_plan(doubling, tile);
    return patch_finish(patch, changes);
}

/* Halves of the tile keep every length that it divided divisible. */
static void add_tile_knob(struct idea *idea, const struct room *room)
{
    int64_t tile = 0;
    flow_constant(room->at, &tile);
    while (tile > room->length)
        tile = tile % 2 ? 0 : tile / 2;
    const int64_t lengths[] = {tile, tile % 2 ? 0 : tile / 2};
    idea_add_knob(idea, "tile length", lengths, G_N_ELEMENTS(lengths));
}

void buffering_find(GArray **ideas, const struct subject *subject, const struct review *review)
{
    (void)review;
    struct doubling doubling = {.subject = subject,
                                .slowest = hopeful_case(subject, pipes_take_turns)};
    if (subject->evidence_count && !doubling.slowest)
        return;
    g_autoptr(GPtrArray) streams = find_streams(subject->source);
    if (!streams->len || !room_find(&doubling.room, streams, subject->source, subject->chip))
        return;
    doubling.streams = g_steal_pointer(&streams);
    struct idea idea = {
        .id = "double-buffer",
        .rule = "5.2",
        .render = render,
        .data = g_memdup2(&doubling, sizeof doubling),
        .free_data = doubling_free,
    };
    if (doubling.room.kind == ROOM_SMALLER_TILE)
        add_tile_knob(&idea, &doubling.room);
    idea_offer(ideas, &idea);
}
