/* The work of one pipe along time, in bounded room: neighbours are merged when it runs out.
 * Merging keeps the busy time and the count, and leaves alone what is longer than the grain. */
#pragma once

#include "base/evidence.h"

struct stretch {
    double start_us;
    double end_us;
    double busy_us;
    int64_t count;
    const struct site_stats *site; /* NULL for several */
};

/* All zero is an empty one. */
struct strip {
    GArray *stretches;
    double grain_us; /* neighbours that span no more than this together are one */
};
void strip_clear(struct strip *strip);

static inline struct stretch *strip_last(const struct strip *strip)
{
    guint count = LENGTH(strip->stretches);

    return count ? AT(strip->stretches, struct stretch, count - 1) : NULL;
}

static inline bool stretch_absorb(struct stretch *last, const struct stretch *next, double grain_us)
{
    if (!last || next->end_us - last->start_us > grain_us)
        return false;
    last->end_us = next->end_us;
    last->busy_us += next->busy_us;
    last->count += next->count;
    last->site = last->site == next->site ? last->site : NULL;
    return true;
}

/* Coarsens it until it has at most `room` stretches, which is 1 or more. */
void strip_fit(struct strip *strip, guint room);

static inline void strip_add(struct strip *strip, const struct stretch *stretch, guint room)
{
    if (stretch_absorb(strip_last(strip), stretch, strip->grain_us))
        return;
    APPEND(&strip->stretches, stretch);
    strip_fit(strip, room);
}

/* Adds those of `from` that reach into the time between `start_us` and `end_us`, `shift_us` later.
 */
void strip_pour(struct strip *to, const struct strip *from, double start_us, double end_us,
                double shift_us, guint room);
