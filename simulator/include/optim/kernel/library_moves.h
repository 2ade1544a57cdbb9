/* The library's functions that spread, pad, transpose and filter rows. */
#pragma once

#include "../../kernel_tiling/kernel_tiling.h"
#include "layout.h"
#include "library.h"
#include "library_rows_abi.h"
#include "transposition.h"

namespace optim
{
template <class Config, class Shape>
inline optim_volume volume_of(Config config, const Shape &shape)
{
    using AscendC::Std::get;

    return {int(config.srcFormat),   int(config.dstFormat),
            uint32_t(get<0>(shape)), uint32_t(get<1>(shape)),
            uint32_t(get<2>(shape)), uint32_t(get<3>(shape) * get<4>(shape))};
}
} // namespace optim

namespace AscendC
{
struct PadParams {
    uint16_t leftPad = 0;
    uint16_t rightPad = 0;
    int32_t padValue = 0;
};

struct UnPadParams {
    uint16_t leftPad = 0;
    uint16_t rightPad = 0;
};

struct SelectWithBytesMaskShapeInfo {
    uint32_t firstAxis = 0;
    uint32_t srcLastAxis = 0;
    uint32_t maskLastAxis = 0;
};

struct DropOutShapeInfo {
    uint32_t firstAxis = 0;
    uint32_t srcLastAxis = 0;
    uint32_t maskLastAxis = 0;
};

struct TransDataConfig {
    DataFormat srcFormat;
    DataFormat dstFormat;
};

template <class From, class To>
struct TransDataParams {
    From srcLayout;
    To dstLayout;
};

#define OPTIM_NARROW (OPTIM_WORDS | OPTIM_TYPE(INT8) | OPTIM_TYPE(UINT8) | OPTIM_TYPE(BOOL))
#define OPTIM_NARROW_TEXT "types of up to 32 bits"

#define OPTIM_MOVE(name, types, room, ...)                                                         \
    OPTIM_CHECK_TYPE(name, types, T);                                                              \
    optim_move move = {#name, optim::dtype_of<T>, &dst.view, &src.view, room, {__VA_ARGS__}}

/* One dimension counts as a single row. */
#define OPTIM_SPREAD(name, room, ...)                                                              \
    template <class T, int32_t dim, int32_t axis, bool = false>                                    \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, const uint32_t to[],                \
                     const uint32_t from[], __VA_ARGS__ OPTIM_HERE)                                \
    {                                                                                              \
        static_assert(dim == 1 || dim == 2,                                                        \
                      #name " takes only one or two dimensions on A2 chips");                      \
        OPTIM_MOVE(name, NARROW, room, dim == 2 ? from[0] : 1, from[dim - 1], from[dim - 1]);      \
        optim_broadcast(&move, dim == 2 ? to[0] : 1, to[dim - 1], dim == 2 ? axis : 1, at);        \
    }

#define OPTIM_PADDING(name, room, ...)                                                             \
    template <class T>                                                                             \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, const PadParams &params,            \
                     __VA_ARGS__ const PadTiling &tiling, OPTIM_HERE)                              \
    {                                                                                              \
        OPTIM_MOVE(name, WORDS, room, tiling.srcHeight, tiling.srcOriWidth, tiling.srcWidth);      \
        optim_pad(&move, params.leftPad, params.rightPad,                                          \
                  optim::to_bits(static_cast<T>(params.padValue)), at);                            \
    }                                                                                              \
    template <class T>                                                                             \
    inline void Un##name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, const UnPadParams &params,      \
                         __VA_ARGS__ const UnPadTiling &tiling, OPTIM_HERE)                        \
    {                                                                                              \
        OPTIM_MOVE(Un##name, WORDS, room, tiling.srcHeight, tiling.srcWidth - params.rightPad,     \
                   tiling.srcWidth);                                                               \
        optim_unpad(&move, at);                                                                    \
    }

