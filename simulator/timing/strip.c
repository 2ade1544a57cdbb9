#include "simulator/timing/strip.h"

void strip_clear(struct strip *strip)
{
    g_clear_pointer(&strip->stretches, g_array_unref);
    strip->grain_us = 0;
}

/* The grain at least doubles each time, so a strip is gone over only a few dozen times. */
void strip_fit(struct strip *strip, guint room)
{
    while (LENGTH(strip->stretches) > room) {
        struct stretch *first = array_begin(strip->stretches), *kept = first;
        double span_us = strip_last(strip)->end_us - first->start_us;

        strip->grain_us = MAX(2 * strip->grain_us, span_us / room);
        for (const struct stretch *next = first + 1; next != array_end(strip->stretches); next++)
            if (!stretch_absorb(kept, next, strip->grain_us))
                *++kept = *next;
        g_array_set_size(strip->stretches, (guint)(kept - first) + 1);
    }
}

void strip_pour(struct strip *to, const struct strip *from, double start_us, double end_us,
                double shift_us, guint room)
{
    EACH (const struct stretch, each, from->stretches) {
        struct stretch moved = *each;

        moved.start_us += shift_us;
        moved.end_us += shift_us;
        if (each->end_us > start_us && each->start_us < end_us)
            strip_add(to, &moved, room);
    }
}
