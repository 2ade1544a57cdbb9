/* A function template for each row of OPTIM_ARITHMETIC, made by the macro of the row's form; and
 * the macros with which the other vector headers describe their calls. */
#pragma once

#include "mask.h"
#include "tensor.h"

namespace optim
{
inline void send_vector(const struct optim_vector &call, optim_site site)
{
    optim_vector(&call, site);
}

inline void send_repeats(const struct optim_vector &call, const optim_repeats &repeats,
                         optim_site site)
{
    optim_repeat(&call, &repeats, site);
}
} // namespace optim

namespace AscendC
{
enum class RoundMode : uint8_t {
    CAST_NONE = OPTIM_ROUND_NONE,
    CAST_RINT = OPTIM_ROUND_RINT,
    CAST_FLOOR = OPTIM_ROUND_FLOOR,
    CAST_CEIL = OPTIM_ROUND_CEIL,
    CAST_ROUND = OPTIM_ROUND_ROUND,
    CAST_TRUNC = OPTIM_ROUND_TRUNC,
    CAST_ODD = OPTIM_ROUND_ODD,
};

#define OPTIM_TENSOR(T) const LocalTensor<T> &
#define OPTIM_HERE optim::Here at = optim::Here()

#define OPTIM_CHECK_TYPE(name, types, T)                                                           \
    static_assert(OPTIM_##types >> optim::dtype_of<T> & 1,                                         \
                  #name " takes only " OPTIM_##types##_TEXT " on A2 chips: Cast the data first")

#define OPTIM_CHECK_WIDENING(name, types, T, U)                                                    \
    OPTIM_CHECK_TYPE(name, types, T);                                                              \
    OPTIM_CHECK_TYPE(name, types, U);                                                              \
    static_assert(sizeof(T) >= sizeof(U), #name " cannot add floats to a half tensor")

#define OPTIM_DESCRIBE(id, To, From, ...)                                                          \
    {                                                                                              \
        .operation = id, .to_dtype = optim::dtype_of<To>, .from_dtype = optim::dtype_of<From>,     \
        .to = &dst.view, __VA_ARGS__                                                               \
    }

#define OPTIM_SEND(name, To, From, ...)                                                            \
    optim::send_vector(OPTIM_DESCRIBE(OPTIM_OP_##name, To, From, __VA_ARGS__), at)

/* The parameters of a repeat form, and the strides that each kind of them gives. */
#define OPTIM_MASK optim::Mask mask, optim::Repeats repeats
#define OPTIM_UNARY_STEPS OPTIM_MASK, const UnaryRepeatParams &params
#define OPTIM_BINARY_STEPS OPTIM_MASK, const BinaryRepeatParams &params
/* clang-format off */
#define OPTIM_STRIDES(operand) {params.operand##BlkStride.asked, params.operand##RepStride.asked}
#define OPTIM_UNARY_STRIDES {OPTIM_STRIDES(dst), OPTIM_STRIDES(src)}, {UINT16_MAX, UINT8_MAX}
#define OPTIM_BINARY_STRIDES                                                                       \
    {OPTIM_STRIDES(dst), OPTIM_STRIDES(src0), OPTIM_STRIDES(src1)}, {UINT8_MAX, UINT8_MAX}
#define OPTIM_FILL_STRIDES {{dst_block, dst_repeat}}, {UINT16_MAX, UINT8_MAX}
/* clang-format on */

#define OPTIM_REPEAT_AS(name, id, kind, To, From, ...)                                             \
    optim::send_repeats(OPTIM_DESCRIBE(id, To, From, __VA_ARGS__),                                 \
                        {#name, isSetMask, mask, repeats.asked, OPTIM_##kind##_STRIDES}, at)
#define OPTIM_REPEAT(name, ...) OPTIM_REPEAT_AS(name, OPTIM_OP_##name, __VA_ARGS__)

#define OPTIM_DEFINE_UNARY(name, types)                                                            \
    template <class T>                                                                             \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, int32_t count, OPTIM_HERE)          \
    {                                                                                              \
        OPTIM_CHECK_TYPE(name, types, T);                                                          \
        OPTIM_SEND(name, T, T, .from = {&src.view}, .count = count);                               \
    }                                                                                              \
    template <class T, bool isSetMask = true>                                                      \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, OPTIM_UNARY_STEPS, OPTIM_HERE)      \
    {                                                                                              \
        OPTIM_CHECK_TYPE(name, types, T);                                                          \
        OPTIM_REPEAT(name, UNARY, T, T, .from = {&src.view});                                      \
    }

/* A pointer to a function has no room for the caller's line, so the last form does without. Only a
 * pointer's type can choose it, since a call cannot deduce `Void`. */
#define OPTIM_DEFINE_BINARY(name, types)                                                           \
    template <class T>                                                                             \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src0, OPTIM_TENSOR(T) src1,              \
                     int32_t count, OPTIM_HERE)                                                    \
    {                                                                                              \
        OPTIM_CHECK_TYPE(name, types, T);                                                          \
        OPTIM_SEND(name, T, T, .from = {&src0.view, &src1.view}, .count = count);                  \
    }                                                                                              \
    template <class T, bool isSetMask = true>                                                      \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src0, OPTIM_TENSOR(T) src1,              \
                     OPTIM_BINARY_STEPS, OPTIM_HERE)                                               \
    {                                                                                              \
        OPTIM_CHECK_TYPE(name, types, T);                                                          \
        OPTIM_REPEAT(name, BINARY, T, T, .from = {&src0.view, &src1.view});                        \
    }                                                                                              \
    template <class T, bool isSetMask = true, class Void, class... Rest>                           \
    inline Void name(OPTIM_TENSOR(T) dst, Rest... rest)                                            \
    {                                                                                              \
        AscendC::name<T, isSetMask>(dst, rest...);                                                 \
    }

/* Without isSetMask, the form with a count is one repeat under the mask register. */
#define OPTIM_DEFINE_SCALAR(name, types)                                                           \
    template <class T, bool isSetMask = true>                                                      \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, T scalar, OPTIM_UNARY_STEPS,        \
                     OPTIM_HERE)                                                                   \
    {                                                                                              \
        OPTIM_CHECK_TYPE(name, types, T);                                                          \
        OPTIM_REPEAT(name, UNARY, T, T, .from = {&src.view}, .scalar = optim::to_bits(scalar));    \
    }                                                                                              \
    template <class T, bool isSetMask = true>                                                      \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, T scalar, int32_t count,            \
                     OPTIM_HERE)                                                                   \
    {                                                                                              \
        OPTIM_CHECK_TYPE(name, types, T);                                                          \
        if constexpr (isSetMask)                                                                   \
            OPTIM_SEND(name, T, T, .from = {&src.view}, .count = count,                            \
                       .scalar = optim::to_bits(scalar));                                          \
        else                                                                                       \
            AscendC::name<T, false>(dst, src, scalar, MASK_PLACEHOLDER, 1, UnaryRepeatParams(),    \
                                    at);                                                           \
    }

#define OPTIM_DEFINE_ACCUMULATE(name, types)                                                       \
    template <class T, class U>                                                                    \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(U) src, U scalar, int32_t count,            \
                     OPTIM_HERE)                                                                   \
    {                                                                                              \
        OPTIM_CHECK_WIDENING(name, types, T, U);                                                   \
        OPTIM_SEND(name, T, U, .from = {&src.view}, .count = count,                                \
                   .scalar = optim::to_bits(scalar));                                              \
    }                                                                                              \
    template <class T, class U, bool isSetMask = true>                                             \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(U) src, U scalar, OPTIM_UNARY_STEPS,        \
                     OPTIM_HERE)                                                                   \
    {                                                                                              \
        OPTIM_CHECK_WIDENING(name, types, T, U);                                                   \
        OPTIM_REPEAT(name, UNARY, T, U, .from = {&src.view}, .scalar = optim::to_bits(scalar));    \
    }

