/* A function template for each row of OPTIM_CONVERSIONS, and the scales that some of them use. */
#pragma once

#include "vector.h"

namespace AscendC
{
constexpr uint8_t VDEQ_TENSOR_SIZE = 16;

struct VdeqInfo {
    VdeqInfo() {}
    VdeqInfo(const float *scales, const int16_t *offsets, const bool *signs)
    {
        for (int i = 0; i < VDEQ_TENSOR_SIZE; i++) {
            vdeqScale[i] = scales[i];
            vdeqOffset[i] = offsets[i];
            vdeqSignMode[i] = signs[i];
        }
    }

    float vdeqScale[VDEQ_TENSOR_SIZE] = {};
    int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
    bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

inline void SetDeqScale(half scale)
{
    optim_set_deq_scale(scale);
}

inline void SetDeqScale(float scale, int16_t offset, bool is_signed)
{
    optim_set_deq_word(optim_deq_word(scale, offset, is_signed));
}

template <class T>
inline void SetDeqScale(OPTIM_TENSOR(T) table, const VdeqInfo &info, OPTIM_HERE)
{
    static_assert(sizeof(T) == sizeof(uint64_t), "SetDeqScale takes only a tensor of uint64_t");
    for (int i = 0; i < VDEQ_TENSOR_SIZE; i++)
        table.SetValue(
            i, optim_deq_word(info.vdeqScale[i], info.vdeqOffset[i], info.vdeqSignMode[i]), at);
    optim_set_deq_table(&table.view);
}

#define OPTIM_CHECK_CAST(T, U)                                                                     \
    static_assert(                                                                                 \
        optim_cast_modes(optim::dtype_of<U>, optim::dtype_of<T>) != 0,                             \
        "Cast has no path between these two types on A2 chips: go through float or half")

#define OPTIM_CHECK_PAIR(name, pairs, T, U)                                                        \
    static_assert(OPTIM_##pairs(optim::dtype_of<U>, optim::dtype_of<T>) && !optim::is_int4<T>,     \
                  #name " takes only " OPTIM_##pairs##_TEXT " on A2 chips")

#define OPTIM_ROUNDED                                                                              \
    .rounding = static_cast<optim_rounding>(mode), .is_int4 = optim::is_int4<T> || optim::is_int4<U>

#define OPTIM_DEFINE_CAST(name, types)                                                             \
    template <class T, class U>                                                                    \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(U) src, RoundMode mode, uint32_t count,     \
                     OPTIM_HERE)                                                                   \
    {                                                                                              \
        OPTIM_CHECK_CAST(T, U);                                                                    \
        OPTIM_SEND(name, T, U, .from = {&src.view}, .count = count, OPTIM_ROUNDED);                \
    }                                                                                              \
    template <class T, class U, bool isSetMask = true>                                             \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(U) src, RoundMode mode, OPTIM_UNARY_STEPS,  \
                     OPTIM_HERE)                                                                   \
    {                                                                                              \
        OPTIM_CHECK_CAST(T, U);                                                                    \
        OPTIM_REPEAT(name, UNARY, T, U, .from = {&src.view}, OPTIM_ROUNDED);                       \
    }

#define OPTIM_DEFINE_NARROWING(name, pairs)                                                        \
    OPTIM_DEFINE_MIXED(name, pairs, OPTIM_CHECK_PAIR, uint32_t)

#define OPTIM_DEQ_MODE .mode = isVecDeq * OPTIM_DEQ_BY_LANE + halfBlock * OPTIM_DEQ_HIGH_HALF

#define OPTIM_DEFINE_REQUANTISE(name, pairs)                                                       \
    template <class T, class U, bool isVecDeq = true, bool halfBlock = true>                       \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(U) src, uint32_t count, OPTIM_HERE)         \
    {                                                                                              \
        OPTIM_CHECK_PAIR(name, pairs, T, U);                                                       \
        OPTIM_SEND(name, T, U, .from = {&src.view}, .count = count, OPTIM_DEQ_MODE);               \
    }                                                                                              \
    template <class T, class U, bool isSetMask = true, bool isVecDeq = true,                       \
              bool halfBlock = true>                                                               \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(U) src, OPTIM_UNARY_STEPS, OPTIM_HERE)      \
    {                                                                                              \
        OPTIM_CHECK_PAIR(name, pairs, T, U);                                                       \
        OPTIM_REPEAT(name, UNARY, T, U, .from = {&src.view}, OPTIM_DEQ_MODE);                      \
    }

OPTIM_CONVERSIONS(OPTIM_DEFINE)

template <bool isSetMask>
inline void AddDeqRelu(OPTIM_TENSOR(half) dst, OPTIM_TENSOR(int32_t) src0,
                       OPTIM_TENSOR(int32_t) src1, OPTIM_BINARY_STEPS, OPTIM_HERE)
{
    AddDeqRelu<half, int32_t, isSetMask>(dst, src0, src1, mask, repeats, params, at);
}
} // namespace AscendC
