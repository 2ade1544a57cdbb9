/* The part of lanes_body.h that moves lanes to and from memory, and between types. */
#pragma once

#include "base/dtype.h"
#include "simulator/device/lanes.h"
#include "simulator/device/lanes_math.h"

#define LARGEST_HALF 0x1.ffcp15F

/* Runs a statement for each vector `i` of the first `count` lanes. */
#define FOR_VECTORS for (size_t i = 0; i < (count + LANES - 1) / LANES; i++)

/* Vector `i` of some floats of any width. With a constant `dtype`, only one branch is compiled. */
LANE_INLINE reals read_reals(const uint8_t *from, size_t i, enum optim_dtype dtype)
{
    if (dtype == OPTIM_FLOAT16)
        return widen_halves(((const packed_uint16 *)from)[i]);
    if (dtype == OPTIM_BFLOAT16)
        return (reals)raise_shorts(((const packed_uint16 *)from)[i]);
    return ((const packed_reals *)from)[i];
}

/* Processors differ in the NaN that they make, so all become the one with every bit but the sign.
 */
LANE_INLINE void write_reals(uint8_t *to, size_t i, enum optim_dtype dtype, reals x)
{
    reals bits = dtype == OPTIM_BFLOAT16 ? (reals)round_to_upper_shorts(x) : x;

    bits = choose(is_nan(x), (reals)((ints){0} + MAGNITUDE_BITS), bits);
    if (dtype == OPTIM_FLOAT16)
        ((packed_uint16 *)to)[i] = narrow_halves(bits);
    else if (dtype == OPTIM_BFLOAT16)
        ((packed_uint16 *)to)[i] = upper_shorts((words)bits);
    else
        ((packed_reals *)to)[i] = bits;
}

#define WIDENED(packed) __builtin_convertvector(((const packed *)from)[i], ints)

static LANE_TARGET void load_lanes(union chunk *to, const uint8_t *from, enum optim_dtype dtype,
                                   size_t count)
{
    ints *out = (ints *)to;

    if (dtype == OPTIM_FLOAT16)
        FOR_VECTORS out[i] = (ints)read_reals(from, i, OPTIM_FLOAT16);
    else if (dtype == OPTIM_BFLOAT16)
        FOR_VECTORS out[i] = (ints)read_reals(from, i, OPTIM_BFLOAT16);
    else if (dtype == OPTIM_INT16 || dtype == OPTIM_UINT16) /* unsigned ones are only ever bits */
        FOR_VECTORS out[i] = WIDENED(packed_int16);
    else if (dtype == OPTIM_INT8)
        FOR_VECTORS out[i] = WIDENED(packed_int8);
    else if (dtype == OPTIM_UINT8)
        FOR_VECTORS out[i] = WIDENED(packed_uint8);
    else
        FOR_VECTORS out[i] = WIDENED(packed_int32);
}

#define NARROWED(packed) ((packed *)to)[i] = __builtin_convertvector((ints)x[i], packed)

static LANE_TARGET void store_lanes(uint8_t *to, const union chunk *from, enum optim_dtype dtype,
                                    size_t count)
{
    const reals *x = (const reals *)from;

    if (dtype == OPTIM_FLOAT16)
        FOR_VECTORS write_reals(to, i, OPTIM_FLOAT16, x[i]);
    else if (dtype == OPTIM_FLOAT32)
        FOR_VECTORS write_reals(to, i, OPTIM_FLOAT32, x[i]);
    else if (dtype == OPTIM_BFLOAT16)
        FOR_VECTORS write_reals(to, i, OPTIM_BFLOAT16, x[i]);
    else if (dtype == OPTIM_INT16 || dtype == OPTIM_UINT16)
        FOR_VECTORS NARROWED(packed_uint16);
    else if (dtype == OPTIM_INT32)
        FOR_VECTORS NARROWED(packed_int32);
    else
        FOR_VECTORS NARROWED(packed_uint8);
}

static LANE_TARGET void cast_lanes(uint8_t *to, enum optim_dtype to_dtype, const uint8_t *from,
                                   enum optim_dtype from_dtype, size_t count)
{
    if (from_dtype == OPTIM_FLOAT16)
        FOR_VECTORS write_reals(to, i, OPTIM_FLOAT32, read_reals(from, i, OPTIM_FLOAT16));
    else if (from_dtype == OPTIM_BFLOAT16)
        FOR_VECTORS write_reals(to, i, OPTIM_FLOAT32, read_reals(from, i, OPTIM_BFLOAT16));
    else if (to_dtype == OPTIM_FLOAT16)
        FOR_VECTORS write_reals(to, i, OPTIM_FLOAT16, read_reals(from, i, OPTIM_FLOAT32));
    else
        FOR_VECTORS write_reals(to, i, OPTIM_BFLOAT16, read_reals(from, i, OPTIM_FLOAT32));
}