#define OPTIM_DEFINE_FILL(name, types)                                                             \
    template <class T>                                                                             \
    inline void name(OPTIM_TENSOR(T) dst, T scalar, int32_t count, OPTIM_HERE)                     \
    {                                                                                              \
        OPTIM_CHECK_TYPE(name, types, T);                                                          \
        OPTIM_SEND(name, T, T, .count = count, .scalar = optim::to_bits(scalar));                  \
    }                                                                                              \
    template <class T, bool isSetMask = true>                                                      \
    inline void name(OPTIM_TENSOR(T) dst, T scalar, OPTIM_MASK, uint32_t dst_block,                \
                     uint32_t dst_repeat, OPTIM_HERE)                                              \
    {                                                                                              \
        OPTIM_CHECK_TYPE(name, types, T);                                                          \
        OPTIM_REPEAT(name, FILL, T, T, .scalar = optim::to_bits(scalar));                          \
    }

/* With a count, the card takes any type for int16_t. */
#define OPTIM_DEFINE_LOGIC(name, types)                                                            \
    template <class T>                                                                             \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src0, OPTIM_TENSOR(T) src1,              \
                     int32_t count, OPTIM_HERE)                                                    \
    {                                                                                              \
        OPTIM_SEND(name, int16_t, int16_t, .from = {&src0.view, &src1.view}, .count = count);      \
    }                                                                                              \
    template <class T, bool isSetMask = true>                                                      \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src0, OPTIM_TENSOR(T) src1,              \
                     OPTIM_BINARY_STEPS, OPTIM_HERE)                                               \
    {                                                                                              \
        OPTIM_CHECK_TYPE(name, types, T);                                                          \
        OPTIM_REPEAT(name, BINARY, T, T, .from = {&src0.view, &src1.view});                        \
    }

