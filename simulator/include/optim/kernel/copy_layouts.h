/* The forms of DataCopy that cut out slices, or convert between the ND and NZ layouts. */
#pragma once

#include "copy_abi.h"
#include "tensor.h"

namespace AscendC
{
struct SliceInfo {
    SliceInfo() {}
    SliceInfo(uint32_t first, uint32_t last, uint32_t gap, uint32_t blocks, uint32_t size = 0)
        : startIndex(first), endIndex(last), stride(gap), burstLen(blocks), shapeValue(size)
    {
    }

    uint32_t startIndex = 0;
    uint32_t endIndex = 31;
    uint32_t stride = 0;
    uint32_t burstLen = 32;
    uint32_t shapeValue = 0;
};

struct Nd2NzParams {
    Nd2NzParams() {}
    Nd2NzParams(uint16_t count, uint16_t rows, uint16_t columns, uint16_t from_matrix,
                uint16_t from_row, uint16_t to_strip, uint16_t to_row, uint16_t to_matrix)
        : ndNum(count), nValue(rows), dValue(columns), srcNdMatrixStride(from_matrix),
          srcDValue(from_row), dstNzC0Stride(to_strip), dstNzNStride(to_row),
          dstNzMatrixStride(to_matrix)
    {
    }

    uint16_t ndNum = 0;
    uint16_t nValue = 0;
    uint16_t dValue = 0;
    uint16_t srcNdMatrixStride = 0;
    uint16_t srcDValue = 0;
    uint16_t dstNzC0Stride = 0;
    uint16_t dstNzNStride = 0;
    uint16_t dstNzMatrixStride = 0;
};

struct Nz2NdParamsFull {
    Nz2NdParamsFull() {}
    Nz2NdParamsFull(uint16_t count, uint16_t rows, uint16_t columns, uint16_t from_matrix,
                    uint16_t from_strip, uint16_t to_row, uint16_t to_matrix)
        : ndNum(count), nValue(rows), dValue(columns), srcNdMatrixStride(from_matrix),
          srcNStride(from_strip), dstDStride(to_row), dstNdMatrixStride(to_matrix)
    {
    }

    uint16_t ndNum = 1;
    uint16_t nValue = 0;
    uint16_t dValue = 0;
    uint16_t srcNdMatrixStride = 1;
    uint16_t srcNStride = 0;
    uint16_t dstDStride = 0;
    uint16_t dstNdMatrixStride = 1;
};

static_assert(sizeof(SliceInfo) == sizeof(optim_slice));

template <class T>
inline void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const SliceInfo to[],
                     const SliceInfo from[], uint32_t dims = 1, optim::Here at = optim::Here())
{
    optim_copy_slices({optim::dtype_of<T>, {nullptr, &dst.view}, {&src.view, nullptr}},
                      reinterpret_cast<const optim_slice *>(to),
                      reinterpret_cast<const optim_slice *>(from), dims, at);
}

template <class T>
inline void DataCopy(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const SliceInfo to[],
                     const SliceInfo from[], uint32_t dims = 1, optim::Here at = optim::Here())
{
    optim_copy_slices({optim::dtype_of<T>, {&dst.view, nullptr}, {nullptr, &src.view}},
                      reinterpret_cast<const optim_slice *>(to),
                      reinterpret_cast<const optim_slice *>(from), dims, at);
}

template <class T>
inline void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const Nd2NzParams &p,
                     optim::Here at = optim::Here())
{
    static_assert(sizeof(T) <= 4, "A2 converts ND to NZ for types of 8 to 32 bits");
    optim_copy_to_nz({optim::dtype_of<T>, {nullptr, &dst.view}, {&src.view, nullptr}},
                     {p.ndNum, p.nValue, p.dValue, p.srcNdMatrixStride, p.srcDValue,
                      p.dstNzMatrixStride, p.dstNzC0Stride, p.dstNzNStride},
                     at);
}

template <class T>
inline void DataCopy(const GlobalTensor<T> &dst, const LocalTensor<T> &src,
                     const Nz2NdParamsFull &p, optim::Here at = optim::Here())
{
    static_assert(sizeof(T) == 2 || sizeof(T) == 4, "A2 converts NZ to ND for 16 and 32 bits");
    optim_copy_from_nz({optim::dtype_of<T>, {&dst.view, nullptr}, {nullptr, &src.view}},
                       {p.ndNum, p.nValue, p.dValue, p.dstNdMatrixStride, p.dstDStride,
                        p.srcNdMatrixStride, p.srcNStride, 1},
                       at);
}
} // namespace AscendC
