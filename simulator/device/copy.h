/* One copy of the hardware, for the calls that are made of several. */
#pragma once

#include "simulator/device/core.h"

/* Checks and makes it, as a part of the call that is under way. */
void copy_issue(const struct optim_copy *copy);
