/* Which rows of a profiler's window belong to which timed call. optim_card/sweep.py says how a
 * window is laid out. */
#pragma once

#include "base/timing.h"

/* Each case is called `warmup` times, and then sampled. */
struct window_plan {
    int cases;
    int warmup;
    int samples;
};

/* Reads a window's kernel_details.csv.
 *
 * Gives each of `times` its samples (without the host's time), launches, block dim and pipe shares.
 * `launches` holds on entry what earlier windows have shown, or 0. It stays 0 for a case that
 * provably launches nothing.
 *
 * If launches may have been lost, or cannot be told apart, says why and leaves `times` alone. */
const char *attribute_launches(const char *path, struct window_plan plan, struct case_time *times);
