/* Rule 5.2: a queue that tiles stream through, with one buffer. */
#include "checkers/stages/checks.h"

#include "checkers/facts/evidence.h"
#include "checkers/stages/buffers/holdups.h"
#include "checkers/stages/buffers/overlap.h"
#include "checkers/stages/buffers/streams.h"

static const struct text space = {{" ", ""}};

/* The pipes' times, and what else the fix has to change for its gain. */
static struct text details(const struct check *check, const struct prospect *prospect)
{
    const struct evidence *evidence = prospect->best;
    g_autoptr(GArray) barriers = hot_barriers(check, evidence);
    int64_t needed_bytes = evidence->ub_peak_bytes;
    struct text room = {0}, barrier = {0};

    EACH (const struct buffer_stats, buffer, evidence->buffers)
        if (buffer_streams_singly(evidence, buffer))
            needed_bytes += buffer->slot_bytes;
    if (needed_bytes > check->subject->chip->ub_bytes)
        room = MESSAGE(check, "no_room", WITH("size", "%s", text_bytes((double)needed_bytes)));
    if (barriers)
        barrier = MESSAGE(check, "barrier",
                          WITH("line", "%d", AT(barriers, struct site_stats, 0)->at.line));
    return text_join(pipe_times(check, prospect), space, text_join(room, space, barrier));
}

static enum verdict review_runs(struct check *check)
{
    struct overlap overlap = overlap_of(check);
    const struct evidence *best = overlap.prospect.best;

    if (overlap.chief != OBSTACLE_SINGLE_QUEUE)
        return overlap_verdict(&overlap, OBSTACLE_SINGLE_QUEUE);
    EACH (const struct buffer_stats, buffer, best->buffers) {
        if (!buffer_streams_singly(best, buffer))
            continue;

        struct text fact = MESSAGE(
            check, "run", WITH("name", "%s", ub_buffer_name_at(check->subject->source, buffer->at)),
            WITH("turns", "%" G_GINT64_FORMAT, buffer->turns));

        check_report(check, buffer->at, overlap.prospect.speedup,
                     text_join(fact, space, details(check, &overlap.prospect)));
    }
    return VERDICT_CLEAN;
}

/* A tensor that is taken once, before the loop, would never get to a second buffer. */
static bool is_taken_in_loop(const struct tile_stream *stream)
{
    g_auto(LoopTurn) turn = turn_of(stream->loop);

    for (guint i = 0; i < turn.calls->len; i++) {
        const struct syntax *call = turn.calls->pdata[i];

        if (is_api_call(call, "EnQue") && syntax_base_symbol(call->receiver) == stream->buffer)
            return true;
    }
    return false;
}

/* Behind a fence that every tile passes, a second buffer alone overlaps nothing. */
static void report_single(struct check *check, const GArray *streams,
                          const struct tile_stream *stream)
{
    const struct syntax *fence = stream_fence(stream);
    bool is_brief = !fence && stream_is_held_briefly(stream);
    const char *message = stream->computes ? "single" : "single_copy";
    struct text fact =
        MESSAGE(check, is_brief ? "brief" : message, WITH("name", "%s", stream->buffer->name),
                WITH("loop", "%s", place_name(syntax_location(stream->loop))));

    if (fence)
        fact = text_join(fact, space,
                         MESSAGE(check, is_full_barrier(fence) ? "barrier" : "wait",
                                 WITH("line", "%d", fence->line)));
    report_place(check, stream->init,
                 !fence && !is_brief && stream_would_gain(check->subject, streams, stream), fact);
}

static enum verdict review_source(struct check *check)
{
    g_autoptr(GArray) streams = tile_streams(check->subject);
    enum verdict verdict = VERDICT_CLEAN;

    EACH (const struct tile_stream, stream, streams) {
        if (stream->slots > 1 || (stream->buffer && stream->buffer->type.kind == TYPE_BUFFER))
            continue;
        if (stream->buffer && stream_is_single(streams, stream) && !stream->reads_back &&
            is_taken_in_loop(stream))
            report_single(check, streams, stream);
        else
            verdict = VERDICT_UNKNOWN;
    }
    return streams ? verdict : VERDICT_NOT_APPLICABLE;
}

static enum verdict review_buffering(struct check *check)
{
    g_autoptr(GArray) buffers = ub_buffers(check->subject->source);

    EACH (const struct ub_buffer, buffer, buffers)
        if (buffer->slots)
            return check->subject->evidence_count ? review_runs(check) : review_source(check);
    return VERDICT_NOT_APPLICABLE;
}

const struct check_type single_buffer_check = {
    "single_buffer", review_buffering, "run times no_room barrier wait single single_copy brief",
    ""};
