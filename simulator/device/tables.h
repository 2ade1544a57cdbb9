/* A kernel's constant tables at file scope, which on a card are in GM. */
#pragma once

#include "simulator/device/allocation.h"

/* What stands for them all, if the range is read-only data of the running kernel's library; else
 * NULL. The library does not say where one table ends and the next begins. */
struct allocation *tables_at(const void *address, uint64_t bytes);
