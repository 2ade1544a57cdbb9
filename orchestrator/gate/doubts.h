/* What the timing model may have wrong: a simulated gain must not rest on a guessed constant. */
#pragma once

#include "base/chip.h"
#include "base/scenario.h"

/* A new list (struct scenario): each uncalibrated constant of the chip halved and doubled, and then
 * all of them at once. */
GArray *doubts_list(const struct chip *chip);

/* The assumption behind the name of such a scenario, as "with ... halved". */
struct text doubt_describe(const char *name);
