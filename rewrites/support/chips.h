/* The chips besides A2 that an operator is built for, which new code must compile on too. */
#pragma once

#include "checkers/source/model.h"

/* May new code call DataCopyPad? Not if the OpDef lists a chip that lacks it, unless the kernel
 * calls it already, whatever the chip. */
bool chips_have_padded_copy(const struct source_model *model);
