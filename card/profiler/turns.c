/* A radix sort, lowest digit first. g_array_sort is too slow for a million launches. */
#include "card/profiler/turns.h"

#include "base/array.h"

enum { DIGIT_BITS = 10, DIGITS = 1 << DIGIT_BITS };

static void sort_by_digit(const struct turn *from, struct turn *to, size_t count, int shift)
{
    size_t places[DIGITS + 1] = {0};

    for (size_t i = 0; i < count; i++)
        places[(from[i].key >> shift) % DIGITS + 1]++;
    for (int digit = 1; digit < DIGITS; digit++)
        places[digit] += places[digit - 1];
    for (size_t i = 0; i < count; i++)
        to[places[(from[i].key >> shift) % DIGITS]++] = from[i];
}

struct turn *turns_by_start(const GArray *launches)
{
    struct turn *turns = g_new0(struct turn, launches->len);
    g_autofree struct turn *spare = g_new0(struct turn, launches->len);
    uint64_t varying = 0; /* the bits in which keys differ */

    for (guint i = 0; i < launches->len; i++) {
        const struct kept_launch *launch = AT(launches, struct kept_launch, i);

        turns[i] = (struct turn){(uint64_t)launch->ran.start_ns - (uint64_t)START_UNKNOWN, launch};
        varying |= turns[i].key ^ turns[0].key;
    }
    for (int shift = 0; shift < 64 && varying >> shift; shift += DIGIT_BITS) {
        struct turn *sorted = spare;

        sort_by_digit(turns, sorted, launches->len, shift);
        spare = turns;
        turns = sorted;
    }
    return turns;
}
