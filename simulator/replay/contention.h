/* How long cores take that share one memory system. */
#pragma once

#include "base/chip.h"

/* The time of a launch whose slowest core alone would need `core_us`, and whose traffic alone
 * `memory_us`. `bytes` has what each core moves, and is left sorted. */
double contention_us(const struct chip *chip, double core_us, double memory_us, double *bytes,
                     int cores);
