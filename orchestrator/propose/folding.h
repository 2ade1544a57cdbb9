/* Whether the time of a copy whose knobs are left to run time holds for the real source.
 *
 * The compiler cannot fold such a knob: `i % TILE` becomes a division, where it would be a mask.
 * Only scalar arithmetic differs, so the time holds if the arithmetic takes none of it. */
#pragma once

#include "base/chip.h"

/* What to time the copy in (struct scenario). */
GArray *folding_scenarios(const struct chip *chip);
/* `evidence` is a list of struct evidence, with the times in those scenarios. */
bool folding_matters(const GArray *evidence);
