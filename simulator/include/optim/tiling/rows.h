/* The host's side of the library's reductions, sorting, quantisation, and moves of rows. */
#pragma once

#include "elementwise.h"

namespace AscendC
{
#define OPTIM_PATTERN_HOST(name)                                                                   \
    inline void Get##name##MaxMinTmpSize(OPTIM_A_SHAPE shape, ge::DataType type,                   \
                                         ReducePattern pattern, bool, bool reuses, OPTIM_ANSWERS)  \
    {                                                                                              \
        optim_grid grid = optim::grid(shape, uint32_t(ge::GetSizeByDataType(type)));               \
        bool is_down = pattern == ReducePattern::RA;                                               \
        optim::tell(optim_reduction_sizes(OPTIM_FOLD_##name, grid, is_down, reuses, false), most,  \
                    least);                                                                        \
    }

/* With a scalar for one of the two sources. */
#define OPTIM_SELECT_HOST(name)                                                                    \
    inline void Get##name##MaxMinTmpSize(OPTIM_A_SHAPE first, OPTIM_A_SHAPE second, uint32_t size, \
                                         OPTIM_A_SHAPE mask, uint32_t mask_size, bool reuses_mask, \
                                         OPTIM_ANSWERS)                                            \
    {                                                                                              \
        optim_grid grid = optim::grid(optim::product(first) > 1 ? first : second, size);           \
        uint32_t count = grid.rows * grid.width;                                                   \
        bool copies_mask = !reuses_mask && optim::grid(mask, mask_size).width != grid.width;       \
        optim::tell(optim_select_sizes(count, copies_mask ? count *mask_size : 0), most, least);   \
    }                                                                                              \
    OPTIM_EACH_SIZE(name,                                                                          \
                    (OPTIM_A_SHAPE first, OPTIM_A_SHAPE second, uint32_t size, OPTIM_A_SHAPE mask, \
                     uint32_t mask_size, bool reuses_mask),                                        \
                    first, second, size, mask, mask_size, reuses_mask)

#define OPTIM_FOUR_DIMS                                                                            \
    {                                                                                              \
        optim::dim(shape, 0), optim::dim(shape, 1), optim::dim(shape, 2), optim::dim(shape, 3)     \
    }
#define OPTIM_TRANSPOSE_HOST(name)                                                                 \
    inline void Get##name##MaxMinTmpSize(OPTIM_A_SHAPE shape, uint32_t size, uint32_t type,        \
                                         OPTIM_ANSWERS)                                            \
    {                                                                                              \
        const uint32_t dims[] = OPTIM_FOUR_DIMS;                                                   \
        optim::tell(optim_transpose_sizes(int(type), dims, size), most, least);                    \
    }                                                                                              \
    inline void Get##name##TilingInfo(OPTIM_A_SHAPE shape, uint32_t, uint32_t size, uint32_t type, \
                                      OPTIM_EITHER(ConfusionTransposeTiling) to_fill)              \
    {                                                                                              \
        const uint32_t dims[] = OPTIM_FOUR_DIMS;                                                   \
        tiling::ConfusionTransposeTiling filled;                                                   \
        optim_transpose_tiling(int(type), dims, size, &filled);                                    \
        to_fill.set(filled);                                                                       \
    }

/* clang-format off */
OPTIM_PATTERN_HOST(ReduceSum) OPTIM_PATTERN_HOST(ReduceMean) OPTIM_PATTERN_HOST(ReduceProd)
OPTIM_PATTERN_HOST(ReduceMax) OPTIM_PATTERN_HOST(ReduceMin)
OPTIM_PATTERN_HOST(ReduceAny) OPTIM_PATTERN_HOST(ReduceAll)
OPTIM_SELECT_HOST(Select) OPTIM_SELECT_HOST(SelectWithBytesMask)
OPTIM_TRANSPOSE_HOST(Transpose) OPTIM_TRANSPOSE_HOST(ConfusionTranspose)
OPTIM_SIZES(GetReduceXorSumMaxMinTmpSize,
            optim_reduction_sizes(OPTIM_FOLD_ReduceXorSum, optim::grid(shape, size), false, reuses, false))

inline void GetSumMaxMinTmpSize(uint32_t width, uint32_t size, bool, OPTIM_ANSWERS)
/* clang-format on */
{
    optim::tell(optim_reduction_sizes(OPTIM_FOLD_Sum, {1, width, size}, false, false, false), most,
                least);
}

inline void GetMeanMaxMinTmpSize(uint32_t width, uint32_t size, uint32_t sum_size, bool,
                                 OPTIM_ANSWERS)
{
    optim::tell(
        optim_reduction_sizes(OPTIM_FOLD_Mean, {1, width, size}, false, false, sum_size > size),
        most, least);
}

inline void GetCumSumMaxMinTmpSize(OPTIM_A_SHAPE shape, uint32_t size, bool is_last_axis, bool,
                                   OPTIM_ANSWERS)
{
    optim::tell(optim_reduction_sizes(OPTIM_FOLD_CumSum, optim::grid(shape, size), !is_last_axis,
                                      false, false),
                most, least);
}

