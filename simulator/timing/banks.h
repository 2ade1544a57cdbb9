/* What conflicts between UB's banks add to a vector instruction. */
#pragma once

#include "simulator/device/event.h"

/* The cycles that its operands take beyond one for each beat. A repeat has 1, 2 or 4 `beats`, which
 * share its blocks. */
uint32_t bank_stalls(const struct operand_path paths[EVENT_MAX_SPANS], uint32_t repeats,
                     uint32_t beats);
