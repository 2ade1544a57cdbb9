#include "checkers/stages/buffers/holdups.h"

#include "checkers/facts/loops.h"
#include "checkers/facts/values.h"
#include "checkers/facts/workload.h"

enum {
    MAX_CALL_DEPTH = 8,
    MAX_STEPS = 4096,
    BRIEF_SHARE = 3, /* a buffer that is held for one computation in so many holds little back */
};

/* Of two branches a turn takes one: that with the copy, or else the first. */
static bool is_other_branch(const struct syntax *node, const struct syntax *copy)
{
    const struct syntax *choice = node->parent;

    if (choice->kind != SYNTAX_IF || !syntax_is_live(choice->otherwise) ||
        !syntax_is_live(choice->body))
        return false;
    return node == (syntax_contains(choice->otherwise, copy) ? choice->body : choice->otherwise);
}

static void add_steps(GPtrArray *steps, const struct syntax *code, const struct syntax *copy,
                      int depth)
{
    const struct syntax *node = depth < MAX_CALL_DEPTH ? code : NULL;

    while (node && steps->len < MAX_STEPS) {
        if (!syntax_is_live(node) || is_other_branch(node, copy)) {
            node = syntax_skip(node, code);
            continue;
        }
        if (node->kind == SYNTAX_CALL) {
            g_ptr_array_add(steps, (void *)node);
            if (node->symbol)
                add_steps(steps, node->symbol->declaration->body, copy, depth + 1);
        }
        node = syntax_next(node, code);
    }
}

/* The calls of one turn (const struct syntax *), in the order in which they run. */
static GPtrArray *steps_of(const struct tile_stream *stream)
{
    GPtrArray *steps = g_ptr_array_new();

    add_steps(steps, stream->loop->body, stream->copy.call, 0);
    return steps;
}

bool stream_is_held_briefly(const struct tile_stream *stream)
{
    g_autoptr(GPtrArray) steps = steps_of(stream);
    bool is_taken = false, is_held = false;
    int held = 0, all = 0;

    for (guint i = 0; i < steps->len; i++) {
        const struct syntax *call = steps->pdata[i];

        if (is_api_call(call, "AllocTensor FreeTensor") &&
            syntax_base_symbol(call->receiver) == stream->buffer) {
            is_held = is_api_call(call, "AllocTensor");
            is_taken = is_taken || is_held;
        } else if (!call->symbol && is_computation(call)) {
            held += is_held;
            all++;
        }
    }
    return is_taken && !is_held && BRIEF_SHARE * MAX(held, 1) < all;
}

static bool is_wait_for(const struct syntax *call, const char *events)
{
    return is_api_call(call, "WaitFlag") && name_is_in(flag_event(call), events);
}

bool stream_is_released_by_flag(const struct tile_stream *stream)
{
    g_autoptr(GPtrArray) steps = steps_of(stream);
    bool is_loaded = false, is_released = false, overlaps = false;

    for (guint i = 0; i < steps->len; i++) {
        const struct syntax *call = steps->pdata[i];

        if (is_full_barrier(call) || is_wait_for(call, "MTE3_MTE2"))
            return false;
        if (call == stream->copy.call) {
            is_loaded = true;
        } else if (is_wait_for(call, "V_MTE2")) {
            is_released = is_loaded;
            overlaps = false;
        } else if (is_released && !call->symbol && is_computation(call)) {
            overlaps = true;
        }
    }
    return overlaps;
}

const struct syntax *stream_fence(const struct tile_stream *stream)
{
    g_auto(LoopTurn) turn = turn_of(stream->loop);
    const struct syntax *wait = NULL;

    for (guint i = 0; i < turn.calls->len; i++) {
        const struct syntax *call = turn.calls->pdata[i];

        if (is_full_barrier(call) && turn_always_runs(&turn, call))
            return call;
        if (!wait && is_wait_for(call, "V_MTE2 MTE3_MTE2") && set_just_before(call) &&
            turn_always_runs(&turn, call))
            wait = call;
    }
    return wait;
}

/* The scalar unit issues the next load only after such a call. Operators often wrap the flags. */
static bool stalls_scalar_unit(const struct syntax *call)
{
    if (is_api_call(call, "GatherMask")) {
        const struct symbol *kept =
            syntax_base_symbol(syntax_argument(call, call->arguments.count - 1));

        for (size_t i = 0; kept && i < kept->uses.count; i++)
            if (!is_api_call(kept->uses.items[i]->parent, "GatherMask"))
                return true;
    }
    return is_api_call(call, "GetAccVal GetReduceMaxMinCount") ||
           (name_has(call->name, "Wait") && name_is_in(flag_event(call), "V_S MTE3_S"));
}

static bool waits_for_scalar(const struct loop_turn *turn)
{
    for (guint i = 0; i < turn->calls->len; i++)
        if (stalls_scalar_unit(turn->calls->pdata[i]))
            return true;
    return false;
}

/* A parameter is loaded into the buffer too, or the loop loads what an earlier turn may store. */
static bool has_other_duty(const struct subject *subject, const struct loop_turn *turn,
                           const struct tile_stream *stream)
{
    g_autoptr(GArray) copies = gm_copies(subject);

    EACH (const struct gm_copy, load, copies) {
        if (!load->is_load || !turn_contains(turn, load->call))
            continue;
        if (tensor_buffer(load->local) == stream->buffer && !turn_changes(turn, load->global))
            return true;
        EACH (const struct gm_copy, store, copies)
            if (!store->is_load && turn_contains(turn, store->call) &&
                syntax_base_symbol(store->global) == syntax_base_symbol(load->global) &&
                address_comes_from_data(load->global))
                return true;
    }
    return false;
}

/* Every load picks a few blocks from each of many rows, which takes far longer than computing. */
static bool only_gathers(const GArray *streams, const struct syntax *loop)
{
    EACH (const struct tile_stream, stream, streams) {
        if (stream->loop != loop || !stream->copy.is_load)
            continue;

        int64_t bytes = gm_copy_most_burst_bytes(&stream->copy);
        bool has_rows = !gm_copy_is_one_burst(&stream->copy) ||
                        syntax_repeating_loop(stream->copy.call) != loop;

        if (!has_rows || !bytes || bytes > LEAST_TILE_BYTES)
            return false;
    }
    return true;
}

/* A program's main() fixes the sizes, by arithmetic that does not show a second turn. */
static bool may_turn_once(const struct source_model *source, const struct syntax *loop)
{
    EACH (const struct launch, launch, source_launches(source))
        if (syntax_is(function_of(launch->call), SYNTAX_FUNCTION, "main"))
            return isnan(loop_turns(loop));
    return false;
}

bool stream_would_gain(const struct subject *subject, const GArray *streams,
                       const struct tile_stream *stream)
{
    g_auto(LoopTurn) turn = turn_of(stream->loop);

    return !stream->is_aside && !waits_for_scalar(&turn) &&
           !has_other_duty(subject, &turn, stream) && !only_gathers(streams, stream->loop) &&
           !may_turn_once(subject->source, stream->loop);
}
