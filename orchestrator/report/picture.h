/* Timelines for the eye: as SVG, as text, and as a trace for Perfetto. All of it is simulated, and
 * says so. */
#pragma once

#include "base/timeline.h"
#include "orchestrator/report/document.h"

/* picture.c: what the three share. */

struct time_range {
    double start_us;
    double end_us;
};
/* Whether there is anything to draw. That of an old record, or of a call that stopped, has not. */
bool timeline_is_drawable(const struct timeline *timeline);
/* NULL if that pipe did nothing. */
const struct track *tracks_find(const GArray *tracks, enum pipe pipe);
/* The share, from 0 to 1, of each of `count` equal columns of the range in which the track is busy.
 * `track` may be NULL. */
void track_shares(const struct track *track, struct time_range range, double *shares, int count);
/* What the slowest core's tracks show, and what the zoom's do. */
struct text say_whole(const struct timeline *timeline);
struct text say_zoom(const struct timeline *timeline);
/* What has been merged or left out of `tracks` and of the parts; no text if nothing. */
struct text say_omissions(const struct timeline *timeline, const GArray *tracks);

/* A part is up to three phases, one after the other. */
enum phase_kind { PHASE_LAUNCH, PHASE_CORES, PHASE_MEMORY, PHASE_HOST, PHASE_COUNT };
struct phase {
    enum phase_kind kind;
    const char *name; /* the part's */
    struct time_range range;
};
GArray *timeline_phases(const struct timeline *timeline);
struct text say_phase(enum phase_kind kind);

/* A block of code, with a row of marks for each pipe; "picture.marks" explains them. */
void add_text_timeline(struct document *document, const GArray *tracks, struct time_range range);

/* picture_svg.c */

struct picture_call {
    struct text name; /* "Before"; no text for the only one */
    const struct timeline *timeline;
};

struct picture {
    struct text title;
    struct picture_call calls[2]; /* drawable; on one time scale. The second may have none */
    const GArray *core_list;      /* as in struct evidence; NULL to leave the cores out */
    int chip_cores;
};
char *picture_to_svg(const struct picture *picture, enum language language);

/* picture_trace.c: in the JSON form of Chrome's Trace Event Format. */
char *timeline_to_trace(const struct timeline *timeline, struct text title, enum language language);
