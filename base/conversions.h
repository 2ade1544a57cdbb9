/* The part of dtype_load and dtype_store that goes in vectors. Each function converts the first
 * elements of a run and returns how many: all but a tail, or none of a type that is seldom long. */
#pragma once

#include "base/dtype_id.h"
#include "base/simd/choice.h"

#include <float.h>
#include <stddef.h>
#include <stdint.h>

struct conversions {
    const char *instruction_set;
    size_t (*load)(double *to, const void *from, enum optim_dtype dtype, size_t count);
    size_t (*store)(void *to, const double *from, enum optim_dtype dtype, size_t count);
};
extern const struct conversions conversions_portable, conversions_native;

static inline const struct conversions *conversions_best(void)
{
    return simd_is_native ? &conversions_native : &conversions_portable;
}

/* Rounds the bits of a double to odd at 13 bits, two more than a half has, so that rounding again
 * to 16 bits is as good as rounding once. A float holds that exactly unless it is too small or
 * large for either format. */
#define BELOW_13_BITS ((UINT64_C(1) << (DBL_MANT_DIG - 13)) - 1)
#define ROUNDED_TO_ODD(bits) (((bits) | (((bits)&BELOW_13_BITS) + BELOW_13_BITS)) & ~BELOW_13_BITS)
