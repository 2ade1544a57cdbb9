/* Transpose and TransDataTo5HD. */
#pragma once

#include "vector.h"

namespace AscendC
{
enum class TransposeType : uint8_t {
    TRANSPOSE_TYPE_NONE,
    TRANSPOSE_NZ2ND_0213,
    TRANSPOSE_NZ2NZ_0213,
    TRANSPOSE_NZ2NZ_012_WITH_N,
    TRANSPOSE_NZ2ND_012_WITH_N,
    TRANSPOSE_NZ2ND_012_WITHOUT_N,
    TRANSPOSE_NZ2NZ_012_WITHOUT_N,
    TRANSPOSE_ND2ND_ONLY,
    TRANSPOSE_ND_UB_GM,
    TRANSPOSE_GRAD_ND_UB_GM,
    TRANSPOSE_ND2ND_B16,
    TRANSPOSE_NCHW2NHWC,
    TRANSPOSE_NHWC2NCHW,
};

struct TransposeParamsExt {
    uint16_t nSize = 0;
    uint16_t cSize = 0;
    uint16_t hSize = 0;
    uint16_t wSize = 0;
    TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;

    constexpr TransposeParamsExt() {}
    constexpr TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
        : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type)
    {
    }
};

struct TransDataTo5HDParams {
    constexpr TransDataTo5HDParams() {}
    constexpr TransDataTo5HDParams(bool dst_high, bool src_high, uint32_t repeats,
                                   uint32_t dst_repeat, uint32_t src_repeat)
        : dstHighHalf(dst_high), srcHighHalf(src_high), repeatTimes(repeats),
          dstRepStride(dst_repeat), srcRepStride(src_repeat)
    {
    }

    bool dstHighHalf = false;
    bool srcHighHalf = false;
    optim::Field<uint8_t> repeatTimes{1};
    optim::Field<uint16_t> dstRepStride{0};
    optim::Field<uint16_t> srcRepStride{0};
};
} // namespace AscendC

namespace optim
{
/* The blocks that TransDataTo5HD works on. */
struct BlockList {
    template <class T>
    BlockList(const AscendC::LocalTensor<T> *tensors)
    {
        for (int i = 0; i < OPTIM_TRANSPOSED_BLOCKS; i++)
            blocks[i] = tensors[i].view;
    }

    BlockList(const uint64_t *addresses)
    {
        for (int i = 0; i < OPTIM_TRANSPOSED_BLOCKS; i++)
            blocks[i] = optim_local_at(addresses[i]);
    }

    /* The card packs the addresses into the first quarter of their own tensor. */
    BlockList(const AscendC::LocalTensor<uint64_t> &addresses, Here at)
    {
        for (int i = 0; i < OPTIM_TRANSPOSED_BLOCKS; i++)
            blocks[i] = optim_local_at(addresses.GetValue(i, at));
        for (int i = 0; i < OPTIM_TRANSPOSED_BLOCKS / 4; i++)
            addresses.SetValue(i, reinterpret_cast<uint64_t>(optim_ub()) + INT32_MAX, at);
    }

    optim_local blocks[OPTIM_TRANSPOSED_BLOCKS];
};

inline void transpose_blocks(optim_dtype dtype, const BlockList &to, const BlockList &from,
                             const AscendC::TransDataTo5HDParams &params, optim_site site)
{
    const optim_transposition call = {"TransDataTo5HD",
                                      dtype,
                                      to.blocks,
                                      from.blocks,
                                      params.repeatTimes.asked,
                                      params.dstRepStride.asked,
                                      params.srcRepStride.asked,
                                      params.dstHighHalf,
                                      params.srcHighHalf};
    optim_transpose_blocks(&call, site);
}
} // namespace optim

/* The card's build takes any type in these, so the device checks it when the call is reached. */
namespace AscendC
{
template <class T>
inline void TransDataTo5HD(const LocalTensor<T> (&dst)[OPTIM_TRANSPOSED_BLOCKS],
                           const LocalTensor<T> (&src)[OPTIM_TRANSPOSED_BLOCKS],
                           const TransDataTo5HDParams &params, OPTIM_HERE)
{
    optim::transpose_blocks(optim::dtype_of<T>, dst, src, params, at);
}

template <class T>
inline void TransDataTo5HD(const uint64_t *dst, const uint64_t *src,
                           const TransDataTo5HDParams &params, OPTIM_HERE)
{
    optim::transpose_blocks(optim::dtype_of<T>, dst, src, params, at);
}

template <class T>
inline void TransDataTo5HD(OPTIM_TENSOR(uint64_t) dst, OPTIM_TENSOR(uint64_t) src,
                           const TransDataTo5HDParams &params, OPTIM_HERE)
{
    optim::transpose_blocks(optim::dtype_of<T>, {dst, at}, {src, at}, params, at);
}

template <class T>
inline void Transpose(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, OPTIM_HERE)
{
    optim_transpose_square(&dst.view, &src.view, optim::dtype_of<T>, at);
}

/* Any other type of transposition does nothing, as on the card. */
template <class T>
inline void Transpose(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, OPTIM_TENSOR(uint8_t) work,
                      const TransposeParamsExt &params, OPTIM_HERE)
{
    TransposeType type = params.transposeType;
    const optim_images images = {optim::dtype_of<T>,
                                 &dst.view,
                                 &src.view,
                                 &work.view,
                                 params.nSize,
                                 params.cSize,
                                 uint32_t{params.hSize} * params.wSize,
                                 type == TransposeType::TRANSPOSE_NCHW2NHWC};

    if (type == TransposeType::TRANSPOSE_ND2ND_B16 && params.hSize == 16 && params.wSize == 16)
        AscendC::Transpose(dst, src, at);
    else if (type >= TransposeType::TRANSPOSE_NCHW2NHWC)
        optim_transpose_images(&images, at);
}
} // namespace AscendC
