/* SoftMax and its kin. */
#pragma once

#include "../../kernel_tiling/kernel_tiling.h"
#include "library.h"
#include "library_rows_abi.h"

namespace AscendC
{
struct SoftMaxShapeInfo {
    uint32_t srcM = 0;
    uint32_t srcK = 0;
    uint32_t oriSrcM = 0;
    uint32_t oriSrcK = 0;
};

struct SoftMaxParams {
    uint32_t srcM = 0;
    uint32_t srcK = 0;
    uint32_t oriSrcM = 0;
    uint32_t oriSrcK = 0;
    uint32_t loopCnt = 1;
    uint32_t splitMeanCnt = 8;
    float alpha = 0.9375;
};

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
    bool isCheckTiling = true;
    uint32_t oriSrcM = 0;
    uint32_t oriSrcK = 0;
    SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL;
};

constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG = {};
} // namespace AscendC

namespace optim
{
inline uint32_t leading_size(const uint32_t *sizes, int count)
{
    uint32_t product = 1;

    for (int i = 0; i + 1 < count; i++)
        product *= sizes[i];
    return product;
}

/* The shape is the one that was passed, or else the source's own. A tiling that was made for
 * another shape is passed over, as on the card. */
template <class T, bool is_in_fractals, class Tiling>
inline void send_softmax(struct optim_softmax call, const AscendC::LocalTensor<T> &src,
                         const Tiling &tiling, AscendC::SoftMaxShapeInfo shape,
                         uint32_t fixed_width, optim_site site)
{
    OPTIM_CHECK_TYPE(SoftMax, REALS, T);
    OPTIM_UNSUPPORTED_UNLESS(!is_in_fractals, "SoftMax and its kin with isDataFormatNZ");
    if (shape.srcM == 0 || shape.srcK == 0) {
        AscendC::ShapeInfo own = src.GetShapeInfo();

        if (own.shapeDim > 0 && own.originalShapeDim > 0)
            shape = {leading_size(own.shape, own.shapeDim), own.shape[own.shapeDim - 1],
                     leading_size(own.originalShape, own.originalShapeDim),
                     own.originalShape[own.originalShapeDim - 1]};
    }

    bool fits = tiling.srcM == shape.srcM && tiling.srcK == shape.srcK;

    call.dtype = dtype_of<T>;
    call.from = &src.view;
    call.rows = {fits ? shape.srcM : shape.oriSrcM, fixed_width ? fixed_width : shape.oriSrcK,
                 shape.srcK};
    call.batch = fits ? int64_t(tiling.splitM) : -1;
    optim_softmax(&call, site);
}
} // namespace optim

namespace AscendC
{
#define OPTIM_SHAPE const SoftMaxShapeInfo &shape = {}, OPTIM_HERE
#define OPTIM_TILED_SHAPE const SoftMaxTiling &tiling, OPTIM_SHAPE
#define OPTIM_CONFIG const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG

/* Sums and maxima are of the type S: that of the data, or float for halves. */
#define OPTIM_SOFTMAX(name, T, S, is_in_fractals, width, room, ...)                                \
    {                                                                                              \
        static_assert(sizeof(S) >= sizeof(T), #name " cannot keep the sums of floats as halves");  \
        optim::send_softmax<T, is_in_fractals>({.kind = OPTIM_##name,                              \
                                                .statistics_dtype = optim::dtype_of<S>,            \
                                                .to = &dst.view,                                   \
                                                .scratch = room,                                   \
                                                __VA_ARGS__},                                      \
                                               src, tiling, shape, width, at);                     \
    }

#define OPTIM_WITH_STATISTICS(name, room, sums, maxima, ...)                                       \
    template <class T, bool = false, bool isBasic = false, bool isNZ = false, OPTIM_CONFIG,        \
              class S>                                                                             \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(S) sum, OPTIM_TENSOR(S) max,                \
                     OPTIM_TENSOR(T) src, __VA_ARGS__ OPTIM_TILED_SHAPE)                           \
        OPTIM_SOFTMAX(name, T, S, isNZ, config.oriSrcK, room, .sums = &sum.view,                   \
                      .maxima = &max.view, .is_basic_block = isBasic)
#define OPTIM_SIMPLE(name, room, ...)                                                              \
    OPTIM_WITH_STATISTICS(name, room, old_sum, old_max, __VA_ARGS__)

#define OPTIM_PLAIN(name, room, ...)                                                               \
    OPTIM_WITH_STATISTICS(name, room, sum, max, __VA_ARGS__)                                       \
    template <class T, bool = false, bool = false, OPTIM_CONFIG>                                   \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, __VA_ARGS__ OPTIM_TILED_SHAPE)      \
        OPTIM_SOFTMAX(name, T, T, false, config.oriSrcK, room, )

#define OPTIM_RUNNING                                                                              \
    OPTIM_TENSOR(S)                                                                                \
    sum, OPTIM_TENSOR(S) max, OPTIM_TENSOR(T) src, OPTIM_TENSOR(T) correction,                     \
        OPTIM_TENSOR(S) old_sum, OPTIM_TENSOR(S) old_max
#define OPTIM_RUNNING_VIEWS                                                                        \
    .sum = &sum.view, .max = &max.view, .old_sum = &old_sum.view, .old_max = &old_max.view,        \
    .correction = &correction.view

#define OPTIM_FLASH(name, room, ...)                                                               \
    template <class T, bool = false, bool isBasic = false, class S>                                \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_RUNNING, __VA_ARGS__ const SoftMaxTiling &tiling,  \
                     bool updates = false, OPTIM_SHAPE)                                            \
        OPTIM_SOFTMAX(name, T, S, false, 0, room, OPTIM_RUNNING_VIEWS, .updates = updates,         \
                      .is_basic_block = isBasic)

