/* The host's side of the softmaxes and the normalisations. */
#pragma once

#include "shapes.h"

namespace optim
{
inline optim_softmax_plan softmax_plan(optim_softmax_kind kind, const ge::Shape &shape,
                                       uint32_t size, bool updates = false)
{
    return {kind, grid(shape, size), size, updates, false, false};
}

inline optim_softmax_plan flash_plan(const ge::Shape &shape, uint32_t size, uint32_t sum_size,
                                     bool is_basic, bool broadcasts)
{
    return {OPTIM_SoftmaxFlashV2, grid(shape, size), sum_size, false, is_basic, broadcasts};
}

inline optim_softmax_plan shifted_plan(const ge::Shape &shape, uint32_t size, uint32_t sum_size)
{
    return {OPTIM_SoftmaxFlashV3, grid(shape, size), sum_size, false, false, false};
}

inline optim_softmax_plan gradient_plan(const ge::Shape &shape, uint32_t size, bool is_front)
{
    return softmax_plan(is_front ? OPTIM_SoftmaxGradFront : OPTIM_SoftmaxGrad, shape, size);
}

/* For [B, S, H]. */
inline optim_norm_plan norm_plan(optim_norm_kind kind, const ge::Shape &shape, uint32_t used_width,
                                 uint32_t size, bool reuses, bool is_basic = false)
{
    return {kind,       dim(shape, 0), {product(shape, 0, 2), dim(shape, 2), size},
            used_width, reuses,        is_basic,
            0,          size};
}

/* For [A, R]. */
inline optim_norm_plan rows_plan(optim_norm_kind kind, const ge::Shape &shape, uint32_t size,
                                 uint32_t weight_size)
{
    return {kind, 1, grid(shape, size), grid(shape, size).width, false, false, 0, weight_size};
}

/* For [N, C, H, W]. */
inline optim_norm_plan group_plan(const ge::Shape &shape, uint32_t size, bool reuses,
                                  uint32_t groups)
{
    uint32_t area = product(shape, 2);

    return {OPTIM_GroupNorm, dim(shape, 0), {product(shape, 0, 2), area, size}, area, reuses, false,
            groups,          size};
}

inline optim_norm_plan batch_plan(const ge::Shape &shape, const ge::Shape &original, uint32_t size,
                                  bool is_basic)
{
    uint32_t width = product(shape, 1);

    return {OPTIM_BatchNorm, 1, {dim(original, 0), width, size}, width, false, is_basic, 0, size};
}

inline bool tell(const optim_norm_plan &plan, OPTIM_ANSWERS)
{
    optim_sizes sizes;

    return optim_norm_sizes(&plan, &sizes) && (tell(sizes, most, least), true);
}

inline bool tile(const optim_norm_plan &plan, uint32_t scratch, void *tiling)
{
    return optim_norm_tiling(&plan, scratch, tiling);
}

inline void tile(const optim_softmax_plan &plan, uint32_t scratch, void *tiling)
{
    optim_softmax_tiling(&plan, scratch, tiling);
}

inline optim_sizes sizes(const optim_softmax_plan &plan)
{
    return optim_softmax_sizes(&plan);
}
} // namespace optim

