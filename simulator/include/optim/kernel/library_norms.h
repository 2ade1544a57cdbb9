/* The library's normalisations. Their shapes are those that their tilings state. */
#pragma once

#include "../../kernel_tiling/kernel_tiling.h"
#include "library.h"
#include "library_rows_abi.h"

namespace optim
{
inline void send_norm(const struct optim_norm &call, optim_site site)
{
    optim_norm(&call, site);
}

/* The card goes by the rounds, so a kernel may shorten those for its last tile. */
template <class Tiling>
inline optim_rows rows_in_rounds(const Tiling &tiling)
{
    return {tiling.loopRound * tiling.meanVarRoundSize + tiling.meanVarTailSize,
            tiling.originalHLength, tiling.hLength};
}

template <const auto &config>
constexpr bool has_gamma()
{
    static_assert(!config.isOnlyOutput, "isOnlyOutput must be false on A2 chips");
    return !config.isNoGamma;
}
} // namespace optim

namespace AscendC
{
struct LayerNormConfig {
    bool isNoBeta = false;
    bool isNoGamma = false;
    bool isOnlyOutput = false;
    bool isOutputRstd = true;
};

struct NormalizeConfig {
    ReducePattern reducePattern = ReducePattern::AR;
    int32_t aLength = -1;
    bool isNoBeta = false;
    bool isNoGamma = false;
    bool isOnlyOutput = false;
};

struct LayerNormPara {
    uint32_t aLength;
    uint32_t rLength;
    uint32_t rLengthWithPadding;
};

struct NormalizePara {
    uint32_t aLength;
    uint32_t rLength;
    uint32_t rLengthWithPadding;
};

struct LayerNormGradShapeInfo {
    DataFormat dataFormat = DataFormat::ND;
};

struct WelfordUpdateConfig {
    bool isInplace = false;
};

struct WelfordUpdateParam {
    uint32_t rnLength;
    uint32_t abLength;
    uint32_t abComputeLength;
    float nRec;
};

struct WelfordFinalizePara {
    uint32_t rnLength;
    uint32_t abLength;
    uint32_t headCount;
    uint32_t headCountLength;
    uint32_t tailCount;
    uint32_t tailCountLength;
    float abRec;
    float rRec;
};

constexpr LayerNormConfig LNCFG_NORM = {};
constexpr NormalizeConfig NLCFG_NORM = {};
constexpr NormalizeConfig NLCFG_NOBETA = {.isNoBeta = true};
constexpr NormalizeConfig NLCFG_NOGAMMA = {.isNoGamma = true};
constexpr NormalizeConfig NLCFG_NOOPT = {.isNoBeta = true, .isNoGamma = true};
constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG = {};

/* W is the type of the weights. */
#define OPTIM_NORM(name, W, room, ...)                                                             \
    {                                                                                              \
        OPTIM_CHECK_TYPE(name, REALS, T);                                                          \
        OPTIM_CHECK_TYPE(name, REALS, W);                                                          \
        static_assert(sizeof(W) >= sizeof(T), #name " takes no half weights for floats");          \
        optim::send_norm({.kind = OPTIM_##name,                                                    \
                          .dtype = optim::dtype_of<T>,                                             \
                          .weight_dtype = optim::dtype_of<W>,                                      \
                          .to = &dst.view,                                                         \
                          .from = &src.view,                                                       \
                          .scratch = room,                                                         \
                          __VA_ARGS__},                                                            \
                         at);                                                                      \
    }

#define OPTIM_WEIGHTS .gamma = &gamma.view, .beta = &beta.view
#define OPTIM_CHOSEN_WEIGHTS                                                                       \
    .gamma = optim::has_gamma<config>() ? &gamma.view : nullptr,                                   \
    .beta = config.isNoBeta ? nullptr : &beta.view,                                                \
    .rows = {para.aLength, para.rLength, para.rLengthWithPadding}
#define OPTIM_MOMENTS .mean = &mean.view, .variance = &variance.view
#define OPTIM_NORM_TENSORS                                                                         \
    OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) mean, OPTIM_TENSOR(T) variance, OPTIM_TENSOR(T) src

#define OPTIM_RMS_NORM(name, room, ...)                                                            \
    template <class T, bool isBasic = false>                                                       \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, OPTIM_TENSOR(T) gamma,              \
                     __VA_ARGS__ T epsilon, const RmsNormTiling &tiling, OPTIM_HERE)               \
        OPTIM_NORM(name, T, room, .gamma = &gamma.view,                                            \
                   .rows = {tiling.loopRound * tiling.mainBsLength + tiling.tailBsLength,          \
                            tiling.originalHLength, tiling.hLength},                               \
                   .batch = tiling.mainBsLength, .epsilon = float(epsilon),                        \
                   .share = tiling.reciprocalOfHLength, .is_basic_block = isBasic)

