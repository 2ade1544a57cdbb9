/* What the timing model may have wrong: a simulated gain must not rest on a guess. */
#pragma once

#include "base/chip.h"
#include "base/scenario.h"

/* A new list (struct scenario): each uncalibrated constant of the chip halved and doubled, then
 * all of them at once, and then the kernel's own arithmetic free and doubled. */
GArray *doubts_list(const struct chip *chip);

/* Whether a gain so large has to hold in the scenario of that name. */
bool doubt_applies(const char *name, double speedup);

/* The assumption behind the name of such a scenario, as "with ... halved". */
struct text doubt_describe(const char *name);
