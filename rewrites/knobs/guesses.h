/* Where the estimate cannot follow a constant, other values are simply timed. */
#pragma once

#include "rewrites/knobs/proposal.h"

/* Adds a list of struct option for each of `constants` that may be a tile or a threshold and is not
 * among `seen` (const struct constant), or whose cases belie the estimate. The likeliest come
 * first. */
void guesses_add(GPtrArray *families, const struct tiling *tiling, const GArray *constants,
                 GPtrArray *seen);

/* The same list for a least length for each core; else NULL. What a core costs to start and what it
 * saves are too close for an estimate. */
GArray *guesses_for_least_work(const struct tiling *tiling, const struct constant *constant);
