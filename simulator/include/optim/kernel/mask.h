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

/* A field of a parameter struct. It reads as the card's narrow field does, and keeps what it was
 * given, so that the device can say that it wrapped. */
template <class Narrow>
struct Field {
    constexpr explicit Field(uint32_t value) : asked(value) {}
    constexpr operator Narrow() const { return static_cast<Narrow>(asked); }
    constexpr Field &operator=(int64_t value)
    {
        asked = static_cast<uint32_t>(value);
        return *this;
    }
#define OPTIM_UPDATE(sign)                                                                         \
    constexpr Field &operator sign##=(int64_t value)                                               \
    {                                                                                              \
        return *this = Narrow(*this) sign value;                                                   \
    }
    /* clang-format off */
    OPTIM_UPDATE(+) OPTIM_UPDATE(-) OPTIM_UPDATE(*) OPTIM_UPDATE(/) OPTIM_UPDATE(%)
    OPTIM_UPDATE(<<) OPTIM_UPDATE(>>) OPTIM_UPDATE(&) OPTIM_UPDATE(|)
    constexpr Field &operator++() { return *this += 1; }
    constexpr Field &operator--() { return *this -= 1; }
    constexpr Narrow operator++(int) { return static_cast<Narrow>(++*this - 1); }
    constexpr Narrow operator--(int) { return static_cast<Narrow>(--*this + 1); }
    /* clang-format on */
#undef OPTIM_UPDATE

    uint32_t asked;
};

/* A repeat count as the source gave it, before the card narrows it to 8 bits. */
struct Repeats {
    template <class Number>
    requires is_number<Number> Repeats(Number count) : asked(static_cast<int64_t>(count)) {}
    template <class Narrow>
    Repeats(Field<Narrow> count) : asked(count.asked)
    {
    }

    int64_t asked;
};

/* The strides of a destination alone. */
template <class Block, class Repeat>
struct DestinationStrides {
    constexpr DestinationStrides() {}
    constexpr DestinationStrides(uint32_t block, uint32_t repeat)
        : dstBlkStride(block), dstRepStride(repeat)
    {
    }

    uint32_t blockNumber = 8;
    Field<Block> dstBlkStride{1};
    Field<Repeat> dstRepStride{8};
};
} // namespace optim

namespace AscendC
{
enum class MaskMode : uint8_t { NORMAL, COUNTER };

constexpr uint64_t MASK_PLACEHOLDER = 0;
constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};

struct UnaryRepeatParams {
    constexpr UnaryRepeatParams() {}
    constexpr UnaryRepeatParams(uint32_t dst_block, uint32_t src_block, uint32_t dst_repeat,
                                uint32_t src_repeat, bool half_block = false)
        : dstBlkStride(dst_block), srcBlkStride(src_block), dstRepStride(dst_repeat),
          srcRepStride(src_repeat), halfBlock(half_block)
    {
    }

    uint32_t blockNumber = 8;
    optim::Field<uint16_t> dstBlkStride{1};
    optim::Field<uint16_t> srcBlkStride{1};
    optim::Field<uint8_t> dstRepStride{8};
    optim::Field<uint8_t> srcRepStride{8};
    bool repeatStrideMode = false; /* the card ignores these three, and blockNumber */
    bool strideSizeMode = false;
    bool halfBlock = false;
};

struct BinaryRepeatParams {
    constexpr BinaryRepeatParams() {}
    constexpr BinaryRepeatParams(uint32_t dst_block, uint32_t src0_block, uint32_t src1_block,
                                 uint32_t dst_repeat, uint32_t src0_repeat, uint32_t src1_repeat)
        : dstBlkStride(dst_block), src0BlkStride(src0_block), src1BlkStride(src1_block),
          dstRepStride(dst_repeat), src0RepStride(src0_repeat), src1RepStride(src1_repeat)
    {
    }

    uint32_t blockNumber = 8;
    optim::Field<uint8_t> dstBlkStride{1};
    optim::Field<uint8_t> src0BlkStride{1};
    optim::Field<uint8_t> src1BlkStride{1};
    optim::Field<uint8_t> dstRepStride{8};
    optim::Field<uint8_t> src0RepStride{8};
    optim::Field<uint8_t> src1RepStride{8};
    bool repeatStrideMode = false;
    bool strideSizeMode = false;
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
