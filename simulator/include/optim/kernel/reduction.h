/* A function template for each row of OPTIM_REDUCTIONS, their other names, and the registers in
 * which they leave a result. */
#pragma once

#include "vector.h"

namespace AscendC
{
enum class ReduceOrder : uint8_t {
    ORDER_VALUE_INDEX = OPTIM_VALUE_INDEX,
    ORDER_INDEX_VALUE = OPTIM_INDEX_VALUE,
    ORDER_ONLY_VALUE = OPTIM_ONLY_VALUE,
    ORDER_ONLY_INDEX = OPTIM_ONLY_INDEX,
};

enum class ReduceType { NONE = -1, SUM, MAX, MIN };

#define OPTIM_PARTIAL_STEPS uint32_t dst_repeat, uint32_t src_block, uint32_t src_repeat
/* clang-format off */
#define OPTIM_PARTIAL_STRIDES {{1, dst_repeat}, {src_block, src_repeat}}, {UINT16_MAX, UINT16_MAX}
#define OPTIM_WHOLE_STRIDES {{1, 1}, {1, src_repeat}}, {UINT16_MAX, UINT16_MAX}
/* clang-format on */

#define OPTIM_DEFINE_SUM(name, types)                                                              \
    template <class T, bool isSetMask = true>                                                      \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, OPTIM_TENSOR(T), int32_t count,     \
                     OPTIM_HERE)                                                                   \
    {                                                                                              \
        OPTIM_CHECK_TYPE(name, types, T);                                                          \
        OPTIM_SEND(name, T, T, .from = {&src.view}, .count = count, .by_register = !isSetMask);    \
    }                                                                                              \
    template <class T>                                                                             \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, OPTIM_TENSOR(T) work, OPTIM_MASK,   \
                     uint32_t src_repeat, OPTIM_HERE)                                              \
    {                                                                                              \
        constexpr bool isSetMask = true;                                                           \
        OPTIM_CHECK_TYPE(name, types, T);                                                          \
        OPTIM_REPEAT(name, WHOLE, T, T, .from = {&src.view}, .work = &work.view);                  \
    }

#define OPTIM_DEFINE_EXTREME(name, types)                                                          \
    template <class T>                                                                             \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, OPTIM_TENSOR(T) work,               \
                     int32_t count, bool with_index = false, OPTIM_HERE)                           \
    {                                                                                              \
        OPTIM_CHECK_TYPE(name, types, T);                                                          \
        OPTIM_SEND(name, T, T, .from = {&src.view}, .count = count, .work = &work.view,            \
                   .with_index = with_index);                                                      \
    }                                                                                              \
    template <class T>                                                                             \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, OPTIM_TENSOR(T) work, OPTIM_MASK,   \
                     uint32_t src_repeat, bool with_index = false, OPTIM_HERE)                     \
    {                                                                                              \
        constexpr bool isSetMask = true;                                                           \
        OPTIM_CHECK_TYPE(name, types, T);                                                          \
        OPTIM_REPEAT(name, WHOLE, T, T, .from = {&src.view}, .work = &work.view,                   \
                     .with_index = with_index);                                                    \
    }

#define OPTIM_DEFINE_PER_REPEAT(name, types)                                                       \
    template <class T, bool isSetMask = true>                                                      \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, OPTIM_MASK, OPTIM_PARTIAL_STEPS,    \
                     ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, OPTIM_HERE)               \
    {                                                                                              \
        OPTIM_CHECK_TYPE(name, types, T);                                                          \
        OPTIM_REPEAT(name, PARTIAL, T, T, .from = {&src.view}, .mode = static_cast<int>(order));   \
    }

#define OPTIM_DEFINE_PER_BLOCK(name, types)                                                        \
    template <class T, bool isSetMask = true>                                                      \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, optim::Repeats repeats,             \
                     optim::Mask mask, OPTIM_PARTIAL_STEPS, OPTIM_HERE)                            \
    {                                                                                              \
        OPTIM_CHECK_TYPE(name, types, T);                                                          \
        OPTIM_REPEAT(name, PARTIAL, T, T, .from = {&src.view});                                    \
    }

#define OPTIM_DEFINE_PER_PAIR OPTIM_DEFINE_PER_BLOCK

OPTIM_REDUCTIONS(OPTIM_DEFINE)

/* The newer names of the partial reductions. The rows for MAX and MIN follow that for SUM. */
#define OPTIM_REDUCE_BY_TYPE(name, sum, last)                                                      \
    template <ReduceType type, class T, class U, bool isSetMask = true>                            \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(U) src, OPTIM_MASK, OPTIM_PARTIAL_STEPS,    \
                     ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, OPTIM_HERE)               \
    {                                                                                              \
        OPTIM_CHECK_TYPE(name, REALS, T);                                                          \
        static_assert(std::is_same_v<T, U>, #name " keeps its type on A2 chips");                  \
        static_assert(type >= ReduceType::SUM && type <= ReduceType::last,                         \
                      #name " lacks this ReduceType");                                             \
        OPTIM_REPEAT_AS(name,                                                                      \
                        static_cast<optim_operation>(OPTIM_OP_##sum + static_cast<int>(type)),     \
                        PARTIAL, T, T, .from = {&src.view}, .mode = static_cast<int>(order));      \
    }

OPTIM_REDUCE_BY_TYPE(ReduceRepeat, WholeReduceSum, MIN)
OPTIM_REDUCE_BY_TYPE(ReduceDataBlock, BlockReduceSum, MIN)
OPTIM_REDUCE_BY_TYPE(ReducePairElem, PairReduceSum, SUM)

template <class T, bool isSetMask = true>
inline void RepeatReduceSum(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, optim::Repeats repeats,
                            optim::Mask mask, uint32_t, uint32_t src_block, uint32_t dst_repeat,
                            uint32_t src_repeat, OPTIM_HERE)
{
    OPTIM_CHECK_TYPE(RepeatReduceSum, REALS, T);
    OPTIM_REPEAT_AS(RepeatReduceSum, OPTIM_OP_WholeReduceSum, PARTIAL, T, T, .from = {&src.view});
}

/* Without a type, these give the register's bits. */
#define OPTIM_LAST_SUM(name)                                                                       \
    template <class T = int64_t>                                                                   \
    inline T name(OPTIM_HERE)                                                                      \
    {                                                                                              \
        return optim::from_bits<T>(optim_last_sum(#name, at));                                     \
    }

#define OPTIM_LAST_EXTREME(name)                                                                   \
    template <class T>                                                                             \
    inline void name(T &value, T &index, OPTIM_HERE)                                               \
    {                                                                                              \
        OPTIM_CHECK_TYPE(name, REALS, T);                                                          \
        uint64_t bits = optim_last_extreme(#name, at);                                             \
        value = optim::from_bits<T>(bits);                                                         \
        index = optim::from_bits<T>(bits >> 32);                                                   \
    }                                                                                              \
    template <class T>                                                                             \
    inline void name(uint32_t &value, uint32_t &index, OPTIM_HERE)                                 \
    {                                                                                              \
        uint64_t bits = optim_last_extreme(#name, at);                                             \
        value = static_cast<uint32_t>(bits);                                                       \
        index = static_cast<uint32_t>(bits >> 32);                                                 \
    }

OPTIM_LAST_SUM(GetAccVal)
OPTIM_LAST_SUM(GetReduceRepeatSumSpr)
OPTIM_LAST_EXTREME(GetReduceMaxMinCount)
OPTIM_LAST_EXTREME(GetReduceRepeatMaxMinSpr)
} // namespace AscendC
