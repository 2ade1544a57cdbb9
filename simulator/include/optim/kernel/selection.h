/* Compare and Select, and the comparison register between them. */
#pragma once

#include "vector.h"

namespace AscendC
{
enum class CMPMODE : uint8_t {
    LT = OPTIM_LESS,
    GT = OPTIM_GREATER,
    EQ = OPTIM_EQUAL,
    LE = OPTIM_LESS_OR_EQUAL,
    GE = OPTIM_GREATER_OR_EQUAL,
    NE = OPTIM_UNEQUAL,
};

enum class SELMODE : uint8_t {
    VSEL_CMPMASK_SPR = OPTIM_SELECT_SAME_BITS,
    VSEL_TENSOR_SCALAR_MODE = OPTIM_SELECT_SCALAR,
    VSEL_TENSOR_TENSOR_MODE = OPTIM_SELECT_TENSOR,
};

/* The two kinds of second source. */
#define OPTIM_TENSOR_SOURCES .from = {&src0.view, &src1.view}
#define OPTIM_TENSOR_SCALAR .scalar = 0
#define OPTIM_SCALAR_SOURCES .from = {&src0.view}
#define OPTIM_SCALAR_SCALAR .scalar = optim::to_bits(src1)

#define OPTIM_COMPARISON(name, Second, kind, steps)                                                \
    template <class T, class U>                                                                    \
    inline void name(OPTIM_TENSOR(U) dst, OPTIM_TENSOR(T) src0, Second src1, CMPMODE mode,         \
                     uint32_t count, OPTIM_HERE)                                                   \
    {                                                                                              \
        OPTIM_CHECK_TYPE(name, REALS_AND_INT32, T);                                                \
        OPTIM_SEND(name, uint8_t, T, OPTIM_##kind##_SOURCES, .count = count,                       \
                   OPTIM_##kind##_SCALAR, .mode = static_cast<int>(mode));                         \
    }                                                                                              \
    template <class T, class U, bool isSetMask = true>                                             \
    inline void name(OPTIM_TENSOR(U) dst, OPTIM_TENSOR(T) src0, Second src1, CMPMODE mode,         \
                     OPTIM_##steps##_STEPS, OPTIM_HERE)                                            \
    {                                                                                              \
        OPTIM_CHECK_TYPE(name, REALS_AND_INT32, T);                                                \
        OPTIM_REPEAT(name, steps, uint8_t, T, OPTIM_##kind##_SOURCES, OPTIM_##kind##_SCALAR,       \
                     .mode = static_cast<int>(mode));                                              \
    }

/* Its repeat form sets the mask whatever the template's last argument says. */
#define OPTIM_SELECT(Second, kind)                                                                 \
    template <class T, class U>                                                                    \
    inline void Select(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(U) bits, OPTIM_TENSOR(T) src0,            \
                       Second src1, SELMODE mode, uint32_t count, OPTIM_HERE)                      \
    {                                                                                              \
        OPTIM_CHECK_TYPE(Select, REALS, T);                                                        \
        OPTIM_SEND(Select, T, T, OPTIM_##kind##_SOURCES, .count = count, OPTIM_##kind##_SCALAR,    \
                   .selector = &bits.view, .mode = static_cast<int>(mode));                        \
    }                                                                                              \
    template <class T, class U, bool = true>                                                       \
    inline void Select(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(U) bits, OPTIM_TENSOR(T) src0,            \
                       Second src1, SELMODE mode, OPTIM_BINARY_STEPS, OPTIM_HERE)                  \
    {                                                                                              \
        constexpr bool isSetMask = true;                                                           \
        OPTIM_CHECK_TYPE(Select, REALS, T);                                                        \
        OPTIM_REPEAT(Select, BINARY, T, T, OPTIM_##kind##_SOURCES, OPTIM_##kind##_SCALAR,          \
                     .selector = &bits.view, .mode = static_cast<int>(mode));                      \
    }

/* clang-format off */
OPTIM_COMPARISON(Compare, OPTIM_TENSOR(T), TENSOR, BINARY)
OPTIM_COMPARISON(Compares, T, SCALAR, UNARY)
OPTIM_COMPARISON(CompareScalar, T, SCALAR, UNARY)
OPTIM_SELECT(OPTIM_TENSOR(T), TENSOR)
OPTIM_SELECT(T, SCALAR)
/* clang-format on */

template <class T, bool isSetMask = true>
inline void Compare(OPTIM_TENSOR(T) src0, OPTIM_TENSOR(T) src1, CMPMODE mode, optim::Mask mask,
                    const BinaryRepeatParams &params, OPTIM_HERE)
{
    OPTIM_CHECK_TYPE(Compare, REALS, T);
    optim::send_repeats({.operation = OPTIM_OP_Compare,
                         .to_dtype = OPTIM_UINT8,
                         .from_dtype = optim::dtype_of<T>,
                         OPTIM_TENSOR_SOURCES,
                         .mode = static_cast<int>(mode)},
                        {"Compare", isSetMask, mask, 1, OPTIM_BINARY_STRIDES}, at);
}

#define OPTIM_SELECT_BY_REGISTER(...)                                                              \
    OPTIM_CHECK_TYPE(Select, REALS, T);                                                            \
    optim::send_repeats(OPTIM_DESCRIBE(OPTIM_OP_Select, T, T, __VA_ARGS__, .by_register = true),   \
                        {"Select", false, {}, repeats.asked, OPTIM_BINARY_STRIDES}, at)

template <class T, SELMODE mode>
inline void Select(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src0, OPTIM_TENSOR(T) src1,
                   optim::Repeats repeats, const BinaryRepeatParams &params, OPTIM_HERE)
{
    OPTIM_SELECT_BY_REGISTER(OPTIM_TENSOR_SOURCES, .mode = static_cast<int>(mode));
}

template <class T, class U>
inline void Select(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(U) bits, OPTIM_TENSOR(T) src0,
                   optim::Repeats repeats, const BinaryRepeatParams &params, OPTIM_HERE)
{
    OPTIM_SELECT_BY_REGISTER(OPTIM_SCALAR_SOURCES, .selector = &bits.view,
                             .mode = OPTIM_SELECT_SCALAR);
}

template <class T>
inline void SetCmpMask(OPTIM_TENSOR(T) src, OPTIM_HERE)
{
    optim_set_comparison(&src.view, at);
}

template <class T>
inline void GetCmpMask(OPTIM_TENSOR(T) dst, OPTIM_HERE)
{
    optim_get_comparison(&dst.view, at);
}
} // namespace AscendC
