/* types.h for x86-64 processors with AVX2 and F16C. */
#pragma once

#include <immintrin.h>

#define INSTRUCTION_SET "avx2"
#define LANES 8
#define LANE_TARGET __attribute__((target("avx2,f16c")))
#include "base/simd/types.h"

LANE_INLINE reals choose(ints mask, reals if_set, reals if_clear)
{
    return _mm256_blendv_ps(if_clear, if_set, (reals)mask);
}

LANE_INLINE ints is_nan(reals x)
{
    return (ints)_mm256_cmp_ps(x, x, _CMP_UNORD_Q);
}

/* Of two zeros the instruction gives the second. A mask that is set is itself a NaN. */
LANE_INLINE reals maximum(reals a, reals b)
{
    return _mm256_or_ps(_mm256_and_ps(_mm256_max_ps(a, b), _mm256_max_ps(b, a)),
                        _mm256_cmp_ps(a, b, _CMP_UNORD_Q));
}

LANE_INLINE reals square_root(reals x)
{
    return _mm256_sqrt_ps(x);
}

/* A shuffle works within each half of a vector, which leaves the middle quarters exchanged. */
LANE_INLINE reals in_order(reals shuffled)
{
    return (reals)_mm256_permute4x64_pd((doubles)shuffled, _MM_SHUFFLE(3, 1, 2, 0));
}

LANE_INLINE reals even_lanes(reals a, reals b)
{
    return in_order(_mm256_shuffle_ps(a, b, _MM_SHUFFLE(2, 0, 2, 0)));
}

LANE_INLINE reals odd_lanes(reals a, reals b)
{
    return in_order(_mm256_shuffle_ps(a, b, _MM_SHUFFLE(3, 1, 3, 1)));
}

LANE_INLINE reals widen_halves(shorts x)
{
    return _mm256_cvtph_ps((__m128i)x);
}

LANE_INLINE shorts narrow_halves(reals x)
{
    return (shorts)_mm256_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT);
}

LANE_INLINE words raise_shorts(shorts x)
{
    return (words)_mm256_cvtepu16_epi32((__m128i)x) << 16;
}

LANE_INLINE shorts upper_shorts(words x)
{
    __m256i lowered = (__m256i)(x >> 16);

    return (shorts)_mm_packus_epi32(_mm256_castsi256_si128(lowered),
                                    _mm256_extracti128_si256(lowered, 1));
}

LANE_INLINE doubles first_doubles(reals x)
{
    return _mm256_cvtps_pd(_mm256_castps256_ps128(x));
}

LANE_INLINE doubles last_doubles(reals x)
{
    return _mm256_cvtps_pd(_mm256_extractf128_ps(x, 1));
}

LANE_INLINE reals doubles_to_reals(doubles first, doubles last)
{
    return _mm256_setr_m128(_mm256_cvtpd_ps(first), _mm256_cvtpd_ps(last));
}

LANE_INLINE ints doubles_to_ints(doubles first, doubles last)
{
    return (ints)_mm256_setr_m128i(_mm256_cvttpd_epi32(first), _mm256_cvttpd_epi32(last));
}

LANE_INLINE doubles larger(doubles a, doubles b)
{
    return _mm256_max_pd(a, b);
}

LANE_INLINE doubles round_down(doubles x)
{
    return _mm256_floor_pd(x);
}

LANE_INLINE bool is_any_set(longs mask)
{
    return _mm256_movemask_pd((doubles)mask) != 0;
}
