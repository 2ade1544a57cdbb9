/* The library's quantisation, its reverses, and its own Axpy. */
#pragma once

#include "library.h"
#include "library_rows_abi.h"

namespace AscendC
{
/* It only fixes at compile time what the arguments say too. */
struct AscendQuantConfig {
    uint32_t calcCount = 0;
    uint32_t offsetCount = 0;
    uint32_t scaleCount = 0;
    uint32_t workLocalSize = 0;
};

constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG = {};

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

struct DequantParams {
    uint32_t m;
    uint32_t n;
    uint32_t calCount;
};

struct AntiQuantShapeInfo {
    uint32_t offsetHeight = 0;
    uint32_t offsetWidth = 0;
    uint32_t scaleHeight = 0;
    uint32_t scaleWidth = 0;
};
} // namespace AscendC

namespace optim
{
template <class T>
inline optim_factor factor(const AscendC::LocalTensor<T> &tensor)
{
    return {true, &tensor.view, 0};
}

template <class T>
requires is_number<T>
inline optim_factor factor(T number)
{
    return {true, nullptr, static_cast<float>(number)};
}

inline optim_rows rows_of(uint32_t count, uint32_t width)
{
    return {width ? count / width : 0, width, width};
}

/* In the first mode, one long row stands for several of the scales' length. */
template <class To>
inline optim_rows dequantised_rows(AscendC::DequantParams params, AscendC::DeQuantMode mode)
{
    bool is_split = mode == AscendC::DeQuantMode::DEQUANT_WITH_SINGLE_ROW && params.m == 1 &&
                    params.calCount > 0 && params.calCount * sizeof(To) % 32 == 0 &&
                    params.n % params.calCount == 0;

    return is_split ? rows_of(params.n, params.calCount)
                    : optim_rows{params.m, params.calCount, params.n};
}

/* Scales of no stated shape are one group's, if there are too few for two. */
template <class T>
inline uint32_t count_groups(const AscendC::LocalTensor<T> &scale, AscendC::AntiQuantShapeInfo info,
                             optim_rows rows, bool is_transposed)
{
    uint32_t stated = is_transposed ? info.scaleWidth : info.scaleHeight;

    if (stated == 0)
        stated = scale.GetShapeInfo().shape[is_transposed];
    return stated ? stated : scale.GetSize() < 2 * (is_transposed ? rows.count : rows.width);
}
} // namespace optim

