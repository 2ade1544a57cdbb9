/* Stores that combine their values with those in GM. */
#pragma once

#include "simulator/device/core.h"

static inline bool atomic_is_on(void)
{
    return core->state.copying.atomic != OPTIM_ATOMIC_NONE;
}

/* Checks the mode against a store of `dtype`, before its event. */
void atomic_check_store(enum optim_dtype dtype);
/* One row of such a store. It marks what it leaves defined as written. */
void atomic_store(uint8_t *to, const uint8_t *from, uint64_t bytes);
/* At the end of a block. */
void atomic_check_leftover(void);
