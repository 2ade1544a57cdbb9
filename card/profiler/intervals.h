/* When launches ran. A profiler's clock counts microseconds since 1970, which a double holds only
 * to a quarter, so times are integers: starts have up to three decimals, and durations four. */
#pragma once

#include <glib.h>
#include <stdint.h>

#define START_UNKNOWN INT64_MIN

struct interval {
    int64_t start_ns;
    int64_t duration_ps;
};

/* In microseconds. All but the sum are NaN if a start is unknown. */
struct coverage {
    double sum_us;
    double union_us; /* the time in which at least one ran */
    double span_us;  /* from the first start to the last end */
    double longest_gap_us;
};

static inline double microseconds(int64_t picoseconds)
{
    return (double)picoseconds / 1e6;
}

/* Of a GArray of struct interval, which it sorts by start. All 0 for none. */
struct coverage intervals_cover(GArray *intervals);
