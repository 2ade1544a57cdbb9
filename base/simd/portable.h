/* types.h in plain C, for any processor. The others are held to this one. */
#pragma once

#include "base/float16.h"

#include <math.h>

#define INSTRUCTION_SET "portable"
#define LANES 4
#define LANE_TARGET
#include "base/simd/types.h"

#define EACH_OF_FOUR(function, x)                                                                  \
    {                                                                                              \
        function((x)[0]), function((x)[1]), function((x)[2]), function((x)[3])                     \
    }

LANE_INLINE reals choose(ints mask, reals if_set, reals if_clear)
{
    return (reals)((mask & (ints)if_set) | (~mask & (ints)if_clear));
}

LANE_INLINE ints is_nan(reals x)
{
    return (ints)magnitude_of(x) > EXPONENT_BITS;
}

LANE_INLINE reals maximum(reals a, reals b)
{
    return choose(a == b, (reals)((ints)a & (ints)b), choose((a > b) | is_nan(a), a, b));
}

LANE_INLINE reals square_root(reals x)
{
    return (reals)EACH_OF_FOUR(sqrtf, x);
}

LANE_INLINE reals even_lanes(reals a, reals b)
{
    return (reals){a[0], a[2], b[0], b[2]};
}

LANE_INLINE reals odd_lanes(reals a, reals b)
{
    return (reals){a[1], a[3], b[1], b[3]};
}

/* These two are long, and would be inlined into every loop. */
static __attribute__((noinline, unused)) reals widen_four_halves(shorts x)
{
    return (reals)EACH_OF_FOUR(optim_float16_widen, x);
}

static __attribute__((noinline, unused)) shorts narrow_four_halves(reals x)
{
    return (shorts)EACH_OF_FOUR(optim_float16_narrow, x);
}

LANE_INLINE reals widen_halves(shorts x)
{
    return widen_four_halves(x);
}

LANE_INLINE shorts narrow_halves(reals x)
{
    return narrow_four_halves(x);
}

LANE_INLINE words raise_shorts(shorts x)
{
    return __builtin_convertvector(x, words) << 16;
}

LANE_INLINE shorts upper_shorts(words x)
{
    return __builtin_convertvector(x >> 16, shorts);
}

LANE_INLINE doubles first_doubles(reals x)
{
    return (doubles){x[0], x[1]};
}

LANE_INLINE doubles last_doubles(reals x)
{
    return (doubles){x[2], x[3]};
}

LANE_INLINE reals doubles_to_reals(doubles first, doubles last)
{
    return (reals){(float)first[0], (float)first[1], (float)last[0], (float)last[1]};
}

LANE_INLINE ints doubles_to_ints(doubles first, doubles last)
{
    return (ints){(int32_t)first[0], (int32_t)first[1], (int32_t)last[0], (int32_t)last[1]};
}

LANE_INLINE doubles larger(doubles a, doubles b)
{
    return choose_doubles((longs)(a > b), a, b);
}

LANE_INLINE doubles round_down(doubles x)
{
    return (doubles){floor(x[0]), floor(x[1])};
}

LANE_INLINE bool is_any_set(longs mask)
{
    return (mask[0] | mask[1]) != 0;
}
