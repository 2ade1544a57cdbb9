/* See read_ahead.h. */
#include "simulator/device/read_ahead.h"

enum { LINE_BYTES = 64, STEP_BYTES = 16 * LINE_BYTES, LEAST_BYTES = 4096, MOST_RANGES = 4 };

int read_ahead_ranges;

/* Addresses, since a prefetch may lie beyond any object. */
static struct range {
    uintptr_t next;
    uintptr_t end;
} ranges[MOST_RANGES];

void read_ahead_follow(const uint8_t *start, size_t bytes)
{
    uintptr_t end = (uintptr_t)start + bytes;
    int place = 0;

    if (bytes < LEAST_BYTES)
        return;
    /* It takes the place of the guess that it has made stale. */
    while (place < read_ahead_ranges && ranges[place].next - (uintptr_t)start > bytes)
        place++;
    if (place == MOST_RANGES)
        place--;
    else if (place == read_ahead_ranges)
        read_ahead_ranges++;
    ranges[place] = (struct range){end, end + bytes};
}

void read_ahead_fetch(void)
{
    struct range *range = &ranges[0];

    for (uintptr_t at = range->next; at < range->next + STEP_BYTES; at += LINE_BYTES)
        __builtin_prefetch((const void *)at, 0, 2);
    range->next += STEP_BYTES;
    if (range->next >= range->end)
        *range = ranges[--read_ahead_ranges];
}
