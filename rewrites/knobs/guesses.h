/* Where the estimate cannot follow a constant, other values are simply timed. */
#pragma once

#include "rewrites/knobs/proposal.h"

/* Adds a list of struct option for each of `constants` that may be a tile or a threshold and is not
 * among `seen` (const struct constant), the likeliest first. */
void guesses_add(GPtrArray *families, const struct tiling *tiling, const GArray *constants,
                 GPtrArray *seen);
