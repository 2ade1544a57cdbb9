/* Rule 5.1: tiles that pass through one place in UB, and through no queue. */
#include "checkers/stages/checks.h"

#include "checkers/facts/evidence.h"
#include "checkers/stages/buffers/holdups.h"
#include "checkers/stages/buffers/overlap.h"
#include "checkers/stages/buffers/streams.h"

static const char *name_of(const struct tile_stream *stream)
{
    return stream->buffer ? stream->buffer->name : syntax_summary(stream->copy.local);
}

static enum verdict review_runs(struct check *check, const GArray *streams)
{
    struct overlap overlap = overlap_of(check);
    const struct evidence *best = overlap.prospect.best;

    if (overlap.chief != OBSTACLE_NO_QUEUE)
        return overlap_verdict(&overlap, OBSTACLE_NO_QUEUE);
    EACH (const struct tile_stream, stream, streams)
        if (stream->copy.is_load && stream->keeps_place && site_of_call(best, stream->copy.call))
            check_report(check, syntax_location(stream->copy.call), overlap.prospect.speedup,
                         text_join(MESSAGE(check, "run", WITH("name", "%s", name_of(stream)),
                                           WITH("turns", "%.0f", tile_turns(best))),
                                   (struct text){{" ", ""}}, pipe_times(check, &overlap.prospect)));
    return VERDICT_CLEAN;
}

/* Flags that are set before the computing ends, or waited for late, let the stages overlap in part.
 */
static bool is_staged_by_hand(const struct tile_stream *stream)
{
    g_auto(LoopTurn) turn = turn_of(stream->loop);

    for (guint i = 0; i < turn.calls->len; i++)
        if (is_backward_wait(turn.calls->pdata[i]) && !set_just_before(turn.calls->pdata[i]))
            return true;
    return stream_is_released_by_flag(stream);
}

static enum verdict review_staging(struct check *check)
{
    g_autoptr(GArray) streams = tile_streams(check->subject);
    enum verdict verdict = VERDICT_CLEAN;

    if (!streams)
        return VERDICT_NOT_APPLICABLE;
    if (check->subject->evidence_count)
        return review_runs(check, streams);
    EACH (const struct tile_stream, stream, streams) {
        if (!stream->copy.is_load || (stream->buffer && stream->buffer->type.kind == TYPE_QUEUE))
            continue;
        if (stream_is_unstaged(streams, stream) && !stream->reads_back &&
            !is_staged_by_hand(stream))
            stream_report(check, stream, stream->copy.call,
                          stream_would_gain(check->subject, streams, stream), "bare");
        else if (stream->keeps_place)
            verdict = VERDICT_UNKNOWN;
    }
    return verdict;
}

const struct check_type no_pipeline_check = {"no_pipeline", review_staging, "run times bare", ""};
