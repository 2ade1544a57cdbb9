/* The mask register, and what the repeat forms of the vector operations take besides tensors. */
#pragma once

#include "language.h"
#include "vector_abi.h"

namespace optim
{
/* A lane count or two words of lane bits. */
struct Mask : optim_mask {
    Mask(uint64_t lanes) : optim_mask{nullptr, static_cast<int64_t>(lanes)} {}
    template <class Word>
    requires(sizeof(Word) == sizeof(uint64_t)) Mask(const Word *bits)
        : optim_mask{reinterpret_cast<const uint64_t *>(bits), 0}
    {
    }
};

/* A repeat count as the source gave it, before the card narrows it to 8 bits. */
struct Repeats {
    template <class Number>
    requires is_number<Number> Repeats(Number count) : asked(static_cast<int64_t>(count)) {}

    int64_t asked;
};
} // namespace optim

namespace AscendC
{
enum class MaskMode : uint8_t { NORMAL, COUNTER };

constexpr uint64_t MASK_PLACEHOLDER = 0;
constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};

struct UnaryRepeatParams {
    UnaryRepeatParams() {}
    UnaryRepeatParams(uint16_t dst_block, uint16_t src_block, uint8_t dst_repeat,
                      uint8_t src_repeat)
        : dstBlkStride(dst_block), srcBlkStride(src_block), dstRepStride(dst_repeat),
          srcRepStride(src_repeat)
    {
    }

    uint16_t dstBlkStride = 1;
    uint16_t srcBlkStride = 1;
    uint8_t dstRepStride = 8;
    uint8_t srcRepStride = 8;
};

struct BinaryRepeatParams {
    BinaryRepeatParams() {}
    BinaryRepeatParams(uint8_t dst_block, uint8_t src0_block, uint8_t src1_block,
                       uint8_t dst_repeat, uint8_t src0_repeat, uint8_t src1_repeat)
        : dstBlkStride(dst_block), src0BlkStride(src0_block), src1BlkStride(src1_block),
          dstRepStride(dst_repeat), src0RepStride(src0_repeat), src1RepStride(src1_repeat)
    {
    }

    uint8_t dstBlkStride = 1;
    uint8_t src0BlkStride = 1;
    uint8_t src1BlkStride = 1;
    uint8_t dstRepStride = 8;
    uint8_t src0RepStride = 8;
    uint8_t src1RepStride = 8;
};

inline void SetMaskCount()
{
    optim_set_counter_mode(true);
}

inline void SetMaskNorm()
{
    optim_set_counter_mode(false);
}

inline void ResetMask()
{
    optim_set_mask_words(UINT64_MAX, UINT64_MAX);
}

template <class T, MaskMode = MaskMode::NORMAL>
inline void SetVectorMask(uint64_t high, uint64_t low)
{
    optim_set_mask_words(high, low);
}

template <class T, MaskMode mode = MaskMode::NORMAL>
inline void SetVectorMask(int32_t count, optim::Here at = optim::Here())
{
    if constexpr (mode == MaskMode::COUNTER)
        optim_set_mask_words(0, static_cast<uint64_t>(count));
    else
        optim_set_mask_lanes(count, optim::dtype_of<T>, at);
}
} // namespace AscendC
