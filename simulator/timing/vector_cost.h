/* What a vector instruction gives its pipe to do. */
#pragma once

#include "simulator/device/event.h"
#include "simulator/replay/vector_work.h"

struct vector_work vector_work_of(const struct event *event);
