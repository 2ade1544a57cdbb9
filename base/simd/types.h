/* The compiler's vector types, and what an instruction set has to supply for them.
 *
 * Code that is written in these terms is one text, which is compiled twice: after portable.h and
 * after native.h. Each of those defines LANES, the floats in a vector; LANE_TARGET, the attributes
 * of its functions; INSTRUCTION_SET, its name; and the functions that are declared here. All give
 * the same bits, except that arithmetic may give any NaN. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define VECTOR(type, count) type __attribute__((vector_size(sizeof(type) * (count)), may_alias))
enum { DOUBLE_LANES = LANES / 2 };

typedef VECTOR(float, LANES) reals;
typedef VECTOR(int32_t, LANES) ints; /* also masks: 0 or -1 */
typedef VECTOR(uint32_t, LANES) words;
typedef VECTOR(uint16_t, LANES) shorts;
typedef VECTOR(double, DOUBLE_LANES) doubles;
typedef VECTOR(uint64_t, DOUBLE_LANES) longs;

/* Elements as they lie in memory, at any address. */
#define PACKED(type, count) VECTOR(type, count) __attribute__((aligned(1)))
typedef PACKED(int8_t, LANES) packed_int8;
typedef PACKED(uint8_t, LANES) packed_uint8;
typedef PACKED(int16_t, LANES) packed_int16;
typedef PACKED(uint16_t, LANES) packed_uint16;
typedef PACKED(int32_t, LANES) packed_int32;
typedef PACKED(float, LANES) packed_reals;
typedef PACKED(double, DOUBLE_LANES) packed_doubles;
typedef PACKED(uint64_t, DOUBLE_LANES) packed_longs;

#define LANE_INLINE static inline __attribute__((always_inline)) LANE_TARGET

enum { MAGNITUDE_BITS = 0x7fffffff, EXPONENT_BITS = 0x7f800000, FRACTION_WIDTH = 23 };

LANE_INLINE reals choose(ints mask, reals if_set, reals if_clear);
LANE_INLINE ints is_nan(reals x);
/* NaN wins, and 0 is above -0. */
LANE_INLINE reals maximum(reals a, reals b);
LANE_INLINE reals square_root(reals x);
/* Every other lane of `a`, then of `b`. */
LANE_INLINE reals even_lanes(reals a, reals b);
LANE_INLINE reals odd_lanes(reals a, reals b);

/* As in base/float16.h, NaN included. */
LANE_INLINE reals widen_halves(shorts x);
LANE_INLINE shorts narrow_halves(reals x);
/* Between 16 bits and the upper 16 bits of 32. */
LANE_INLINE words raise_shorts(shorts x);
LANE_INLINE shorts upper_shorts(words x);

/* C's casts, between one vector of floats or integers and two of doubles. */
LANE_INLINE doubles first_doubles(reals x);
LANE_INLINE doubles last_doubles(reals x);
LANE_INLINE reals doubles_to_reals(doubles first, doubles last);
LANE_INLINE ints doubles_to_ints(doubles first, doubles last);
/* Of numbers; for NaN, or zeros of both signs, either. */
LANE_INLINE doubles larger(doubles a, doubles b);
LANE_INLINE doubles round_down(doubles x);
LANE_INLINE bool is_any_set(longs mask);

LANE_INLINE reals all(float value)
{
    return value - (reals){0};
}

LANE_INLINE doubles all_doubles(double value)
{
    return value - (doubles){0};
}

LANE_INLINE ints choose_ints(ints mask, ints if_set, ints if_clear)
{
    return (ints)choose(mask, (reals)if_set, (reals)if_clear);
}

LANE_INLINE doubles choose_doubles(longs mask, doubles if_set, doubles if_clear)
{
    return (doubles)choose((ints)mask, (reals)if_set, (reals)if_clear);
}

LANE_INLINE reals magnitude_of(reals x)
{
    return (reals)((ints)x & MAGNITUDE_BITS);
}

LANE_INLINE doubles magnitude_of_doubles(doubles x)
{
    return (doubles)((longs)x & (uint64_t)INT64_MAX);
}

LANE_INLINE reals with_sign_of(reals magnitude, reals x)
{
    return (reals)((ints)magnitude | ((ints)x & ~MAGNITUDE_BITS));
}

/* To the nearest bfloat16, ties to even. Not for NaN. */
LANE_INLINE words round_to_upper_shorts(reals x)
{
    return (words)x + 0x7fffU + ((words)x >> 16 & 1U);
}
