/* Keeps this machine's memory busy while the simulator works on other things.
 *
 * A tile is mostly followed by the next one in GM. So what lies behind a long copy is prefetched, a
 * few lines at a time between other work. That changes nothing but how long a call takes. */
#pragma once

#include <stddef.h>
#include <stdint.h>

extern int read_ahead_ranges; /* that wait */

/* A copy has moved these bytes of GM. */
void read_ahead_follow(const uint8_t *start, size_t bytes);
void read_ahead_fetch(void);

/* For about every 50 ns of work. */
static inline void read_ahead_step(void)
{
    if (read_ahead_ranges)
        read_ahead_fetch();
}
