/* How long a vector instruction holds its pipe. */
#pragma once

#include "base/chip.h"
#include "simulator/device/event.h"

/* If an instruction works in scratch that its spans do not show, its `number` tells of the banks:
 * it is the stride between a repeat's blocks, or this if two sources lie in the same groups. */
enum { UNSEEN_SOURCES_CONFLICT = -1 };

double vector_cycles(const struct chip *chip, const struct event *event);
