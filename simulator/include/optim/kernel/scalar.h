/* Functions of the scalar unit: bits of a word, and conversions of one number. */
#pragma once

#include "language.h"
#include "saturation.h"
#include "vector.h"

namespace optim
{
template <int bit>
constexpr uint64_t ones_for(uint64_t word)
{
    static_assert(bit == 0 || bit == 1, "the bit's value is 0 or 1");
    return bit ? word : ~word;
}
} // namespace optim

namespace AscendC
{
#define OPTIM_BIT_FUNCTIONS(count, find, leading_zeros)                                            \
    template <int bit>                                                                             \
    inline int64_t count(uint64_t word)                                                            \
    {                                                                                              \
        return __builtin_popcountll(optim::ones_for<bit>(word));                                   \
    }                                                                                              \
    template <int bit>                                                                             \
    inline int64_t find(uint64_t word)                                                             \
    {                                                                                              \
        return __builtin_ffsll(optim::ones_for<bit>(word)) - 1;                                    \
    }                                                                                              \
    inline int64_t leading_zeros(uint64_t word)                                                    \
    {                                                                                              \
        return word ? __builtin_clzll(word) : 64;                                                  \
    }

OPTIM_BIT_FUNCTIONS(GetBitCount, GetSFFValue, CountLeadingZero)
OPTIM_BIT_FUNCTIONS(ScalarGetCountOfValue, ScalarGetSFFValue, ScalarCountLeadingZero)
#undef OPTIM_BIT_FUNCTIONS

inline int64_t CountBitsCntSameAsSignBit(int64_t word)
{
    return word == 0 || word == -1 ? -1 : CountLeadingZero(word < 0 ? ~word : word) - 1;
}

template <class T, class U, RoundMode mode>
inline U ScalarCast(T value)
{
    static_assert(std::is_same_v<U, half> ? mode == RoundMode::CAST_ODD
                                          : std::is_same_v<U, int32_t> &&
                                                mode >= RoundMode::CAST_RINT &&
                                                mode <= RoundMode::CAST_ROUND,
                  "on A2 a scalar is cast to half by CAST_ODD, or to int32_t by CAST_RINT, "
                  "CAST_FLOOR, CAST_CEIL or CAST_ROUND");
    return optim::from_bits<U>(
        optim_cast_scalar(static_cast<float>(value), optim::dtype_of<U>, static_cast<int>(mode)));
}

template <class T, class U, RoundMode mode>
inline U Cast(T value)
{
    return ScalarCast<T, U, mode>(value);
}

inline float ToFloat(bfloat16_t value)
{
    return value;
}

inline bfloat16_t ToBfloat16(float value)
{
    return value;
}

inline float Cast(bfloat16_t value)
{
    return value;
}

inline bfloat16_t Cast(float value)
{
    return value;
}

template <class T, class Bits = uint64_t>
inline Bits GetScalarBitcodeValue(T value)
{
    return optim::from_bits<Bits>(optim::to_bits(value));
}

template <int count = 1>
inline void Nop()
{
}

/* The part of this class of the vendor's that kernels have taken to calling. */
struct AscendCUtils {
    static int32_t GetBitSize(int32_t bytes) { return bytes * ONE_BYTE_BIT_SIZE; }
    static int32_t GetC0Size() { return DEFAULT_C0_SIZE; }
    static int32_t GetC0Count(int32_t element_bytes) { return DEFAULT_C0_SIZE / element_bytes; }
    static int32_t GetDefaultBlockNum() { return DEFAULT_BLK_NUM; }

    static int64_t GetRsvdCnt(optim::Here at = optim::Here())
    {
        return static_cast<int64_t>(optim_last_kept("GetRsvdCnt", at));
    }

    static void SetOverflow(uint64_t mode, optim::Here at = optim::Here())
    {
        SetSaturationFlag<SaturationMode::FLOAT>(mode != 1, at);
    }

    template <class T, bool isSetMask = true>
    static void SetMask(uint64_t high, uint64_t low)
    {
        if constexpr (isSetMask)
            SetVectorMask<T>(high, low);
    }

    /* Any length of a whole repeat or more gives a full mask. */
    template <class T, bool isSetMask = true>
    static void SetMask(int32_t lanes)
    {
        auto ones = [](int32_t count) {
            return count >= 64 ? FULL_MASK : count > 0 ? (uint64_t{1} << count) - 1 : 0;
        };

        if (lanes != 64 && optim::bytes_of<T>(lanes) == ONE_REPEAT_BYTE_SIZE)
            lanes = FULL_MASK_LEN;
        SetMask<T, isSetMask>(ones(lanes - 64), ones(lanes));
    }

    template <class T>
    static void SetMaskCount()
    {
        AscendC::SetMaskCount();
    }

    template <class T>
    static void SetMaskNorm()
    {
        AscendC::SetMaskNorm();
    }

    template <bool isSetMask = true>
    static void ResetMask()
    {
        SetMask<half, isSetMask>(FULL_MASK, FULL_MASK);
    }
};
} // namespace AscendC
