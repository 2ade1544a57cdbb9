/* The functions that OPTIM_OPERATIONS names, on one vector of lanes. Special values follow the
 * "INF/NAN mode" columns of the boundary value tables in the Ascend C API reference. */
#pragma once

#include <float.h>
#include <math.h>

/* ln 2 in two parts; the first is short, so that its product with any exponent is exact. */
#define LN2_HIGH 0x1.62e4p-1F
#define LN2_LOW 0x1.7f7d1cp-20F

LANE_INLINE reals minimum(reals a, reals b)
{
    return -maximum(-a, -b);
}

LANE_INLINE reals power_of_two(ints exponent)
{
    return (reals)((words)(exponent + 127) << FRACTION_WIDTH);
}

/* 2^n * e^r with |r| <= ln 2 / 2, where the series is good to a tenth of an ulp by its 7th power.
 */
LANE_INLINE reals exponential(reals x)
{
    reals bounded = choose(x < 89.0F, choose(x > -105.0F, x, all(-105.0F)), all(89.0F));
    reals n = bounded * (float)M_LOG2E + 0x1.8p23F - 0x1.8p23F;
    reals high = bounded - n * LN2_HIGH;
    reals low = n * LN2_LOW;
    reals r = high - low;
    reals tail = 1.0F / 24 + r * (1.0F / 120 + r * (1.0F / 720 + r * (1.0F / 5040)));
    reals series = 1.0F + (high + (r * r * (0.5F + r * (1.0F / 6 + r * tail)) - low));
    ints exponent = __builtin_convertvector(n, ints);

    /* In two steps, since 2^n itself may not be a float. */
    reals result = series * power_of_two(exponent >> 1) * power_of_two(exponent - (exponent >> 1));

    return choose(is_nan(x), x, result);
}

/* n ln 2 + ln(1 + f) with 1 + f between the roots of 1/2 and 2, by the series of 2 atanh(s) for
 * s = f / (2 + f). It is arranged so that the exact f is added last. */
LANE_INLINE reals logarithm(reals x)
{
    const int32_t root_of_half = 0x3f3504f3;
    ints is_subnormal = x < FLT_MIN;
    ints above = (ints)magnitude_of(choose(is_subnormal, x * 0x1p24F, x)) - root_of_half;
    reals n = __builtin_convertvector((above >> FRACTION_WIDTH) - (is_subnormal & 24), reals);
    reals f = (reals)((above & ((1 << FRACTION_WIDTH) - 1)) + root_of_half) - 1.0F;
    reals s = f / (2.0F + f);
    reals z = s * s;
    reals series = z * (2.0F / 3 + z * (2.0F / 5 + z * (2.0F / 7 + z * (2.0F / 9))));
    reals half_square = 0.5F * f * f;
    reals result = n * LN2_HIGH + (f - (half_square - (s * (half_square + series) + n * LN2_LOW)));

    result = choose(x == INFINITY, x, result);
    return choose(x > 0.0F, result, choose(x == 0.0F, all(-INFINITY), all(NAN)));
}

/* Reciprocal and Rsqrt are table look-ups: the input picks an interval by its first bits, and the
 * result is that of the interval's middle, to 9 significant bits. With 8 and 7 bits of input this
 * gives every figure of the examples on their pages in the API reference. */
LANE_INLINE reals middle_of_interval(reals x, int fraction_bits)
{
    int32_t half_step = 1 << (FRACTION_WIDTH - 1 - fraction_bits);
    ints is_normal = (magnitude_of(x) >= FLT_MIN) & (magnitude_of(x) <= FLT_MAX);

    return choose(is_normal, (reals)(((ints)x & -half_step) | half_step), x);
}

LANE_INLINE reals to_nine_bits(reals x)
{
    return choose(is_nan(x), x, (reals)(((words)x + 0x4000U) & ~0x7fffU));
}

LANE_INLINE reals rough_inverse(reals x)
{
    return to_nine_bits(1.0F / middle_of_interval(x, 8));
}

LANE_INLINE reals rough_rsqrt(reals x)
{
    return to_nine_bits(1.0F / square_root(middle_of_interval(x, 7)));
}
