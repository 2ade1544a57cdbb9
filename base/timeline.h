/* When each pipe of each core was at work, in one simulated call. Times are microseconds since the
 * call began. Its size is bounded however long the call, and it shows what that has cost: merged
 * slices, and parts or cores that are counted but not listed. */
#pragma once

#include "base/evidence.h"

/* One API call in the source. */
struct timeline_site {
    struct location at;
    const char *api;
};

enum { SEVERAL_SITES = -1 };

/* A stretch of work, or several neighbours merged, with the gaps between them. */
struct slice {
    double start_us;
    double end_us;
    double busy_us; /* without those gaps */
    int64_t count;  /* of stretches */
    int site;       /* an index of the timeline's `sites`, or SEVERAL_SITES */
};

/* One pipe of one core. */
struct track {
    int core;
    enum pipe pipe;
    GArray *slices; /* struct slice, in order and without overlap; never empty */
};

/* One launch, or one piece of host work. It begins when the one before ends. */
struct timeline_part {
    const char *name;
    bool is_host_work;
    double start_us;
    double launch_us; /* before its cores start */
    double core_us;   /* the slowest core alone */
    double time_us;   /* in all: what is left is lost to the shared memory system */
    int slowest_core;
};

/* The slowest core of the longest launch, closely: a few steady turns of its loop, or all of its
 * work if that is little. The first and last slices may reach beyond it. */
struct zoom {
    double start_us;
    double end_us;
    int turns;      /* 0 if it is all of its work */
    GArray *tracks; /* struct track */
};

struct timeline {
    double time_us;
    GArray *sites; /* struct timeline_site */
    int part_count;
    GArray *parts; /* struct timeline_part: the first ones */
    /* struct track: in each launch, the work of its slowest core. They are numbered as core 0. */
    GArray *slowest;
    struct zoom zoom;
    int core_count;
    GArray *cores; /* struct track, by core and pipe; none if they have no room */
};
extern const struct record_type timeline_type;

/* NULL for a slice of several sites. */
const struct timeline_site *timeline_site_of(const struct timeline *timeline,
                                             const struct slice *slice);
/* Whether a slice of those tracks stands for several stretches. */
bool tracks_are_merged(const GArray *tracks);
void tracks_free(GArray **tracks);