/* Two sources of one type, and a destination that may have another. */
#define OPTIM_DEFINE_MIXED(name, types, CHECK, Count)                                              \
    template <class T, class U>                                                                    \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(U) src0, OPTIM_TENSOR(U) src1, Count count, \
                     OPTIM_HERE)                                                                   \
    {                                                                                              \
        CHECK(name, types, T, U);                                                                  \
        OPTIM_SEND(name, T, U, .from = {&src0.view, &src1.view}, .count = count);                  \
    }                                                                                              \
    template <class T, class U, bool isSetMask = true>                                             \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(U) src0, OPTIM_TENSOR(U) src1,              \
                     OPTIM_BINARY_STEPS, OPTIM_HERE)                                               \
    {                                                                                              \
        CHECK(name, types, T, U);                                                                  \
        OPTIM_REPEAT(name, BINARY, T, U, .from = {&src0.view, &src1.view});                        \
    }

#define OPTIM_DEFINE_PRODUCT(name, types)                                                          \
    OPTIM_DEFINE_MIXED(name, types, OPTIM_CHECK_WIDENING, int32_t)

#define OPTIM_DEFINE_SHIFT OPTIM_DEFINE_SCALAR
#define OPTIM_DEFINE_FUSED OPTIM_DEFINE_BINARY

#define OPTIM_DEFINE(name, form, types, ...) OPTIM_DEFINE_##form(name, types)
OPTIM_ARITHMETIC(OPTIM_DEFINE)

template <class T, bool isSetMask = true>
inline void ShiftRight(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, T scalar, OPTIM_UNARY_STEPS,
                       bool rounds, OPTIM_HERE)
{
    OPTIM_CHECK_TYPE(ShiftRight, INTEGERS, T);
    OPTIM_REPEAT(ShiftRight, UNARY, T, T, .from = {&src.view}, .scalar = optim::to_bits(scalar),
                 .rounding = rounds ? OPTIM_ROUND_ROUND : OPTIM_ROUND_NONE);
}
} // namespace AscendC