#define OPTIM_FLASH_V2_HEAD                                                                        \
    template <class T, bool updates = false, bool = false, bool isBasic = false,                   \
              bool isNZ = false, OPTIM_CONFIG, class S>
#define OPTIM_IS_PACKED (config.mode == SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC)
#define OPTIM_PROMISES .is_basic_block = isBasic, .trusts_tiling = !config.isCheckTiling
#define OPTIM_FLASH_V2(name, room, ...)                                                            \
    OPTIM_FLASH_V2_HEAD                                                                            \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_RUNNING, __VA_ARGS__ OPTIM_TILED_SHAPE)            \
        OPTIM_SOFTMAX(name, T, S, isNZ, config.oriSrcK, room, OPTIM_RUNNING_VIEWS,                 \
                      .updates = updates, .is_packed = OPTIM_IS_PACKED, OPTIM_PROMISES)            \
            OPTIM_FLASH_V2_HEAD inline void                                                        \
            name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) own_max, OPTIM_RUNNING,                      \
                 __VA_ARGS__ OPTIM_TILED_SHAPE)                                                    \
    {                                                                                              \
        if constexpr (OPTIM_IS_PACKED) /* else the card does nothing */                            \
            OPTIM_SOFTMAX(name, T, S, isNZ, config.oriSrcK, room, OPTIM_RUNNING_VIEWS,             \
                          .own_max = &own_max.view, .updates = updates, .is_packed = true,         \
                          OPTIM_PROMISES)                                                          \
    }

#define OPTIM_FLASH_V3(name, room, ...)                                                            \
    template <class T, class S, bool updates = false, bool = false, bool = false, bool = false,    \
              OPTIM_CONFIG>                                                                        \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(S) mean, OPTIM_TENSOR(S) sum,               \
                     OPTIM_TENSOR(S) max, OPTIM_TENSOR(T) src, OPTIM_TENSOR(T) correction,         \
                     OPTIM_TENSOR(S) old_mean, OPTIM_TENSOR(S) old_sum, OPTIM_TENSOR(S) old_max,   \
                     __VA_ARGS__ const SoftMaxTiling &tiling, const SoftMaxParams &params,         \
                     OPTIM_HERE)                                                                   \
    {                                                                                              \
        static_assert(std::is_same_v<T, half> && std::is_same_v<S, float>,                         \
                      #name " takes only halves, with statistics in float");                       \
        SoftMaxShapeInfo shape = {params.srcM, params.srcK, params.oriSrcM, params.oriSrcK};       \
        OPTIM_SOFTMAX(name, T, S, false, 0, room, OPTIM_RUNNING_VIEWS, .updates = updates,         \
                      .mean = &mean.view, .old_mean = &old_mean.view, .turn = params.loopCnt,      \
                      .parts = params.splitMeanCnt, .alpha = params.alpha)                         \
    }

#define OPTIM_GRADIENT(name, room, ...)                                                            \
    template <class T, bool = false, bool isNZ = false>                                            \
    inline void name##Front(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) gradient, OPTIM_TENSOR(T) src,    \
                            __VA_ARGS__ OPTIM_TILED_SHAPE)                                         \
        OPTIM_SOFTMAX(name##Front, T, T, isNZ, 0, room,                                            \
                      .gradient =                                                                  \
                          &gradient.view) template <class T, bool = false, bool isNZ = false>      \
        inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) gradient, OPTIM_TENSOR(T) src,       \
                         __VA_ARGS__ const SoftMaxTiling &tiling, bool is_front = false,           \
                         OPTIM_SHAPE)                                                              \
    {                                                                                              \
        if (is_front)                                                                              \
            OPTIM_SOFTMAX(name##Front, T, T, isNZ, 0, room, .gradient = &gradient.view)            \
        else                                                                                       \
            OPTIM_SOFTMAX(name, T, T, isNZ, 0, room, .gradient = &gradient.view)                   \
    }

/* clang-format off */
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_PLAIN, SoftMax)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_SIMPLE, SimpleSoftMax)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_FLASH, SoftmaxFlash)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_FLASH_V2, SoftmaxFlashV2)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_FLASH_V3, SoftmaxFlashV3)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_GRADIENT, SoftmaxGrad)

template <class T, bool = false, bool isNZ = false>
inline void LogSoftMax(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) sum, OPTIM_TENSOR(T) max,
                       OPTIM_TENSOR(T) src, OPTIM_SCRATCH, const LogSoftMaxTiling &tiling,
                       OPTIM_SHAPE)
    OPTIM_SOFTMAX(LogSoftMax, T, T, isNZ, 0, &scratch.view, .sum = &sum.view, .max = &max.view)

template <class T, class S, bool isNZ = false, uint8_t stepSizeMode = 0>
inline bool AdjustSoftMaxRes(OPTIM_TENSOR(T) results, OPTIM_TENSOR(S) max, uint32_t from, T to,
                             const SoftMaxShapeInfo &shape, OPTIM_HERE)
/* clang-format on */
{
    OPTIM_CHECK_TYPE(AdjustSoftMaxRes, REALS, T);
    OPTIM_CHECK_TYPE(AdjustSoftMaxRes, REALS, S);
    OPTIM_UNSUPPORTED_UNLESS(!isNZ, "AdjustSoftMaxRes with isDataFormatNZ");

    struct optim_softmax call = {.dtype = optim::dtype_of<T>,
                                 .statistics_dtype = optim::dtype_of<S>,
                                 .to = &results.view,
                                 .rows = {shape.srcM, shape.srcK, shape.srcK},
                                 .max = &max.view,
                                 .is_packed = stepSizeMode != 0};

    return optim_softmax_adjust(&call, from, optim::to_bits(to), at);
}
} // namespace AscendC
