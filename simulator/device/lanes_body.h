/* The one text of struct lanes, compiled once for each instruction set. The file that includes it
 * has included lanes_types.h, and defined square_root, widen_halves and narrow_halves. */
#pragma once

#include "base/dtype.h"
#include "simulator/device/lanes.h"
#include "simulator/device/lanes_math.h"

/* Runs a statement for each vector `i` of the first `count` lanes. */
#define FOR_VECTORS for (size_t i = 0; i < (count + LANES - 1) / LANES; i++)

/* A lane_function whose result is an expression of the vectors *a and *b. */
#define LANE_FUNCTION(name, type, expression)                                                      \
    static LANE_TARGET void each_##name(union chunk *out, const union chunk *first,                \
                                        const union chunk *second, size_t count)                   \
    {                                                                                              \
        FOR_VECTORS                                                                                \
        {                                                                                          \
            const type *a = (const type *)first + i;                                               \
            const type *b = (const type *)second + i;                                              \
                                                                                                   \
            (void)b;                                                                               \
            ((type *)out)[i] = (expression);                                                       \
        }                                                                                          \
    }

LANE_INLINE ints rectified_short(ints x)
{
    return choose_ints(x > INT16_MAX, (ints){0} + INT16_MAX, x & (x > 0));
}

/* clang-format off */
LANE_FUNCTION(add,               reals, *a + *b)
LANE_FUNCTION(subtract,          reals, *a - *b)
LANE_FUNCTION(multiply,          reals, *a * *b)
LANE_FUNCTION(divide,            reals, *a / *b)
LANE_FUNCTION(maximum,           reals, maximum(*a, *b))
LANE_FUNCTION(minimum,           reals, minimum(*a, *b))
LANE_FUNCTION(leaky_relu,        reals, choose((ints)*a < 0, *a * *b, *a))
LANE_FUNCTION(absolute,          reals, magnitude_of(*a))
LANE_FUNCTION(relu,              reals, maximum(*a, all(0)))
LANE_FUNCTION(add_relu,          reals, maximum(*a + *b, all(0)))
LANE_FUNCTION(sub_relu,          reals, maximum(*a - *b, all(0)))
LANE_FUNCTION(exponential,       reals, exponential(*a))
LANE_FUNCTION(logarithm,         reals, logarithm(*a))
LANE_FUNCTION(square_root,       reals, square_root(*a))
LANE_FUNCTION(rough_rsqrt,       reals, rough_rsqrt(*a))
LANE_FUNCTION(rough_inverse,     reals, rough_inverse(*a))
LANE_FUNCTION(add_integers,      words, *a + *b)
LANE_FUNCTION(sub_integers,      words, *a - *b)
LANE_FUNCTION(mul_integers,      words, *a * *b)
LANE_FUNCTION(max_integers,      ints,  choose_ints(*a > *b, *a, *b))
LANE_FUNCTION(min_integers,      ints,  choose_ints(*a < *b, *a, *b))
LANE_FUNCTION(relu_integers,     ints,  *a & (*a > 0))
LANE_FUNCTION(add_relu_shorts,   ints,  rectified_short(*a + *b))
LANE_FUNCTION(sub_relu_shorts,   ints,  rectified_short(*a - *b))
LANE_FUNCTION(and_bits,          words, *a & *b)
LANE_FUNCTION(or_bits,           words, *a | *b)
LANE_FUNCTION(not_bits,          words, ~*a)
#define each_none NULL
/* clang-format on */

#define WIDENED(packed) __builtin_convertvector(((const packed *)from)[i], ints)

static LANE_TARGET void load_lanes(union chunk *to, const uint8_t *from, enum optim_dtype dtype,
                                   size_t count)
{
    ints *out = (ints *)to;

    if (dtype == OPTIM_FLOAT16)
        FOR_VECTORS out[i] = (ints)widen_halves((const packed_uint16 *)from + i);
    else if (dtype == OPTIM_BFLOAT16)
        FOR_VECTORS out[i] = (ints)((words)WIDENED(packed_uint16) << 16);
    else if (dtype == OPTIM_INT16 || dtype == OPTIM_UINT16) /* unsigned ones are only ever bits */
        FOR_VECTORS out[i] = WIDENED(packed_int16);
    else if (dtype == OPTIM_INT8)
        FOR_VECTORS out[i] = WIDENED(packed_int8);
    else if (dtype == OPTIM_UINT8)
        FOR_VECTORS out[i] = WIDENED(packed_uint8);
    else
        FOR_VECTORS out[i] = WIDENED(packed_int32);
}

/* Processors differ in the NaN that they make, so all become the one with every bit but the sign.
 */
LANE_INLINE reals with_one_nan(reals x)
{
    return choose(is_nan(x), (reals)((ints){0} + MAGNITUDE_BITS), x);
}

LANE_INLINE ints bfloat16_bits(reals x)
{
    words nearest = ((words)x + 0x7fffU + ((words)x >> 16 & 1U)) >> 16;

    return choose_ints(is_nan(x), (ints){0} + 0x7fff, (ints)nearest);
}

#define NARROW(packed, value) ((packed *)to)[i] = __builtin_convertvector(value, packed)

static LANE_TARGET void store_lanes(uint8_t *to, const union chunk *from, enum optim_dtype dtype,
                                    size_t count)
{
    const reals *x = (const reals *)from;

    if (dtype == OPTIM_FLOAT16)
        FOR_VECTORS narrow_halves((packed_uint16 *)to + i, with_one_nan(x[i]));
    else if (dtype == OPTIM_FLOAT32)
        FOR_VECTORS NARROW(packed_int32, (ints)with_one_nan(x[i]));
    else if (dtype == OPTIM_BFLOAT16)
        FOR_VECTORS NARROW(packed_uint16, bfloat16_bits(x[i]));
    else if (dtype == OPTIM_INT16 || dtype == OPTIM_UINT16)
        FOR_VECTORS NARROW(packed_uint16, (ints)x[i]);
    else if (dtype == OPTIM_INT32)
        FOR_VECTORS NARROW(packed_int32, (ints)x[i]);
    else
        FOR_VECTORS NARROW(packed_uint8, (ints)x[i]);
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
    const struct float_format float16 = {0x1p-10F, 0x1p-14F, 0x1.ffcp15F};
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

#define ON_REALS(name, form, types, cost, real, integer) each_##real,
#define ON_INTEGERS(name, form, types, cost, real, integer) each_##integer,

static const struct lanes these_lanes = {
    .load = load_lanes,
    .store = store_lanes,
    .round = round_lanes,
    .to_integers = lanes_to_integers,
    .to_reals = lanes_to_reals,
    .on_reals = {OPTIM_OPERATIONS(ON_REALS)},
    .on_integers = {OPTIM_OPERATIONS(ON_INTEGERS)},
};
