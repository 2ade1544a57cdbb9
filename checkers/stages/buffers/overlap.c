#include "checkers/stages/buffers/overlap.h"

#include "checkers/facts/elements.h"
#include "checkers/stages/buffers/streams.h"
#include "checkers/stages/sites.h"

/* Of a core's time. Above it, overlapping the other pipes cannot help. */
#define MAX_SCALAR_SHARE 0.8
/* Narrower barriers need no more UB, so they come first if they bring this part of the saving. */
#define BARRIERS_SHARE 0.7

bool case_could_overlap(const struct evidence *evidence)
{
    return tile_turns(evidence) > 1 && !is_element_case(evidence) &&
           !(evidence->pipe_us[PIPE_SCALAR] > MAX_SCALAR_SHARE * evidence->core_us);
}

bool buffer_streams_singly(const struct evidence *evidence, const struct buffer_stats *buffer)
{
    return buffer->is_queue && buffer->slots == 1 && buffer_streams(evidence, buffer);
}

static bool is_hot_barrier(const struct check *check, const struct evidence *evidence,
                           const struct site_stats *site)
{
    double passes = per_core(evidence, site->calls);

    return site->kind == SITE_SYNC && passes > 1 && 4 * passes >= tile_turns(evidence) &&
           (is_full_barrier(source_call_at(check->subject->source, site->at, "PipeBarrier")) ||
            is_full_barrier(source_call_at(check->subject->source, site->at, "pipe_barrier")));
}

GArray *hot_barriers(const struct check *check, const struct evidence *evidence)
{
    return sites_where(check, evidence, is_hot_barrier);
}

struct text pipe_times(const struct check *check, const struct prospect *prospect)
{
    const struct evidence *best = prospect->best;

    return MESSAGE(check, "times", WITH("case", "%zu", prospect->best_index),
                   WITH("core", "%.1f", best->core_us),
                   WITH("load", "%.1f", best->pipe_us[PIPE_LOAD]),
                   WITH("vector", "%.1f", best->pipe_us[PIPE_VECTOR]),
                   WITH("store", "%.1f", best->pipe_us[PIPE_STORE]));
}

/* A queue whose one tensor is kept for all tiles is no more than a TBuf. */
static bool passes_queues_by(const struct evidence *evidence)
{
    double queued_bytes = 0;

    EACH (const struct buffer_stats, buffer, evidence->buffers)
        if (buffer->is_queue && buffer->turns > 1 && (buffer->copied_in || buffer->copied_out))
            queued_bytes += (double)buffer->turns * (double)buffer->touched_bytes;
    return 2 * queued_bytes < per_core(evidence, heaviest_copy(evidence)->bytes);
}

/* `streams` tells a single place from a ping-pong that is written by hand. */
static bool lacks_queues(const struct evidence *evidence, const GArray *streams)
{
    if (!case_could_overlap(evidence) || !passes_queues_by(evidence))
        return false;
    EACH (const struct tile_stream, stream, streams)
        if (stream->copy.is_load && stream->keeps_place &&
            site_of_call(evidence, stream->copy.call))
            return true;
    return false;
}

static bool has_single_queue(const struct evidence *evidence)
{
    EACH (const struct buffer_stats, buffer, evidence->buffers)
        if (buffer_streams_singly(evidence, buffer))
            return case_could_overlap(evidence);
    return false;
}

static double second_buffer_speedup(const struct check *check, const struct evidence *evidence,
                                    const void *streams)
{
    if (!lacks_queues(evidence, streams) && !has_single_queue(evidence))
        return 1;
    return what_if(check, evidence, (struct scenario){.kind = SCENARIO_SECOND_BUFFER});
}

static double narrow_barriers_speedup(const struct check *check, const struct evidence *evidence,
                                      const void *context)
{
    g_autoptr(GArray) barriers = hot_barriers(check, evidence);
    g_autoptr(GArray) lines = site_lines(barriers);

    (void)context;
    if (!lines || !case_could_overlap(evidence))
        return 1;
    return what_if(check, evidence,
                   (struct scenario){.kind = SCENARIO_EXACT_WAITS, .lines = lines});
}

static void look_for_obstacles(struct overlap *overlap, const struct check *check,
                               const GArray *streams)
{
    for (size_t i = 0; i < check->subject->evidence_count; i++) {
        const struct evidence *evidence = &check->subject->evidence[i];
        g_autoptr(GArray) barriers = hot_barriers(check, evidence);

        overlap->is_seen[OBSTACLE_NO_QUEUE] |= lacks_queues(evidence, streams);
        overlap->is_seen[OBSTACLE_SINGLE_QUEUE] |= has_single_queue(evidence);
        overlap->is_seen[OBSTACLE_BARRIER] |= barriers && case_could_overlap(evidence);
    }
}

struct overlap overlap_of(const struct check *check)
{
    g_autoptr(GArray) streams = tile_streams(check->subject);
    struct overlap overlap = {.prospect = prospect_of(check, second_buffer_speedup, streams)};
    struct prospect narrowed = prospect_of(check, narrow_barriers_speedup, NULL);

    look_for_obstacles(&overlap, check, streams);
    if (overlap.is_seen[OBSTACLE_NO_QUEUE] || overlap.is_seen[OBSTACLE_SINGLE_QUEUE])
        overlap.chief = lacks_queues(overlap.prospect.best, streams) ? OBSTACLE_NO_QUEUE
                                                                     : OBSTACLE_SINGLE_QUEUE;
    if (overlap.is_seen[OBSTACLE_BARRIER] &&
        (!overlap.chief ||
         1 - 1 / narrowed.speedup >= BARRIERS_SHARE * (1 - 1 / overlap.prospect.speedup))) {
        overlap.chief = OBSTACLE_BARRIER;
        overlap.prospect = narrowed;
    }
    return overlap;
}

enum verdict overlap_verdict(const struct overlap *overlap, enum obstacle own)
{
    return overlap->is_seen[own] ? VERDICT_NOT_APPLICABLE : VERDICT_CLEAN;
}
