/* Sends a nest's scalar results to GM through UB. A copy writes just its own bytes, so every turn
 * can go to another core, and not only every line of results. */
#pragma once

#include "base/chip.h"
#include "rewrites/spread/nest.h"

/* Does each turn work through a loop for less than a line of results? */
bool staging_may_pay(const struct outline *outline, const struct nest *nest);
/* False unless SetValue on one member is all that touches an output, and UB is sure to have room.
 */
bool staging_write(struct patch *patch, const struct outline *outline, const struct chip *chip);
