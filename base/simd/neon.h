/* types.h for aarch64. Every such processor has these instructions, and Linux starts a process with
 * the settings that they need: rounding to nearest, subnormals kept, NaN payloads passed on. */
#pragma once

#include <arm_neon.h>

#define INSTRUCTION_SET "neon"
#define LANES 4
#define LANE_TARGET
#include "base/simd/types.h"

LANE_INLINE reals choose(ints mask, reals if_set, reals if_clear)
{
    return vbslq_f32((uint32x4_t)mask, if_set, if_clear);
}

LANE_INLINE ints is_nan(reals x)
{
    return (ints)~vceqq_f32(x, x);
}

LANE_INLINE reals maximum(reals a, reals b)
{
    return vmaxq_f32(a, b);
}

LANE_INLINE reals square_root(reals x)
{
    return vsqrtq_f32(x);
}

LANE_INLINE reals even_lanes(reals a, reals b)
{
    return vuzp1q_f32(a, b);
}

LANE_INLINE reals odd_lanes(reals a, reals b)
{
    return vuzp2q_f32(a, b);
}

LANE_INLINE reals widen_halves(shorts x)
{
    return vcvt_f32_f16(vreinterpret_f16_u16(x));
}

LANE_INLINE shorts narrow_halves(reals x)
{
    return vreinterpret_u16_f16(vcvt_f16_f32(x));
}

LANE_INLINE words raise_shorts(shorts x)
{
    return vshll_n_u16(x, 16);
}

LANE_INLINE shorts upper_shorts(words x)
{
    return vshrn_n_u32(x, 16);
}

LANE_INLINE doubles first_doubles(reals x)
{
    return vcvt_f64_f32(vget_low_f32(x));
}

LANE_INLINE doubles last_doubles(reals x)
{
    return vcvt_high_f64_f32(x);
}

LANE_INLINE reals doubles_to_reals(doubles first, doubles last)
{
    return vcvt_high_f32_f64(vcvt_f32_f64(first), last);
}

LANE_INLINE ints doubles_to_ints(doubles first, doubles last)
{
    return vuzp1q_s32((int32x4_t)vcvtq_s64_f64(first), (int32x4_t)vcvtq_s64_f64(last));
}

LANE_INLINE doubles larger(doubles a, doubles b)
{
    return vmaxq_f64(a, b);
}

LANE_INLINE doubles round_down(doubles x)
{
    return vrndmq_f64(x);
}

LANE_INLINE bool is_any_set(longs mask)
{
    return vmaxvq_u32((uint32x4_t)mask) != 0;
}
