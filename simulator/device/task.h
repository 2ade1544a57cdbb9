/* The kind of a launch, and its workspace. */
#pragma once

#include "simulator/device/scheduler.h"

/* Fills in the launch's task, if the kernel declares one, and from that its blocks. */
void task_resolve(struct launch *launch);
bool task_is_mixed(void);
