/* What a vector instruction gives its pipe to do. */
#pragma once

#include "simulator/device/event.h"
#include "simulator/replay/vector_work.h"

/* If an instruction works in scratch that its spans do not show, its `number` tells of the banks:
 * it is the stride between a repeat's blocks, or this if two sources lie in the same groups. */
enum { UNSEEN_SOURCES_CONFLICT = -1 };

struct vector_work vector_work_of(const struct event *event);