namespace AscendC
{
#define OPTIM_SCALE(name, To, From, Factor, room, ...)                                             \
    struct optim_scaling call = {.kind = OPTIM_##name,                                             \
                                 .to_dtype = optim::dtype_of<To>,                                  \
                                 .from_dtype = optim::dtype_of<From>,                              \
                                 .factor_dtype = optim::dtype_of<Factor>,                          \
                                 .to = &dst.view,                                                  \
                                 .from = &src.view,                                                \
                                 .scratch = room,                                                  \
                                 __VA_ARGS__};                                                     \
    optim_scaling(&call, at)

#define OPTIM_QUANTISER(name, room, count, width, ...)                                             \
    template <class T, bool = false, const AscendQuantConfig & = ASCEND_QUANT_DEFAULT_CFG>         \
    inline void name(OPTIM_TENSOR(int8_t) dst, OPTIM_TENSOR(T) src, __VA_ARGS__, OPTIM_HERE)       \
    {                                                                                              \
        OPTIM_CHECK_TYPE(name, REALS, T);                                                          \
        OPTIM_SCALE(name, int8_t, T, T, room, .rows = optim::rows_of(count, width),                \
                    .scale = optim::factor(scale), .offset = optim::factor(offset));               \
    }
#define OPTIM_QUANTISERS(name, room, ...)                                                          \
    OPTIM_QUANTISER(name, room, n, n, __VA_ARGS__ float scale, float offset, uint32_t n)           \
    OPTIM_QUANTISER(name, room, src.GetSize(), src.GetSize(), __VA_ARGS__ float scale,             \
                    float offset)                                                                  \
    OPTIM_QUANTISER(name, room, n, channels, __VA_ARGS__ OPTIM_TENSOR(T) scale, T offset,          \
                    uint32_t channels, uint32_t n)                                                 \
    OPTIM_QUANTISER(name, room, n, channels, __VA_ARGS__ OPTIM_TENSOR(T) scale,                    \
                    OPTIM_TENSOR(T) offset, uint32_t channels, uint32_t, uint32_t n)               \
    OPTIM_QUANTISER(name, room, src.GetSize(), scale.GetSize(), __VA_ARGS__ OPTIM_TENSOR(T) scale, \
                    T offset)                                                                      \
    OPTIM_QUANTISER(name, room, src.GetSize(), scale.GetSize(), __VA_ARGS__ OPTIM_TENSOR(T) scale, \
                    OPTIM_TENSOR(T) offset)

#define OPTIM_WIDE_REALS (OPTIM_TYPE(FLOAT32) | OPTIM_TYPE(BFLOAT16))
#define OPTIM_DEQUANTISER(name, room, Scale, params, ...)                                          \
    template <class To, class S, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>          \
    requires optim::is_number<S>                                                                   \
    inline void name(OPTIM_TENSOR(To) dst, OPTIM_TENSOR(int32_t) src, Scale scale,                 \
                     __VA_ARGS__ OPTIM_HERE)                                                       \
    {                                                                                              \
        static_assert(std::is_same_v<To, half> ? std::is_same_v<S, uint64_t>                       \
                                               : OPTIM_WIDE_REALS >> optim::dtype_of<To> &         \
                                                     OPTIM_WIDE_REALS >> optim::dtype_of<S> & 1,   \
                      #name " makes half with uint64_t scales, and bfloat16_t or float with "      \
                            "scales of those types");                                              \
        OPTIM_SCALE(name, To, int32_t, S, room, .rows = optim::dequantised_rows<To>(params, mode), \
                    .scale = optim::factor(scale));                                                \
    }
#define OPTIM_ALL_OF(count) (DequantParams{1, src.GetSize(), count})
#define OPTIM_DEQUANTISERS(name, room, ...)                                                        \
    OPTIM_DEQUANTISER(name, room, OPTIM_TENSOR(S), params, __VA_ARGS__ DequantParams params, )     \
    OPTIM_DEQUANTISER(name, room, S, params, __VA_ARGS__ DequantParams params, )                   \
    OPTIM_DEQUANTISER(name, room, OPTIM_TENSOR(S), OPTIM_ALL_OF(n), __VA_ARGS__ uint32_t n, )      \
    OPTIM_DEQUANTISER(name, room, OPTIM_TENSOR(S), OPTIM_ALL_OF(scale.GetSize()), __VA_ARGS__)

#define OPTIM_ANTIQUANTISER(name, room, shape, count, shift, ...)                                  \
    template <class From, class To, bool isTranspose>                                              \
    inline void name(OPTIM_TENSOR(To) dst, OPTIM_TENSOR(From) src, __VA_ARGS__ uint32_t k,         \
                     const AntiQuantShapeInfo &info = {}, OPTIM_HERE)                              \
    {                                                                                              \
        OPTIM_UNSUPPORTED_UNLESS(!optim::is_int4<From>, #name " of int4b_t");                      \
        static_assert(optim::dtype_of<From> == OPTIM_INT8 &&                                       \
                          (std::is_same_v<To, half> || std::is_same_v<To, bfloat16_t>),            \
                      #name " makes only half or bfloat16_t of int8_t on A2 chips");               \
        OPTIM_SCALE(name, To, From, To, room, .rows = shape, .scale = optim::factor(scale), shift, \
                    .groups = count, .is_transposed = isTranspose);                                \
    }
#define OPTIM_CHANNELS optim::rows_of(src.GetSize(), isTranspose || !k ? k : src.GetSize() / k)
#define OPTIM_GROUPS optim::count_groups(scale, info, OPTIM_CHANNELS, isTranspose)
#define OPTIM_ONE_ROW optim::rows_of(src.GetSize(), src.GetSize())
#define OPTIM_ANTIQUANTISERS(name, room, ...)                                                      \
    OPTIM_ANTIQUANTISER(name, room, OPTIM_CHANNELS, OPTIM_GROUPS, .offset = optim::factor(offset), \
                        OPTIM_TENSOR(To) offset, OPTIM_TENSOR(To) scale, __VA_ARGS__)              \
    OPTIM_ANTIQUANTISER(name, room, OPTIM_CHANNELS, OPTIM_GROUPS, .offset = {},                    \
                        OPTIM_TENSOR(To) scale, __VA_ARGS__)                                       \
    OPTIM_ANTIQUANTISER(name, room, OPTIM_ONE_ROW, 0, .offset = optim::factor(offset), To offset,  \
                        To scale, __VA_ARGS__)                                                     \
    OPTIM_ANTIQUANTISER(name, room, OPTIM_ONE_ROW, 0, .offset = {}, To scale, __VA_ARGS__)

/* clang-format off */
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_QUANTISERS, AscendQuant)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_DEQUANTISERS, AscendDequant)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_ANTIQUANTISERS, AscendAntiQuant)
/* clang-format on */

template <class T, class U, bool = false>
inline void Axpy(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(U) src, U scalar, OPTIM_SCRATCH, uint32_t count,
                 OPTIM_HERE)
{
    OPTIM_CHECK_WIDENING(Axpy, REALS, T, U);
    OPTIM_SCALE(PreciseAxpy, T, U, U, &scratch.view, .rows = {1, count, count},
                .scale = optim::factor(scalar));
}
} // namespace AscendC