/* The lanes that a directed mode rounds away from zero. */
LANE_INLINE ints rounds_outwards(reals x, enum optim_rounding mode)
{
    if (mode == OPTIM_ROUND_FLOOR)
        return (ints)x < 0;
    if (mode == OPTIM_ROUND_CEIL)
        return (ints)x >= 0;
    return (ints){0};
}

/* Rounds a magnitude to a whole number. From 2^23 up every float is one, so adding that rounds. */
LANE_INLINE reals round_magnitude(reals magnitude, ints outwards, enum optim_rounding mode)
{
    reals nearest = choose(magnitude < 0x1p23F, magnitude + 0x1p23F - 0x1p23F, magnitude);
    reals below = choose(nearest > magnitude, nearest - 1.0F, nearest);
    reals rest = magnitude - below;

    if (mode == OPTIM_ROUND_NONE || mode == OPTIM_ROUND_RINT)
        return nearest;
    if (mode == OPTIM_ROUND_ROUND)
        outwards = rest >= 0.5F;
    if (mode == OPTIM_ROUND_ODD)
        outwards = ((ints)(below + 0x1p23F) & 1) == 0;
    return choose(outwards & (rest > 0.0F), below + 1.0F, below);
}

struct float_format {
    float epsilon;
    float smallest_normal;
    float largest;
};

/* Counts the value in units of the format's last place there, and rounds that count. */
LANE_INLINE reals round_to_format(reals x, struct float_format format, enum optim_rounding mode)
{
    reals binade = (reals)((ints)x & EXPONENT_BITS);
    reals unit = maximum(binade, all(format.smallest_normal)) * format.epsilon;
    ints outwards = rounds_outwards(x, mode);
    reals rounded = round_magnitude(magnitude_of(x) / unit, outwards, mode) * unit;

    /* What is rounded towards zero, or to odd, never overflows. */
    if (mode != OPTIM_ROUND_NONE && mode != OPTIM_ROUND_RINT && mode != OPTIM_ROUND_ROUND)
        rounded = choose(outwards, rounded, minimum(rounded, all(format.largest)));
    return choose(binade == INFINITY, x, with_sign_of(rounded, x));
}

/* The card gives 0 where IEEE 754 gives -0. */
LANE_INLINE reals round_to_whole(reals x, enum optim_rounding mode)
{
    return with_sign_of(round_magnitude(magnitude_of(x), rounds_outwards(x, mode), mode), x) + 0.0F;
}

static LANE_TARGET void round_lanes(union chunk *chunk, enum optim_dtype dtype,
                                    enum optim_rounding mode, size_t count)
{
    const struct float_format float16 = {0x1p-10F, 0x1p-14F, LARGEST_HALF};
    const struct float_format bfloat16 = {0x1p-7F, 0x1p-126F, 0x1.fep127F};
    reals *x = (reals *)chunk;

    if (dtype == OPTIM_FLOAT16)
        FOR_VECTORS x[i] = round_to_format(x[i], float16, mode);
    else if (dtype == OPTIM_BFLOAT16)
        FOR_VECTORS x[i] = round_to_format(x[i], bfloat16, mode);
    else
        FOR_VECTORS x[i] = round_to_whole(x[i], mode);
}

LANE_INLINE ints saturate(reals x, int32_t lowest, int32_t highest)
{
    ints too_low = x <= (float)lowest;
    ints too_high = x >= (float)highest;
    reals within = choose(too_low | too_high | is_nan(x), all(0), x);

    return __builtin_convertvector(within, ints) | (too_low & lowest) | (too_high & highest);
}

static LANE_TARGET void lanes_to_integers(union chunk *chunk, enum optim_dtype dtype, size_t count)
{
    int32_t lowest = (int32_t)dtype_lowest(dtype);
    int32_t highest = (int32_t)dtype_highest(dtype);
    ints *out = (ints *)chunk;

    FOR_VECTORS out[i] = saturate((reals)out[i], lowest, highest);
}

static LANE_TARGET void lanes_to_reals(union chunk *chunk, size_t count)
{
    reals *out = (reals *)chunk;

    FOR_VECTORS out[i] = __builtin_convertvector((ints)out[i], reals);
}
