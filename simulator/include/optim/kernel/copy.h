/* DataCopy and DataCopyPad, with their parameter structs. */
#pragma once

#include "copy_abi.h"
#include "copy_layouts.h"
#include "copy_modes.h"
#include "cores.h"
#include "tensor.h"

namespace optim
{
/* The fields are as narrow as the card's, and so wrap as they do there. What the constructor was
 * given is kept beside them, so that the device can say that they did. */
template <class Field>
struct CopyParams {
    CopyParams() {}
    CopyParams(int64_t rows, int64_t length, int64_t from_gap, int64_t to_gap)
        : blockCount(static_cast<uint16_t>(rows)), blockLen(static_cast<Field>(length)),
          srcStride(static_cast<Field>(from_gap)),
          dstStride(static_cast<Field>(to_gap)), asked{rows, length, from_gap, to_gap}
    {
    }

    uint16_t blockCount = 1;
    Field blockLen = 0;
    union {
        Field srcStride = 0;
        Field srcGap;
    };
    union {
        Field dstStride = 0;
        Field dstGap;
    };
    int64_t asked[4] = {};
};

/* A field that was assigned after construction has no wider value. */
template <class Field>
inline optim_field field_of(Field value, int64_t asked)
{
    return {value, static_cast<Field>(asked) == value ? asked : value};
}

template <class T>
inline optim_copy_side side_of(const AscendC::GlobalTensor<T> &tensor)
{
    return {&tensor.view, nullptr};
}

template <class T>
inline optim_copy_side side_of(const AscendC::LocalTensor<T> &tensor)
{
    return {nullptr, &tensor.view};
}

template <class To, class From, class Field>
inline void send_copy(optim_copy_form form, const To &to, const From &from,
                      const CopyParams<Field> &params, optim_padding padding, optim_site site)
{
    struct optim_copy copy = {
        form,
        dtype_of<typename From::PrimType>,
        side_of(to),
        side_of(from),
        field_of(params.blockCount, params.asked[0]),
        field_of(params.blockLen, params.asked[1]),
        field_of(params.srcStride, params.asked[2]),
        field_of(params.dstStride, params.asked[3]),
        padding,
    };

    optim_copy(&copy, site);
}
} // namespace optim

namespace AscendC
{
struct DataCopyParams : optim::CopyParams<uint16_t> {
    using CopyParams::CopyParams;
};

struct DataCopyExtParams : optim::CopyParams<uint32_t> {
    DataCopyExtParams() {}
    DataCopyExtParams(int64_t rows, int64_t bytes, int64_t from_gap, int64_t to_gap,
                      uint32_t reserved)
        : CopyParams(rows, bytes, from_gap, to_gap), rsv(reserved)
    {
    }

    uint32_t rsv = 0;
};

template <class T>
struct DataCopyPadExtParams {
    DataCopyPadExtParams() {}
    DataCopyPadExtParams(bool has_value, uint8_t left, uint8_t right, T value)
        : isPad(has_value), leftPadding(left), rightPadding(right), paddingValue(value)
    {
    }

    bool isPad = false;
    uint8_t leftPadding = 0;
    uint8_t rightPadding = 0;
    T paddingValue = 0;
};

/* Its value is the element's bits. */
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
    using DataCopyPadExtParams::DataCopyPadExtParams;
};

enum class BlockMode : uint8_t {
    BLOCK_MODE_NORMAL,
    BLOCK_MODE_MATRIX,
    BLOCK_MODE_VECTOR,
    BLOCK_MODE_SMALL_CHANNEL,
    BLOCK_MODE_DEPTHWISE,
};

/* These act only on what leaves the cube unit. Between GM and UB the card ignores them. */
struct DataCopyEnhancedParams {
    BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
};

#define OPTIM_DATA_COPY(To, From)                                                                  \
    template <class T>                                                                             \
    inline void DataCopy(const To<T> &dst, const From<T> &src, uint32_t count,                     \
                         optim::Here at = optim::Here())                                           \
    {                                                                                              \
        optim::send_copy(OPTIM_COPY_COUNT, dst, src, DataCopyExtParams(1, count, 0, 0, 0), {},     \
                         at);                                                                      \
    }                                                                                              \
    template <class T>                                                                             \
    inline void DataCopy(const To<T> &dst, const From<T> &src, const DataCopyParams &params,       \
                         optim::Here at = optim::Here())                                           \
    {                                                                                              \
        optim::send_copy(OPTIM_COPY_BLOCKS, dst, src, params, {}, at);                             \
    }                                                                                              \
    template <class T>                                                                             \
    inline void DataCopy(const To<T> &dst, const From<T> &src, const DataCopyParams &params,       \
                         const DataCopyEnhancedParams &, optim::Here at = optim::Here())           \
    {                                                                                              \
        optim::send_copy(OPTIM_COPY_BLOCKS, dst, src, params, {}, at);                             \
    }
OPTIM_DATA_COPY(LocalTensor, GlobalTensor)
OPTIM_DATA_COPY(GlobalTensor, LocalTensor)
OPTIM_DATA_COPY(LocalTensor, LocalTensor)
#undef OPTIM_DATA_COPY

#define OPTIM_DATA_COPY_PAD(Params, Padding)                                                       \
    template <class T>                                                                             \
    inline void DataCopyPad(const LocalTensor<T> &dst, const GlobalTensor<T> &src,                 \
                            const Params &params, const Padding &pad,                              \
                            optim::Here at = optim::Here())                                        \
    {                                                                                              \
        optim::send_copy(                                                                          \
            OPTIM_COPY_PAD, dst, src, params,                                                      \
            {pad.isPad, pad.leftPadding, pad.rightPadding, optim::to_bits(pad.paddingValue)}, at); \
    }                                                                                              \
    template <class T>                                                                             \
    inline void DataCopyPad(const GlobalTensor<T> &dst, const LocalTensor<T> &src,                 \
                            const Params &params, optim::Here at = optim::Here())                  \
    {                                                                                              \
        optim::send_copy(OPTIM_COPY_PAD, dst, src, params, {}, at);                                \
    }
OPTIM_DATA_COPY_PAD(DataCopyParams, DataCopyPadParams)
OPTIM_DATA_COPY_PAD(DataCopyExtParams, DataCopyPadExtParams<T>)
#undef OPTIM_DATA_COPY_PAD
} // namespace AscendC
