/* What one instruction costs. */
#pragma once

/* It holds its pipe for the longer of `work` and `least`, and its result is there `latency` later.
 */
struct cycles {
    double work;
    double least;
    double latency;
};

static inline double cycles_busy(struct cycles cycles)
{
    return cycles.work > cycles.least ? cycles.work : cycles.least;
}

/* How much of its costs a step is charged: each is 1, unless a scenario changes it. */
struct weight {
    double fixed; /* what a call costs however little it does: its issue, `least` and `latency` */
    double work;
    double bytes; /* its traffic */
};
#define FULL_WEIGHT ((struct weight){1, 1, 1})
