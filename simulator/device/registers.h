/* The vector unit's mask, saturation and result registers. */
#pragma once

#include "simulator/device/lanes.h"
#include "simulator/device/walk.h"

/* Most calls with a count leave normal mode and a full mask behind. */
static inline void vector_forget_mask(void)
{
    core->state.vector.mask = (struct mask_register){0};
}

/* Sets the mask to the first `count` of a repeat's lanes. */
void mask_set_lanes(int64_t count, uint32_t lanes);
/* Sets it as a repeat form asks, if that does. */
void mask_set_for(const struct optim_repeats *repeats, uint32_t lanes);
/* Its value in counter mode. */
uint64_t mask_count(void);
/* The lanes that it chooses: in normal mode, of each of `repeats` repeats. */
struct sweep mask_sweep(int64_t repeats, uint32_t lanes);

/* In saturation mode, these two make half and bfloat16 results finite, and NaN 0. */

/* Gives float lanes the values that they would have as elements. */
void round_results(union chunk *chunk, enum optim_dtype dtype, size_t count);
/* Stores exactly `count` elements. */
void store_results(uint8_t *to, union chunk *from, enum optim_dtype dtype, size_t count);

/* Reports it if the register has no value. `setter` is what would give it one. */
void register_check(const struct result_register *result, const char *setter);
