/* The operations that copy, gather, compact, spread and number elements. */
#pragma once

#include "vector.h"

namespace AscendC
{
struct BrcbRepeatParams : optim::DestinationStrides<uint16_t, uint16_t> {
    using DestinationStrides::DestinationStrides;
};

struct GatherRepeatParams : optim::DestinationStrides<uint8_t, uint16_t> {
    using DestinationStrides::DestinationStrides;
};

struct CopyRepeatParams {
    constexpr CopyRepeatParams() {}
    constexpr CopyRepeatParams(uint32_t dst_block, uint32_t src_block, uint32_t dst_repeat,
                               uint32_t src_repeat)
        : dstStride(dst_block), srcStride(src_block), dstRepeatSize(dst_repeat),
          srcRepeatSize(src_repeat)
    {
    }

    optim::Field<uint16_t> dstStride{1};
    optim::Field<uint16_t> srcStride{1};
    optim::Field<uint16_t> dstRepeatSize{8};
    optim::Field<uint16_t> srcRepeatSize{8};
};

enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::VERSION_V2;
constexpr GatherMaskMode defaultGahterMaskMode = defaultGatherMaskMode; /* the older spelling */

struct GatherMaskParams {
    constexpr GatherMaskParams() {}
    constexpr GatherMaskParams(uint32_t block, uint32_t repeats, uint32_t repeat, uint32_t bits)
        : src0BlockStride(block), repeatTimes(repeats), src0RepeatStride(repeat),
          src1RepeatStride(bits)
    {
    }

