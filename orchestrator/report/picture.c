#include "orchestrator/report/picture.h"

#include "orchestrator/report/phrases.h"

#include <math.h>
#include <string.h>

enum { TEXT_COLUMNS = 64 };

bool timeline_is_drawable(const struct timeline *timeline)
{
    return timeline->time_us > 0 && isfinite(timeline->time_us);
}

const struct track *tracks_find(const GArray *tracks, enum pipe pipe)
{
    EACH (const struct track, track, tracks)
        if (track->pipe == pipe)
            return track;
    return NULL;
}

/* A gap that is too short to show is shared out, or columns would beat against the turns. So is
 * one after a merged slice that is like the gaps within it. */
static double smoothed_end(const struct track *track, const struct slice *slice, double column_us)
{
    const struct slice *next = slice + 1;
    double span_us = slice->end_us - slice->start_us;
    double inner_us = slice->count > 1 ? 2 * (span_us - slice->busy_us) : 0;

    if (next == array_end(track->slices) ||
        next->start_us - slice->end_us > MAX(column_us, inner_us))
        return slice->end_us;
    return next->start_us;
}

void track_shares(const struct track *track, struct time_range range, double *shares, int count)
{
    double column_us = (range.end_us - range.start_us) / count;

    memset(shares, 0, (size_t)count * sizeof *shares);
    EACH (const struct slice, slice, track ? track->slices : NULL) {
        double from = (slice->start_us - range.start_us) / column_us;
        double to = (smoothed_end(track, slice, column_us) - range.start_us) / column_us;
        double share = slice->busy_us / column_us / (to - from);

        if (!(from < to && from < count && share >= 0))
            continue;
        for (int column = (int)MAX(from, 0); column < count && column < to; column++)
            shares[column] =
                MIN(shares[column] + share * (MIN(to, column + 1) - MAX(from, column)), 1);
    }
}

struct text say_whole(const struct timeline *timeline)
{
    return SAY("picture.whole", WITH("time", "%s", say_time(timeline->time_us)),
               WITH("cores", "%d", timeline->core_count));
}

struct text say_zoom(const struct timeline *timeline)
{
    const struct zoom *zoom = &timeline->zoom;

    return SAY(zoom->turns ? "picture.zoom_turns" : "picture.zoom_all",
               WITH("turns", "%d", zoom->turns),
               WITH("core", "%d", AT(zoom->tracks, struct track, 0)->core));
}

struct text say_omissions(const struct timeline *timeline, const GArray *tracks)
{
    struct text cut = SAY("picture.parts_cut", WITH("listed", "%u", LENGTH(timeline->parts)),
                          WITH("count", "%d", timeline->part_count));

    return say_then(tracks_are_merged(tracks) ? text_lookup("picture.merged") : (struct text){0},
                    (int)LENGTH(timeline->parts) < timeline->part_count ? cut : (struct text){0});
}

GArray *timeline_phases(const struct timeline *timeline)
{
    GArray *phases = NULL;

    EACH (const struct timeline_part, part, timeline->parts) {
        double ends_us[PHASE_COUNT] = {[PHASE_HOST] = part->time_us}, start_us = 0;

        if (!part->is_host_work) {
            ends_us[PHASE_LAUNCH] = part->launch_us;
            ends_us[PHASE_CORES] = MIN(part->launch_us + part->core_us, part->time_us);
            ends_us[PHASE_MEMORY] = part->time_us;
        }
        for (int kind = 0; kind < PHASE_COUNT; kind++)
            if (ends_us[kind] > start_us) {
                struct phase phase = {(enum phase_kind)kind,
                                      part->name ? part->name : "-",
                                      {part->start_us + start_us, part->start_us + ends_us[kind]}};

                APPEND(&phases, &phase);
                start_us = ends_us[kind];
            }
    }
    return phases;
}

struct text say_phase(enum phase_kind kind)
{
    static const char *const keys[PHASE_COUNT] = {"phase.launch", "phase.cores", "phase.memory",
                                                  "phase.host"};

    return text_lookup(keys[kind]);
}

static char mark_of(double share)
{
    static const struct {
        double least;
        char mark;
    } marks[] = {{0.75, '#'}, {0.5, '='}, {0.25, '-'}, {0.001, '.'}};

    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (share >= marks[i].least)
            return marks[i].mark;
    return ' ';
}

void add_text_timeline(struct document *document, const GArray *tracks, struct time_range range)
{
    g_autoptr(GString) text = g_string_new("");

    for (int pipe = 0; pipe < PIPE_COUNT; pipe++) {
        double shares[TEXT_COLUMNS];

        track_shares(tracks_find(tracks, (enum pipe)pipe), range, shares, TEXT_COLUMNS);
        g_string_append_printf(text, "%-6s |", pipe_names[pipe]);
        for (int column = 0; column < TEXT_COLUMNS; column++)
            g_string_append_c(text, mark_of(shares[column]));
        g_string_append(text, "|\n");
    }
    g_string_append_printf(text, "%7s%-*s%*s us\n", "", TEXT_COLUMNS / 2, say_time(range.start_us),
                           TEXT_COLUMNS / 2 - 1, say_time(range.end_us));
    add_code(document, "text", text->str);
}
