/* Tiles that a core stores to GM, and loads again in the same turn of the same loop. */
#pragma once

#include "checkers/facts/ascendc.h"

struct round_trip {
    const struct gm_copy *store, *load;
};

/* Those among `copies` (struct gm_copy) that are sure to have the same address and length, with no
 * other core and no atomic sum between; each load once. The result borrows from `copies`. */
GArray *round_trips(const struct source_model *source, const GArray *copies);
