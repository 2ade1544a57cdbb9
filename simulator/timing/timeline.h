/* Collects a call's timeline from its replay, in bounded memory. */
#pragma once

#include "base/timeline.h"

void timeline_begin(int slice_limit);

/* A pipe of a core was at work for the site, in microseconds since the launch's cores started. The
 * calls for one pipe of one core come in order of time, and do not overlap. */
void timeline_add(int core, enum pipe pipe, const struct site_stats *site, double start_us,
                  double end_us);

/* One launch, or one piece of host work. It begins when the one before ends. */
struct timeline_part {
    const char *name;
    bool is_host_work;
    double launch_us; /* before its cores start */
    double core_us;   /* the slowest core alone */
    double time_us;   /* in all: what is left is lost to the shared memory system */
    int slowest_core;
};
/* The slices since the last such call are this part's. */
void timeline_end_part(const struct timeline_part *part);

/* Overwrites `timeline`, which must own nothing. */
void timeline_end(struct timeline *timeline);