namespace AscendC
{
#define OPTIM_SOFTMAX_SIZES(name, plan, ...)                                                       \
    inline uint32_t Get##name##MaxTmpSize(OPTIM_A_SHAPE shape, uint32_t size, __VA_ARGS__)         \
    {                                                                                              \
        return optim::sizes(optim::plan).most;                                                     \
    }                                                                                              \
    inline uint32_t Get##name##MinTmpSize(OPTIM_A_SHAPE shape, uint32_t size, __VA_ARGS__)         \
    {                                                                                              \
        return optim::sizes(optim::plan).least;                                                    \
    }
#define OPTIM_SOFTMAX_HOST(name, plan, ...)                                                        \
    inline void name##TilingFunc(OPTIM_A_SHAPE shape, uint32_t size, __VA_ARGS__)                  \
    {                                                                                              \
        optim::tile(optim::plan, scratch, tiling.bytes);                                           \
    }
#define OPTIM_TO_FILL(name) uint32_t scratch, OPTIM_EITHER(name) tiling

/* For [B, S, H, the original H]. */
#define OPTIM_LAYER_HOST(name)                                                                     \
    inline void Get##name##MaxMinTmpSize(OPTIM_A_SHAPE shape, uint32_t size, bool reuses,          \
                                         OPTIM_ANSWERS)                                            \
    {                                                                                              \
        optim::tell(optim::norm_plan(OPTIM_##name, shape, 0, size, reuses), most, least);          \
    }                                                                                              \
    inline void Get##name##NDTilingInfo(OPTIM_A_SHAPE shape, uint32_t scratch, uint32_t size,      \
                                        bool reuses, OPTIM_EITHER(name##Tiling) tiling)            \
    {                                                                                              \
        optim::tile(optim::norm_plan(OPTIM_##name, shape, optim::dim(shape, 3), size, reuses),     \
                    scratch, tiling.bytes);                                                        \
    }

/* clang-format off */
OPTIM_SOFTMAX_SIZES(SoftMax, softmax_plan(OPTIM_SoftMax, shape, size), bool)
OPTIM_SOFTMAX_HOST(SoftMax, softmax_plan(OPTIM_SoftMax, shape, size), OPTIM_TO_FILL(SoftMaxTiling))
OPTIM_SOFTMAX_SIZES(LogSoftMax, softmax_plan(OPTIM_LogSoftMax, shape, size), bool)
OPTIM_SOFTMAX_HOST(LogSoftMax, softmax_plan(OPTIM_LogSoftMax, shape, size),
                   OPTIM_TO_FILL(LogSoftMaxTiling))
OPTIM_SOFTMAX_SIZES(SoftMaxFlash, softmax_plan(OPTIM_SoftmaxFlash, shape, size, updates),
                    bool updates, bool)
OPTIM_SOFTMAX_HOST(SoftMaxFlash, softmax_plan(OPTIM_SoftmaxFlash, shape, size, updates),
                   OPTIM_TO_FILL(SoftMaxTiling), bool updates = false)
OPTIM_SOFTMAX_SIZES(SoftMaxGrad, gradient_plan(shape, size, is_front), bool is_front, bool)
OPTIM_SOFTMAX_HOST(SoftMaxGrad, gradient_plan(shape, size, is_front), OPTIM_TO_FILL(SoftMaxTiling),
                   bool is_front = false)
OPTIM_SOFTMAX_SIZES(SoftMaxFlashV2, flash_plan(shape, size, sum_size, is_basic, broadcasts),
                    uint32_t sum_size, bool, bool is_basic = false, bool broadcasts = false)
OPTIM_SOFTMAX_HOST(SoftMaxFlashV2, flash_plan(shape, size, sum_size, is_basic, broadcasts),
                   uint32_t sum_size, OPTIM_TO_FILL(SoftMaxTiling), bool, bool is_basic = false,
                   bool broadcasts = false)
OPTIM_SOFTMAX_HOST(SoftMaxFlashV3, shifted_plan(shape, size, sum_size), uint32_t sum_size,
                   OPTIM_TO_FILL(SoftMaxTiling), bool, bool = false)
OPTIM_LAYER_HOST(LayerNorm)
OPTIM_LAYER_HOST(LayerNormGrad)
OPTIM_LAYER_HOST(LayerNormGradBeta)

inline bool IsBasicBlockInSoftMax(OPTIM_EITHER(SoftMaxTiling) tiling, uint32_t size = 2)
/* clang-format on */
{
    uint32_t width = tiling.get().srcK;

    return tiling.get().tailM == 0 && width * size >= 256 && width < 2048 && width % 64 == 0;
}

inline void GetSoftMaxFlashV3MaxMinTmpSize(OPTIM_A_SHAPE shape, uint32_t size, uint32_t sum_size,
                                           OPTIM_ANSWERS, bool, bool = false)
{
    optim::tell(optim::sizes(optim::shifted_plan(shape, size, sum_size)), most, least);
}

/* An older spelling. */
inline void GetLayerNormNDTillingInfo(OPTIM_A_SHAPE shape, uint32_t scratch, uint32_t size,
                                      bool reuses, OPTIM_EITHER(LayerNormTiling) tiling)
{
    GetLayerNormNDTilingInfo(shape, scratch, size, reuses, tiling);
}

inline void GetLayerNormMaxMinTmpSize(OPTIM_A_SHAPE shape, uint32_t size, bool, bool, bool,
                                      OPTIM_ANSWERS)
{
    optim::tell(optim::rows_plan(OPTIM_LayerNormWithRstd, shape, size, size), most, least);
}

inline void GetLayerNormNDTilingInfo(OPTIM_A_SHAPE shape, uint32_t scratch, uint32_t size, bool,
                                     bool, OPTIM_EITHER(LayerNormSeparateTiling) tiling)
{
    optim::tile(optim::rows_plan(OPTIM_LayerNormWithRstd, shape, size, size), scratch,
                tiling.bytes);
}

inline void GetNormalizeMaxMinTmpSize(OPTIM_A_SHAPE shape, uint32_t weight_size, uint32_t size,
                                      bool, bool, bool, OPTIM_ANSWERS)
{
    optim::tell(optim::rows_plan(OPTIM_Normalize, shape, size, weight_size), most, least);
}

inline bool GetRmsNormMaxMinTmpSize(OPTIM_A_SHAPE shape, uint32_t size, OPTIM_ANSWERS,
                                    bool is_basic = false)
{
    return optim::tell(optim::norm_plan(OPTIM_RmsNorm, shape, 0, size, false, is_basic), most,
                       least);
}

inline bool GetRmsNormTilingInfo(OPTIM_A_SHAPE shape, OPTIM_A_SHAPE original, uint32_t scratch,
                                 uint32_t size, OPTIM_EITHER(RmsNormTiling) tiling,
                                 bool is_basic = false)
{
    return optim::tile(
        optim::norm_plan(OPTIM_RmsNorm, shape, optim::dim(original, 2), size, false, is_basic),
        scratch, tiling.bytes);
}

inline bool GetDeepNormMaxMinTmpSize(OPTIM_A_SHAPE shape, uint32_t size, bool reuses, bool is_basic,
                                     OPTIM_ANSWERS)
{
    return optim::tell(optim::norm_plan(OPTIM_DeepNorm, shape, 0, size, reuses, is_basic), most,
                       least);
}

inline bool GetDeepNormTilingInfo(OPTIM_A_SHAPE shape, OPTIM_A_SHAPE original, uint32_t scratch,
                                  uint32_t size, bool reuses, bool is_basic,
                                  OPTIM_EITHER(DeepNormTiling) tiling)
{
    return optim::tile(
        optim::norm_plan(OPTIM_DeepNorm, shape, optim::dim(original, 2), size, reuses, is_basic),
        scratch, tiling.bytes);
}

inline void GetGroupNormMaxMinTmpSize(OPTIM_A_SHAPE shape, uint32_t size, bool reuses,
                                      uint32_t groups, OPTIM_ANSWERS)
{
    optim::tell(optim::group_plan(shape, size, reuses, groups), most, least);
}

inline void GetGroupNormNDTilingInfo(OPTIM_A_SHAPE shape, uint32_t scratch, uint32_t size,
                                     bool reuses, uint32_t groups,
                                     OPTIM_EITHER(GroupNormTiling) tiling)
{
    optim::tile(optim::group_plan(shape, size, reuses, groups), scratch, tiling.bytes);
}

inline bool GetBatchNormMaxMinTmpSize(OPTIM_A_SHAPE shape, OPTIM_A_SHAPE original, uint32_t size,
                                      bool, OPTIM_ANSWERS, bool is_basic = false)
{
    return optim::tell(optim::batch_plan(shape, original, size, is_basic), most, least);
}

inline bool GetBatchNormNDTilingInfo(OPTIM_A_SHAPE shape, OPTIM_A_SHAPE original, uint32_t scratch,
                                     uint32_t size, bool, OPTIM_EITHER(BatchNormTiling) tiling,
                                     bool is_basic = false)
{
    return optim::tile(optim::batch_plan(shape, original, size, is_basic), scratch, tiling.bytes);
}

inline void GetWelfordUpdateMaxMinTmpSize(OPTIM_A_SHAPE shape, uint32_t size, uint32_t, bool reuses,
                                          bool, OPTIM_ANSWERS)
{
    least = 256 * (size == sizeof(float) ? 2 - reuses : 3);
    most = (optim::product(shape) + 63) / 64 * least;
}

inline void GetWelfordFinalizeMaxMinTmpSize(OPTIM_A_SHAPE shape, uint32_t, bool, OPTIM_ANSWERS)
{
    least = 1024;
    most = optim::dim(shape, 0) > 64 ? 512 + 8 * optim::dim(shape, 0) : least;
}
} // namespace AscendC
