/* The one text of struct conversions (base/simd/types.h). */
#pragma once

#include "base/conversions.h"
#include "base/dtype.h"

#define FOR_VECTORS for (size_t i = 0; i < count / LANES; i++)

LANE_INLINE void put_doubles(double *to, size_t i, reals x)
{
    ((packed_doubles *)to)[2 * i] = first_doubles(x);
    ((packed_doubles *)to)[2 * i + 1] = last_doubles(x);
}

static LANE_TARGET size_t load_vectors(double *to, const void *from, enum optim_dtype dtype,
                                       size_t count)
{
    if (dtype == OPTIM_FLOAT16)
        FOR_VECTORS put_doubles(to, i, widen_halves(((const packed_uint16 *)from)[i]));
    else if (dtype == OPTIM_BFLOAT16)
        FOR_VECTORS put_doubles(to, i, (reals)raise_shorts(((const packed_uint16 *)from)[i]));
    else if (dtype == OPTIM_FLOAT32)
        FOR_VECTORS put_doubles(to, i, ((const packed_reals *)from)[i]);
    else
        return 0;
    return count - count % LANES;
}

LANE_INLINE reals to_odd_floats(doubles first, doubles last)
{
    return doubles_to_reals((doubles)ROUNDED_TO_ODD((longs)first),
                            (doubles)ROUNDED_TO_ODD((longs)last));
}

/* A NaN that was a double is quiet already. */
LANE_INLINE shorts narrow_bfloat16(reals x)
{
    return upper_shorts((words)choose(is_nan(x), x, (reals)round_to_upper_shorts(x)));
}

/* NaN gives 0. */
LANE_INLINE doubles clamped(doubles x, doubles lowest, doubles highest)
{
    doubles high = (doubles)((longs)(x > highest) & (longs)highest);

    return choose_doubles((longs)(x <= highest), larger(x, lowest), high);
}

#define FIRST (((const packed_doubles *)from)[2 * i])
#define LAST (((const packed_doubles *)from)[2 * i + 1])
#define STORE_INTEGERS(packed)                                                                     \
    ((packed *)to)[i] = __builtin_convertvector(                                                   \
        doubles_to_ints(clamped(FIRST, lowest, highest), clamped(LAST, lowest, highest)), packed)

static LANE_TARGET size_t store_vectors(void *to, const double *from, enum optim_dtype dtype,
                                        size_t count)
{
    doubles lowest = all_doubles(dtype_lowest(dtype)), highest = all_doubles(dtype_highest(dtype));
    packed_uint16 *to_shorts = to;
    packed_reals *to_reals = to;

    if (dtype == OPTIM_FLOAT16)
        FOR_VECTORS to_shorts[i] = narrow_halves(to_odd_floats(FIRST, LAST));
    else if (dtype == OPTIM_BFLOAT16)
        FOR_VECTORS to_shorts[i] = narrow_bfloat16(to_odd_floats(FIRST, LAST));
    else if (dtype == OPTIM_FLOAT32)
        FOR_VECTORS to_reals[i] = doubles_to_reals(FIRST, LAST);
    else if (dtype == OPTIM_INT8 || dtype == OPTIM_UINT8)
        FOR_VECTORS STORE_INTEGERS(packed_uint8);
    else if (dtype == OPTIM_INT16 || dtype == OPTIM_UINT16)
        FOR_VECTORS STORE_INTEGERS(packed_uint16);
    else if (dtype == OPTIM_INT32)
        FOR_VECTORS STORE_INTEGERS(packed_int32);
    else
        return 0;
    return count - count % LANES;
}

#define THESE_CONVERSIONS                                                                          \
    {                                                                                              \
        INSTRUCTION_SET, load_vectors, store_vectors                                               \
    }