    optim::Field<uint8_t> src0BlockStride{1};
    optim::Field<uint16_t> repeatTimes{0};
    optim::Field<uint16_t> src0RepeatStride{8};
    optim::Field<uint8_t> src1RepeatStride{8};
};

/* clang-format off */
#define OPTIM_COPY_STRIDES                                                                         \
    {{params.dstStride.asked, params.dstRepeatSize.asked},                                         \
     {params.srcStride.asked, params.srcRepeatSize.asked}}, {UINT16_MAX, 4095}
#define OPTIM_GATHER_STRIDES {{1, dst_repeat}}, {UINT16_MAX, UINT16_MAX}
/* clang-format on */

template <class T, bool isSetMask = true>
inline void Copy(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, OPTIM_MASK,
                 const CopyRepeatParams &params, OPTIM_HERE)
{
    OPTIM_CHECK_TYPE(Copy, WORDS, T);
    OPTIM_REPEAT(Copy, COPY, T, T, .from = {&src.view});
}

template <class T>
inline void Gather(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, OPTIM_TENSOR(uint32_t) offsets,
                   uint32_t base, uint32_t count, OPTIM_HERE)
{
    OPTIM_CHECK_TYPE(Gather, WORDS, T);
    OPTIM_SEND(Gather, T, T, .from = {&src.view}, .count = count, .scalar = base,
               .selector = &offsets.view);
}

template <class T>
inline void Gather(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, OPTIM_TENSOR(uint32_t) offsets,
                   uint32_t base, OPTIM_MASK, uint32_t dst_repeat, OPTIM_HERE)
{
    constexpr bool isSetMask = true;
    OPTIM_CHECK_TYPE(Gather, WORDS, T);
    OPTIM_REPEAT(Gather, GATHER, T, T, .from = {&src.view}, .scalar = base,
                 .selector = &offsets.view);
}

template <class T>
inline void Gatherb(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, OPTIM_TENSOR(uint32_t) offsets,
                    optim::Repeats repeats, const GatherRepeatParams &params, OPTIM_HERE)
{
    OPTIM_CHECK_TYPE(Gatherb, UNSIGNED, T);
    const struct optim_vector call =
        OPTIM_DESCRIBE(OPTIM_OP_Gather, T, T, .from = {&src.view}, .selector = &offsets.view);
    const optim_repeats steps = {
        "Gatherb", false, {}, repeats.asked, {OPTIM_STRIDES(dst)}, {UINT8_MAX, UINT16_MAX}};
    optim_gather_blocks(&call, &steps, at);
}

#define OPTIM_COMPACT(Element, bits, pattern)                                                      \
    OPTIM_CHECK_TYPE(GatherMask, WORDS, T);                                                        \
    const optim_compaction call = {"GatherMask",                                                   \
                                   optim::dtype_of<Element>,                                       \
                                   &dst.view,                                                      \
                                   &src.view,                                                      \
                                   bits,                                                           \
                                   pattern,                                                        \
                                   is_counted,                                                     \
                                   count,                                                          \
                                   params.repeatTimes.asked,                                       \
                                   {params.src0BlockStride.asked, params.src0RepeatStride.asked},  \
                                   params.src1RepeatStride.asked};                                 \
    kept = optim_compact(&call, at)

template <class T, class U, GatherMaskMode = defaultGatherMaskMode>
inline void GatherMask(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, OPTIM_TENSOR(U) bits,
                       bool is_counted, uint32_t count, const GatherMaskParams &params,
                       uint64_t &kept, OPTIM_HERE)
{
    OPTIM_CHECK_TYPE(GatherMask, UNSIGNED, U);
    /* The card takes the width of the elements from that of the pattern. */
    OPTIM_COMPACT(U, &bits.view, 0);
}

template <class T, GatherMaskMode = defaultGatherMaskMode>
inline void GatherMask(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, uint8_t pattern, bool is_counted,
                       uint32_t count, const GatherMaskParams &params, uint64_t &kept, OPTIM_HERE)
{
    OPTIM_COMPACT(T, nullptr, pattern);
}

template <class T>
inline void Brcb(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, optim::Repeats repeats,
                 const BrcbRepeatParams &params, OPTIM_HERE)
{
    OPTIM_CHECK_TYPE(Brcb, WORDS, T);
    optim_broadcast_blocks(&dst.view, &src.view, optim::dtype_of<T>, repeats.asked,
                           OPTIM_STRIDES(dst), at);
}

#define OPTIM_PROGRESS(name, difference, ...)                                                      \
    OPTIM_CHECK_TYPE(name, NUMBERS, T);                                                            \
    const struct optim_progression call = {#name,                                                  \
                                           optim::dtype_of<T>,                                     \
                                           &dst.view,                                              \
                                           optim::to_bits(first),                                  \
                                           optim::to_bits<T>(difference),                          \
                                           __VA_ARGS__};                                           \
    optim_progression(&call, at)

template <class T>
inline void CreateVecIndex(OPTIM_TENSOR(T) dst, T first, uint32_t count, OPTIM_HERE)
{
    OPTIM_PROGRESS(CreateVecIndex, 1, count);
}

template <class T>
inline void CreateVecIndex(OPTIM_TENSOR(T) dst, T first, OPTIM_MASK, uint32_t dst_block,
                           uint32_t dst_repeat, OPTIM_HERE)
{
    const optim_repeats steps = {"CreateVecIndex", true, mask, repeats.asked, OPTIM_FILL_STRIDES};
    OPTIM_PROGRESS(CreateVecIndex, 1, 0, false, &steps);
}

template <class T>
inline void Arange(OPTIM_TENSOR(T) dst, T first, T step, int32_t count, OPTIM_HERE)
{
    OPTIM_PROGRESS(Arange, step, count, true);
}

template <class T>
inline void ArithProgression(OPTIM_TENSOR(T) dst, T first, T step, int32_t count, OPTIM_HERE)
{
    OPTIM_PROGRESS(ArithProgression, step, count, true);
}

template <class T>
inline void BilinearInterpolation(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src,
                                  OPTIM_TENSOR(uint32_t) offsets, OPTIM_TENSOR(T) weights,
                                  optim::Mask mask, uint8_t terms, bool weighs_blocks,
                                  uint16_t dst_block, uint16_t row_elements, uint8_t rows,
                                  OPTIM_TENSOR(uint8_t) work, OPTIM_HERE)
{
    OPTIM_CHECK_TYPE(BilinearInterpolation, HALVES, T);
    const optim_interpolation call = {&dst.view,     &src.view, &offsets.view, &weights.view,
                                      &work.view,    mask,      terms,         rows,
                                      weighs_blocks, dst_block, row_elements};
    optim_interpolate(&call, at);
}
} // namespace AscendC