#define OPTIM_LAYER_NORM(name, room, ...)                                                          \
    template <class T, bool isReuseSource = false>                                                 \
    inline void name(OPTIM_NORM_TENSORS, OPTIM_TENSOR(T) gamma, OPTIM_TENSOR(T) beta,              \
                     __VA_ARGS__ T epsilon, const LayerNormTiling &tiling, OPTIM_HERE)             \
        OPTIM_NORM(name, T, room, OPTIM_WEIGHTS, .rows = optim::rows_in_rounds(tiling),            \
                   .batch = tiling.meanVarRoundSize, .epsilon = float(epsilon),                    \
                   .share = tiling.lastDimValueBack, OPTIM_MOMENTS,                                \
                   .reuses_source =                                                                \
                       isReuseSource) template <class W, class T, bool = false,                    \
                                                const LayerNormConfig &config = LNCFG_NORM>        \
        inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(float) mean, OPTIM_TENSOR(float) rstd,  \
                         OPTIM_TENSOR(T) src, OPTIM_TENSOR(W) gamma, OPTIM_TENSOR(W) beta,         \
                         float epsilon, __VA_ARGS__ const LayerNormPara &para,                     \
                         const LayerNormSeparateTiling &tiling, OPTIM_HERE)                        \
            OPTIM_NORM(name##WithRstd, W, room, OPTIM_CHOSEN_WEIGHTS,                              \
                       .batch = tiling.meanVarRoundSize, .epsilon = epsilon,                       \
                       .share = tiling.rValueBack, .mean = &mean.view, .rstd = &rstd.view)

#define OPTIM_NORMALIZE(name, room, ...)                                                           \
    template <class W, class T, bool = false, const NormalizeConfig &config = NLCFG_NORM>          \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(float) rstd, OPTIM_TENSOR(float) mean,      \
                     OPTIM_TENSOR(float) variance, OPTIM_TENSOR(T) src, OPTIM_TENSOR(W) gamma,     \
                     OPTIM_TENSOR(W) beta, __VA_ARGS__ float epsilon, const NormalizePara &para,   \
                     OPTIM_HERE) OPTIM_NORM(name, W, room, OPTIM_CHOSEN_WEIGHTS,                   \
                                            .epsilon = epsilon, OPTIM_MOMENTS, .rstd = &rstd.view)

#define OPTIM_DEEP_NORM(name, room, ...)                                                           \
    template <class T, bool isReuseSource = false, bool isBasic = false>                           \
    inline void name(OPTIM_NORM_TENSORS, OPTIM_TENSOR(T) sublayer, OPTIM_TENSOR(T) beta,           \
                     OPTIM_TENSOR(T) gamma, __VA_ARGS__ T alpha, T epsilon,                        \
                     const DeepNormTiling &tiling, OPTIM_HERE)                                     \
        OPTIM_NORM(name, T, room, OPTIM_WEIGHTS, .rows = optim::rows_in_rounds(tiling),            \
                   .batch = tiling.meanVarRoundSize, .epsilon = float(epsilon),                    \
                   .share = tiling.lastDimValueBack, OPTIM_MOMENTS, .second_from = &sublayer.view, \
                   .alpha = float(alpha), .reuses_source = isReuseSource,                          \
                   .is_basic_block = isBasic)

#define OPTIM_GROUP_NORM(name, room, ...)                                                          \
    template <class T, bool isReuseSource = false>                                                 \
    inline void name(OPTIM_NORM_TENSORS, OPTIM_TENSOR(T) gamma, OPTIM_TENSOR(T) beta,              \
                     __VA_ARGS__ T epsilon, const GroupNormTiling &tiling, OPTIM_HERE)             \
        OPTIM_NORM(name, T, room, OPTIM_WEIGHTS,                                                   \
                   .rows = {tiling.n * tiling.c, tiling.hw, tiling.hwAlignSize},                   \
                   .batch = tiling.meanVarRoundSize, .epsilon = float(epsilon),                    \
                   .share = tiling.factor, OPTIM_MOMENTS, .channels = tiling.c,                    \
                   .group_channels = tiling.d, .reuses_source = isReuseSource)

#define OPTIM_BATCH_NORM(name, room, ...)                                                          \
    template <class T, bool = false, bool isBasic = false>                                         \
    inline void name(OPTIM_NORM_TENSORS, OPTIM_TENSOR(T) gamma, OPTIM_TENSOR(T) beta,              \
                     __VA_ARGS__ T epsilon, const BatchNormTiling &tiling, OPTIM_HERE)             \
        OPTIM_NORM(name, T, room, OPTIM_WEIGHTS,                                                   \
                   .rows = {tiling.originalBLength, tiling.meanVarSize, tiling.meanVarSize},       \
                   .batch = tiling.shCurLength, .epsilon = float(epsilon),                         \
                   .share = tiling.firstDimValueBack, OPTIM_MOMENTS, .is_basic_block = isBasic)