inline void GetBroadCastMaxMinTmpSize(OPTIM_A_PLATFORM, OPTIM_A_SHAPE from, OPTIM_A_SHAPE to,
                                      uint32_t size, bool, OPTIM_ANSWERS)
{
    optim::tell(optim_broadcast_sizes(optim::grid(from, size), optim::grid(to, size)), most, least);
}

/* The configuration is a TransDataConfig, which only kernel_operator.h defines. */
template <class Config>
inline bool GetTransDataMaxMinTmpSize(OPTIM_A_PLATFORM, OPTIM_A_SHAPE from, OPTIM_A_SHAPE to,
                                      ge::DataType, const Config &config, OPTIM_ANSWERS)
{
    OPTIM_A_SHAPE plain = from.GetDimNum() == 5 ? from : to;
    optim_volume volume = {int(config.srcFormat), int(config.dstFormat), optim::dim(plain, 0),
                           optim::dim(plain, 1),  optim::dim(plain, 2),  optim::product(plain, 3)};

    most = least = optim_trans_data_size(&volume);
    return true;
}

inline uint32_t GetConcatTmpSize(OPTIM_A_PLATFORM, uint32_t, uint32_t)
{
    return 0;
}

/* A sorted record has 8 bytes. */
inline uint32_t GetSortTmpSize(OPTIM_A_PLATFORM, uint32_t count, uint32_t)
{
    return count * 8;
}

inline bool GetTopKMaxMinTmpSize(OPTIM_A_PLATFORM, int32_t width, int32_t rows, bool,
                                 bool has_indices, TopKMode mode, bool is_largest, uint32_t size,
                                 OPTIM_ANSWERS)
{
    most = least = optim_top_k_size({uint32_t(rows), uint32_t(width), size}, has_indices,
                                    mode == TopKMode::TOPK_NSMALL, is_largest);
    return true;
}

inline bool TopKTilingFunc(OPTIM_A_PLATFORM, int32_t width, int32_t rows, int32_t k, uint32_t size,
                           bool has_indices, TopKMode mode, bool is_largest,
                           OPTIM_EITHER(TopkTiling) to_fill)
{
    optim_grid grid = {uint32_t(rows), uint32_t(width), size};
    bool is_small = mode == TopKMode::TOPK_NSMALL;
    tiling::TopkTiling filled;

    if (size == 0)
        return false;
    optim_top_k_tiling(grid, uint32_t(k), optim_top_k_size(grid, has_indices, is_small, is_largest),
                       is_small, &filled);
    to_fill.set(filled);
    return true;
}

/* Two blocks for each element, and for at least 16. */
inline void GetPadMaxMinTmpSize(OPTIM_A_SHAPE shape, uint32_t, OPTIM_ANSWERS)
{
    least = 1024;
    most = (optim::product(shape) + 15) / 16 * least;
}

inline void GetUnPadMaxMinTmpSize(OPTIM_A_PLATFORM, OPTIM_A_SHAPE, uint32_t, OPTIM_ANSWERS)
{
    most = least = 0;
}

inline void PadTilingFunc(OPTIM_A_SHAPE shape, OPTIM_A_SHAPE original, uint32_t, uint32_t,
                          OPTIM_EITHER(PadTiling) to_fill)
{
    to_fill.set({optim::dim(shape, 0), optim::dim(shape, 1), optim::dim(original, 1)});
}

inline void UnPadTilingFunc(OPTIM_A_SHAPE shape, uint32_t, uint32_t,
                            OPTIM_EITHER(UnPadTiling) to_fill)
{
    to_fill.set({optim::dim(shape, 0), optim::dim(shape, 1)});
}

/* The rows as floats, besides a row of scales, a block and a repeat. */
inline void GetAscendDequantMaxMinTmpSize(OPTIM_A_SHAPE shape, uint32_t, OPTIM_ANSWERS)
{
    optim_grid grid = optim::grid(shape, sizeof(float));

    most = ((grid.rows + 1) * grid.width + 72) * grid.size;
    least = (2 * grid.width + 72) * grid.size;
}

inline void GetAscendDequantTmpBufferFactorSize(OPTIM_A_SHAPE shape, uint32_t &parts,
                                                uint32_t &extra)
{
    bool has_rows = shape.GetDimNum() > 1;

    parts = has_rows ? 1 : 2;
    extra = 72 + (has_rows ? optim::dim(shape, 1) : 0);
}

inline void GetAscendAntiQuantMaxMinTmpSize(OPTIM_A_SHAPE shape, OPTIM_A_SHAPE scales,
                                            bool is_transposed, ge::DataType, ge::DataType to,
                                            OPTIM_ANSWERS)
{
    optim_sizes sizes =
        optim_antiquant_sizes(optim::grid(shape, 1), optim::product(scales), is_transposed);

    optim::tell(to == ge::DT_FLOAT16 ? optim_sizes{} : sizes, most, least);
}

OPTIM_EACH_SIZE(AscendAntiQuant,
                (OPTIM_A_SHAPE shape, OPTIM_A_SHAPE scales, bool is_transposed, ge::DataType from,
                 ge::DataType to),
                shape, scales, is_transposed, from, to)
} // namespace AscendC
