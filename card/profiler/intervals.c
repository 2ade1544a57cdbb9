/* The union of intervals, by one sweep in order of start. */
#include "card/profiler/intervals.h"

#include "base/array.h"

#include <math.h>
#include <stdbool.h>

enum { PS_PER_NS = 1000 };

static int by_start(const void *left, const void *right)
{
    const struct interval *a = left, *b = right;

    return (a->start_ns > b->start_ns) - (a->start_ns < b->start_ns);
}

static bool is_in_order(const GArray *intervals)
{
    for (guint i = 1; i < intervals->len; i++)
        if (by_start(AT(intervals, struct interval, i - 1), AT(intervals, struct interval, i)) > 0)
            return false;
    return true;
}

/* From one start to a later one, and `more_ps` on. */
static double distance_us(int64_t start_ns, int64_t later_ns, int64_t more_ps)
{
    return ((double)(later_ns - start_ns) * PS_PER_NS + (double)more_ps) / 1e6;
}

static struct coverage sweep(const GArray *intervals)
{
    int64_t first_ns = AT(intervals, struct interval, 0)->start_ns, union_ps = 0;
    struct interval stretch = {first_ns, 0}; /* the latest one without a gap */
    struct coverage coverage = {0};

    EACH (struct interval, next, intervals) {
        int64_t after_ns = next->start_ns - stretch.start_ns;

        if (after_ns <= stretch.duration_ps / PS_PER_NS) {
            stretch.duration_ps =
                MAX(stretch.duration_ps, after_ns * PS_PER_NS + next->duration_ps);
            continue;
        }
        double gap_us = distance_us(stretch.start_ns, next->start_ns, -stretch.duration_ps);

        coverage.longest_gap_us = MAX(coverage.longest_gap_us, gap_us);
        union_ps += stretch.duration_ps;
        stretch = *next;
    }
    coverage.union_us = microseconds(union_ps + stretch.duration_ps);
    coverage.span_us = distance_us(first_ns, stretch.start_ns, stretch.duration_ps);
    return coverage;
}

struct coverage intervals_cover(GArray *intervals)
{
    struct coverage coverage = {0, NAN, NAN, NAN};
    int64_t sum_ps = 0;

    if (!LENGTH(intervals))
        return (struct coverage){0};
    if (!is_in_order(intervals))
        g_array_sort(intervals, by_start);
    if (AT(intervals, struct interval, 0)->start_ns != START_UNKNOWN)
        coverage = sweep(intervals);
    EACH (struct interval, interval, intervals)
        sum_ps += interval->duration_ps;
    coverage.sum_us = microseconds(sum_ps);
    return coverage;
}
