/* Rule 5.4: a PIPE_ALL barrier that every tile passes. */
#include "checkers/stages/checks.h"

#include "checkers/facts/evidence.h"
#include "checkers/stages/buffers/overlap.h"
#include "checkers/stages/buffers/streams.h"

/* The flags that the barrier stands in for, as HardEvent spells them; NULL for none. */
static const char *covered_events(const struct evidence *evidence, struct location barrier)
{
    g_autoptr(GArray) events = NULL;

    EACH (const struct habit, habit, evidence->habits)
        if (habit->kind == HABIT_COVERED && is_same_place(habit->at, barrier))
            strings_add_once(&events, internf("%s_%s", pipe_letters((enum pipe)habit->from),
                                              pipe_letters((enum pipe)habit->to)));
    return events ? strings_join(events, ", ") : NULL;
}

static enum verdict review_runs(struct check *check)
{
    struct overlap overlap = overlap_of(check);
    const struct evidence *best = overlap.prospect.best;

    if (overlap.chief != OBSTACLE_BARRIER)
        return overlap_verdict(&overlap, OBSTACLE_BARRIER);

    g_autoptr(GArray) barriers = hot_barriers(check, best);

    EACH (const struct site_stats, site, barriers) {
        const char *events = covered_events(best, site->at);

        check_report(check, site->at, overlap.prospect.speedup,
                     MESSAGE(check, events ? "covers" : "covers_nothing",
                             WITH("passes", "%.0f", per_core(best, site->calls)),
                             WITH("events", "%s", events ? events : ""),
                             WITH("case", "%zu", overlap.prospect.best_index)));
    }
    return VERDICT_CLEAN;
}

/* With one buffer, the pipes would take turns without the barrier too. */
static enum verdict review_loop(struct check *check, const GArray *streams,
                                const struct tile_stream *load)
{
    g_auto(LoopTurn) turn = turn_of(load->loop);
    bool is_shadowed = stream_is_single(streams, load) || stream_is_unstaged(streams, load);
    enum verdict verdict = VERDICT_CLEAN;

    for (guint i = 0; i < turn.calls->len; i++) {
        const struct syntax *call = turn.calls->pdata[i];

        if (!is_full_barrier(call))
            continue;
        if (load->slots > 1 && !load->reads_back && turn_always_runs(&turn, call))
            stream_report(check, load, call, !load->is_aside, "in_loop");
        verdict = is_shadowed ? VERDICT_NOT_APPLICABLE : VERDICT_UNKNOWN;
    }
    return verdict;
}

static enum verdict review_barriers(struct check *check)
{
    g_autoptr(GPtrArray) barriers =
        kernel_calls(check->subject->source, "PipeBarrier pipe_barrier");
    bool is_looped = false;

    for (guint i = 0; i < barriers->len && !is_looped; i++)
        is_looped =
            is_full_barrier(barriers->pdata[i]) && syntax_repeating_loop(barriers->pdata[i]);
    if (!is_looped)
        return VERDICT_CLEAN;
    if (check->subject->evidence_count)
        return review_runs(check);

    g_autoptr(GArray) streams = tile_streams(check->subject);
    bool is_shadowed = false;

    EACH (const struct tile_stream, stream, streams)
        if (stream->copy.is_load && review_loop(check, streams, stream) == VERDICT_NOT_APPLICABLE)
            is_shadowed = true;
    return is_shadowed ? VERDICT_NOT_APPLICABLE : VERDICT_UNKNOWN;
}

const struct check_type wide_barrier_check = {"wide_barrier", review_barriers,
                                              "covers covers_nothing in_loop", ""};
