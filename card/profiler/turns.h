/* Puts launches in the order of time. */
#pragma once

#include "card/profiler/tally.h"

struct turn {
    uint64_t key;
    const struct kept_launch *launch;
};

/* A new array with a turn for each struct kept_launch. Those that start together keep their order,
 * and those with no start come first. */
struct turn *turns_by_start(const GArray *launches);