#define OPTIM_GRADIENT_ROWS                                                                        \
    .rows = {tiling.bLength * tiling.sLength, tiling.originalHLength, tiling.hLength}
#define OPTIM_NORM_GRADIENTS(name, room, ...)                                                      \
    template <class T, bool isReuseSource = false>                                                 \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) normal, OPTIM_TENSOR(T) dy,              \
                     OPTIM_TENSOR(T) src, OPTIM_TENSOR(T) variance, OPTIM_TENSOR(T) mean,          \
                     OPTIM_TENSOR(T) gamma, __VA_ARGS__ T epsilon,                                 \
                     const LayerNormGradTiling &tiling, const LayerNormGradShapeInfo & = {},       \
                     OPTIM_HERE)                                                                   \
        OPTIM_NORM(name, T, room, .gamma = &gamma.view, OPTIM_GRADIENT_ROWS,                       \
                   .epsilon = float(epsilon),                                                      \
                   .share = optim::from_bits<float>(tiling.lastDimValueBack), OPTIM_MOMENTS,       \
                   .second_to = &normal.view, .second_from = &dy.view,                             \
                   .reuses_source = isReuseSource) template <class T, bool isReuseSource = false>  \
        inline void name##Beta(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) of_beta,                       \
                               OPTIM_TENSOR(T) normal, OPTIM_TENSOR(T) src,                        \
                               __VA_ARGS__ const LayerNormGradBetaTiling &tiling, OPTIM_HERE)      \
            OPTIM_NORM(name##Beta, T, room, OPTIM_GRADIENT_ROWS, .batch = tiling.bsCurLength,      \
                       .second_to = &of_beta.view, .second_from = &normal.view,                    \
                       .reuses_source = isReuseSource)

#define OPTIM_WELFORD_TENSORS                                                                      \
    OPTIM_TENSOR(float)                                                                            \
    mean, OPTIM_TENSOR(float) variance, OPTIM_TENSOR(float) old_mean,                              \
        OPTIM_TENSOR(float) old_variance
#define OPTIM_WELFORD_STEP(step, room, ...)                                                        \
    {                                                                                              \
        optim_welford call = {                                                                     \
            OPTIM_MOMENTS,   .old_mean = &old_mean.view, .old_variance = &old_variance.view,       \
            .scratch = room, .length = para.abLength,    __VA_ARGS__};                             \
        optim_welford_##step(&call, at);                                                           \
    }
#define OPTIM_WELFORD(name, room, ...)                                                             \
    template <class T, class = float, bool = false,                                                \
              const WelfordUpdateConfig &config = WFUPDATE_DEFAULT_CFG>                            \
    inline void name##Update(OPTIM_WELFORD_TENSORS, OPTIM_TENSOR(T) src,                           \
                             __VA_ARGS__ const WelfordUpdateParam &para, OPTIM_HERE)               \
    {                                                                                              \
        OPTIM_CHECK_TYPE(name##Update, REALS, T);                                                  \
        OPTIM_WELFORD_STEP(update, room, .from = &src.view, .dtype = optim::dtype_of<T>,           \
                           .share = para.nRec, .used_length = para.abComputeLength,                \
                           .keeps_rest = config.isInplace)                                         \
    }                                                                                              \
    template <bool = false>                                                                        \
    inline void name##Finalize(OPTIM_WELFORD_TENSORS, OPTIM_TENSOR(int32_t) counts,                \
                               __VA_ARGS__ const WelfordFinalizePara &para, OPTIM_HERE)            \
        OPTIM_WELFORD_STEP(finalize, room, .from = &counts.view,                                   \
                           .share = para.rRec) template <bool = false>                             \
        inline void name##Finalize(OPTIM_WELFORD_TENSORS,                                          \
                                   __VA_ARGS__ const WelfordFinalizePara &para, OPTIM_HERE)        \
            OPTIM_WELFORD_STEP(                                                                    \
                finalize, room, .share = para.rRec,                                                \
                .head_count = para.tailCountLength ? para.headCount : para.rnLength,               \
                .head_length = para.abLength - para.tailCountLength, .tail_count = para.tailCount)

/* clang-format off */
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_RMS_NORM, RmsNorm)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_LAYER_NORM, LayerNorm)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_NORMALIZE, Normalize)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_DEEP_NORM, DeepNorm)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_GROUP_NORM, GroupNorm)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_BATCH_NORM, BatchNorm)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_NORM_GRADIENTS, LayerNormGrad)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_WELFORD, Welford)
/* clang-format on */
} // namespace AscendC
