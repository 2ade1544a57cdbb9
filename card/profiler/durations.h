/* Statistics of a GArray of durations, as int64_t picoseconds. */
#pragma once

#include "card/profiler/card_profile.h"

double durations_median_us(const GArray *durations); /* NaN for none */
/* `durations` are in the order of time. */
struct slow_start durations_slow_start(const GArray *durations);
