/* Medians by selection, a byte at a time: linear whatever the order, and with no copy. */
#include "card/profiler/durations.h"

#include "base/array.h"

#include <math.h>

enum { FEWEST_LAUNCHES = 8, STRAY_ONE_IN = 10, BYTE_VALUES = 256 };
static const double slow_factor = 1.5;
static const double slow_by_us = 1;

/* The one that would be at `rank` if they were sorted. None is negative. */
static int64_t select_rank(const int64_t *values, size_t count, size_t rank)
{
    uint64_t found = 0, known = 0; /* the upper bytes so far, and a mask of them */

    for (int shift = 56; shift >= 0; shift -= 8) {
        size_t counts[BYTE_VALUES] = {0};
        uint64_t byte = 0;

        for (size_t i = 0; i < count; i++)
            if (((uint64_t)values[i] & known) == found)
                counts[(values[i] >> shift) & 0xff]++;
        for (; rank >= counts[byte]; byte++)
            rank -= counts[byte];
        found |= byte << shift;
        known |= (uint64_t)0xff << shift;
    }
    return (int64_t)found;
}

static double median_us(const int64_t *values, size_t count)
{
    if (count == 0)
        return NAN;
    int64_t upper = select_rank(values, count, count / 2);
    int64_t lower = count % 2 ? upper : select_rank(values, count, count / 2 - 1);

    return microseconds(lower + (upper - lower) / 2);
}

double durations_median_us(const GArray *durations)
{
    return median_us(array_begin(durations), LENGTH(durations));
}

/* Slow launches that come back later are a pattern of the work, and no start. */
struct slow_start durations_slow_start(const GArray *durations)
{
    const int64_t *values = array_begin(durations);
    size_t count = LENGTH(durations), first = 0, strays = 0;

    if (count < FEWEST_LAUNCHES)
        return (struct slow_start){0};
    double settled_us = median_us(values + count / 2, count - count / 2);
    double slow_us = MAX(settled_us * slow_factor, settled_us + slow_by_us);

    while (first < count && microseconds(values[first]) > slow_us)
        first++;
    for (size_t i = first; i < count; i++)
        strays += microseconds(values[i]) > slow_us;
    if (first == 0 || strays * STRAY_ONE_IN > count - first)
        return (struct slow_start){0};
    return (struct slow_start){(int)first, median_us(values, first),
                               median_us(values + first, count - first)};
}