#define OPTIM_CONFUSION(name, room, ...)                                                           \
    template <class T>                                                                             \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, __VA_ARGS__ TransposeType type,     \
                     const ConfusionTransposeTiling &tiling, OPTIM_HERE)                           \
    {                                                                                              \
        OPTIM_MOVE(name, WORDS, room, );                                                           \
        optim_confusion_transpose(&move, static_cast<int>(type), &tiling, at);                     \
    }

#define OPTIM_REFORMAT(name, room, ...)                                                            \
    template <const TransDataConfig &config, class T, class From, class To>                        \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src,                                     \
                     __VA_ARGS__ const TransDataParams<From, To> &params, OPTIM_HERE)              \
    {                                                                                              \
        static_assert(sizeof(T) == 2, #name " takes only 16-bit types");                           \
        OPTIM_MOVE(name, WORDS, room, );                                                           \
        optim_volume volume;                                                                       \
        if constexpr (config.srcFormat == DataFormat::NCDHW)                                       \
            volume = optim::volume_of(config, params.srcLayout.GetShape());                        \
        else                                                                                       \
            volume = optim::volume_of(config, params.dstLayout.GetShape());                        \
        optim_trans_data(&move, &volume, at);                                                      \
    }

#define OPTIM_FILTERED_ROWS info.firstAxis, info.srcLastAxis, info.srcLastAxis

#define OPTIM_BY_BYTES_FORM(name, is_scalar_second, ...)                                           \
    template <class T, class Mask, bool isReuseMask = true>                                        \
    inline void name(OPTIM_TENSOR(T) dst, __VA_ARGS__, OPTIM_TENSOR(Mask) mask, OPTIM_SCRATCH,     \
                     const SelectWithBytesMaskShapeInfo &info, OPTIM_HERE)                         \
    {                                                                                              \
        OPTIM_MOVE(name, REALS, &scratch.view, OPTIM_FILTERED_ROWS);                               \
        optim_filter call = {move,  &mask.view,  optim::dtype_of<Mask>,  info.maskLastAxis,        \
                             false, isReuseMask, optim::to_bits(scalar), is_scalar_second};        \
        optim_select_by_bytes(&call, at);                                                          \
    }
#define OPTIM_BY_BYTES(name)                                                                       \
    OPTIM_BY_BYTES_FORM(name, true, OPTIM_TENSOR(T) src, T scalar)                                 \
    OPTIM_BY_BYTES_FORM(name, false, T scalar, OPTIM_TENSOR(T) src)

/* Modes 3 and 4 have a bit for each element; in mode 0 the shape tells. */
#define OPTIM_DROP_OUT(name, room, ...)                                                            \
    template <class T, bool = false, uint32_t mode = 0>                                            \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, OPTIM_TENSOR(uint8_t) mask,         \
                     __VA_ARGS__ float kept, const DropOutShapeInfo &info, OPTIM_HERE)             \
    {                                                                                              \
        OPTIM_MOVE(name, REALS, room, OPTIM_FILTERED_ROWS);                                        \
        bool has_bits = mode == 0 ? info.maskLastAxis < info.srcLastAxis : mode > 2;               \
        optim_filter call = {move,                                                                 \
                             &mask.view,                                                           \
                             OPTIM_UINT8,                                                          \
                             info.maskLastAxis,                                                    \
                             has_bits,                                                             \
                             true,                                                                 \
                             optim::to_bits(static_cast<T>(1 / kept))};                            \
        optim_drop_out(&call, at);                                                                 \
    }

/* clang-format off */
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_SPREAD, Broadcast)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_SPREAD, BroadCast)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_PADDING, Pad)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_CONFUSION, Transpose)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_CONFUSION, ConfusionTranspose)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_REFORMAT, TransData)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_DROP_OUT, DropOut)
OPTIM_BY_BYTES(Select)
OPTIM_BY_BYTES(SelectWithBytesMask)
/* clang-format on */
} // namespace AscendC
