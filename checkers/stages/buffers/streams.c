#include "checkers/stages/buffers/streams.h"

#include "checkers/facts/elements.h"
#include "checkers/facts/vector_calls.h"
#include "checkers/source/flow.h"

enum {
    MAX_NESTING = 4,
    LEAST_TILE_BYTES = 256, /* a shorter copy moves an index, a parameter or a result */
};

/* What a turn gives the pipes to do. */
struct work {
    bool loads, stores, computes, reads_back;
};

static struct work work_of(const struct loop_turn *turn, const GArray *copies)
{
    struct work work = {0};
    struct element_access access;

    EACH (const struct gm_copy, copy, copies)
        if (turn_contains(turn, copy->call))
            *(copy->is_load ? &work.loads : &work.stores) = true;
    for (guint i = 0; i < turn->calls->len; i++) {
        const struct syntax *call = turn->calls->pdata[i];

        if (element_access_of(call, &access))
            work.reads_back = work.reads_back || (!access.is_global && !access.is_write);
        else if (is_bulk_call(call) && !is_api_call(call, "DataCopy DataCopyPad Duplicate"))
            work.computes = true;
    }
    return work;
}

static bool keeps_place(const struct loop_turn *turn, const struct gm_copy *copy,
                        const GArray *copies)
{
    EACH (const struct gm_copy, other, copies)
        if (other->is_load == copy->is_load && turn_contains(turn, other->call) &&
            syntax_base_symbol(other->global) == syntax_base_symbol(copy->global) &&
            !syntax_equal(other->local, copy->local))
            return false;
    return !turn_changes(turn, copy->local);
}

/* Passes over the inner loops that only gather a tile's rows, or scatter them. */
static bool find_loop(struct tile_stream *stream, const GArray *copies)
{
    const struct syntax *loop = syntax_repeating_loop(stream->copy.call);

    for (int depth = 0; loop && depth < MAX_NESTING; depth++, loop = syntax_repeating_loop(loop)) {
        g_auto(LoopTurn) turn = turn_of(loop);
        struct work work = work_of(&turn, copies);

        if (!work.loads || !(work.computes || work.stores) || !loop_may_repeat(loop))
            continue;
        if (!turn_changes(&turn, stream->copy.global) || has_element_loop(loop))
            return false;
        stream->loop = loop;
        stream->reads_back = work.reads_back;
        stream->keeps_place = keeps_place(&turn, &stream->copy, copies);
        return true;
    }
    return false;
}

static void find_buffer(struct tile_stream *stream, const GArray *buffers)
{
    stream->buffer = tensor_buffer(stream->copy.local);
    EACH (const struct ub_buffer, buffer, buffers) {
        int64_t slots = 0;

        if (!buffer->symbol || buffer->symbol != stream->buffer)
            continue;
        if (!flow_constant(buffer->slots, &slots) || (stream->init && slots != stream->slots))
            slots = 0;
        stream->slots = slots;
        stream->init = stream->init ? stream->init : buffer->call;
    }
}

GArray *tile_streams(const struct subject *subject)
{
    g_autoptr(GArray) copies = gm_copies(subject);
    g_autoptr(GArray) buffers = ub_buffers(subject->source);
    GArray *streams = NULL;

    EACH (const struct gm_copy, copy, copies) {
        struct tile_stream stream = {.copy = *copy};
        int64_t bytes = gm_copy_fixed_bytes(copy);

        if ((bytes && bytes < LEAST_TILE_BYTES) || !find_loop(&stream, copies))
            continue;
        find_buffer(&stream, buffers);
        APPEND(&streams, &stream);
    }
    return streams;
}

static bool is_bare(const struct tile_stream *stream)
{
    return stream->init && stream->buffer->type.kind == TYPE_BUFFER && stream->keeps_place;
}

static bool has_one_buffer(const GArray *streams, const struct tile_stream *stream)
{
    bool loads = false;

    EACH (const struct tile_stream, other, streams) {
        if (other->loop != stream->loop)
            continue;
        if (other->slots != 1 && !is_bare(other))
            return false;
        loads = loads || other->copy.is_load;
    }
    return loads;
}

static bool loop_has_queue(const GArray *streams, const struct syntax *loop)
{
    EACH (const struct tile_stream, stream, streams)
        if (stream->loop == loop && stream->slots)
            return true;
    return false;
}

bool stream_is_unstaged(const GArray *streams, const struct tile_stream *stream)
{
    return has_one_buffer(streams, stream) && !loop_has_queue(streams, stream->loop);
}

bool stream_is_single(const GArray *streams, const struct tile_stream *stream)
{
    /* Two queues that take turns with one tensor are a double buffer too. */
    EACH (const struct tile_stream, other, streams)
        if (other->loop == stream->loop && other->copy.is_load && !other->keeps_place &&
            other->buffer != stream->buffer && stream->copy.is_load &&
            syntax_base_symbol(other->copy.global) == syntax_base_symbol(stream->copy.global))
            return false;
    return stream->slots == 1 && has_one_buffer(streams, stream);
}

bool is_full_barrier(const struct syntax *call)
{
    if (!is_api_call(call, "PipeBarrier pipe_barrier"))
        return false;

    struct syntax_list pipes = call->arguments.count ? call->arguments : call->template_arguments;

    return pipes.count == 1 && name_is_in(pipes.items[0]->name, "PIPE_ALL");
}
