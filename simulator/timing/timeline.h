/* Collects a call's timeline from its replay, in bounded memory. */
#pragma once

#include "base/timeline.h"

/* The timeline will have at most so many slices, or twelve if that is more. Forgets one that was
 * not ended. */
void timeline_begin(int slice_limit);

/* A pipe of a core was at work for the site, in microseconds since the launch's cores started. The
 * calls for one pipe of one core come in order of time, and do not overlap. `site` is read only by
 * timeline_end, and may be NULL for work of several sites. */
void timeline_add(int core, enum pipe pipe, const struct site_stats *site, double start_us,
                  double end_us);

/* The slices since the last such call are this part's. Its `start_us` is not read. */
void timeline_end_part(const struct timeline_part *part);

/* Overwrites `timeline`, which must own nothing. */
void timeline_end(struct timeline *timeline);
