/* The union of intervals, by one sweep in order of start. */
#include "card/profiler/intervals.h"

#include "base/array.h"

#include <math.h>

enum { PS_PER_NS = 1000 };

static int by_start(const void *left, const void *right)
{
    const struct interval *a = left, *b = right;

    return (a->start_ns > b->start_ns) - (a->start_ns < b->start_ns);
}

struct coverage intervals_cover(GArray *intervals)
{
    int64_t sum_ps = 0, union_ps = 0;

    if (!LENGTH(intervals))
        return (struct coverage){0};
    g_array_sort(intervals, by_start);
    EACH (struct interval, interval, intervals)
        sum_ps += interval->duration_ps;

    int64_t first_ns = AT(intervals, struct interval, 0)->start_ns;
    struct interval stretch = {first_ns, 0}; /* the latest one without a gap */

    if (first_ns == START_UNKNOWN)
        return (struct coverage){microseconds(sum_ps), NAN, NAN};
    EACH (struct interval, next, intervals) {
        int64_t after_ns = next->start_ns - stretch.start_ns;

        if (after_ns > stretch.duration_ps / PS_PER_NS) {
            union_ps += stretch.duration_ps;
            stretch = *next;
        } else {
            stretch.duration_ps =
                MAX(stretch.duration_ps, after_ns * PS_PER_NS + next->duration_ps);
        }
    }
    double span_ps =
        (double)(stretch.start_ns - first_ns) * PS_PER_NS + (double)stretch.duration_ps;

    return (struct coverage){microseconds(sum_ps), microseconds(union_ps + stretch.duration_ps),
                             span_ps / 1e6};
}
