/* The library's element-wise maths. The device knows which instructions each function stands for.
 */
#pragma once

#include "library_abi.h"
#include "vector.h"

namespace optim
{
inline void send_library(const struct optim_library &call, optim_site site)
{
    optim_library(&call, site);
}

/* Reached only by a conversion, so that the user's own function of the same name is preferred. */
template <class T>
struct Yielding {
    template <class Number>
    requires is_number<Number>
    constexpr Yielding(Number number) : value(static_cast<T>(number)) {}

    T value;
};
} // namespace optim

namespace AscendC
{
#define OPTIM_SCRATCH OPTIM_TENSOR(uint8_t) scratch

#define OPTIM_CALL(name, types, ...)                                                               \
    {                                                                                              \
        OPTIM_CHECK_TYPE(name, types, T);                                                          \
        optim::send_library({.function = OPTIM_FN_##name,                                          \
                             .dtype = optim::dtype_of<T>,                                          \
                             .to = &dst.view,                                                      \
                             __VA_ARGS__},                                                         \
                            at);                                                                   \
    }

/* A function of one tensor. Its parameters after the source, and its descriptor, follow. */
#define OPTIM_UNARY(name, ...)                                                                     \
    template <class T, bool isReuseSource = false>                                                 \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, __VA_ARGS__)
#define OPTIM_ON_SOURCE(name, ...)                                                                 \
    OPTIM_CALL(name, REALS, .from = {&src.view}, __VA_ARGS__, .reuses_source = isReuseSource)

#define OPTIM_COUNTED(name)                                                                        \
    OPTIM_UNARY(name, uint32_t count, OPTIM_HERE) OPTIM_ON_SOURCE(name, .count = count)
#define OPTIM_WHOLE(name)                                                                          \
    OPTIM_UNARY(name, OPTIM_HERE) OPTIM_ON_SOURCE(name, .count = src.GetSize())
#define OPTIM_COUNTED_WITH_SCRATCH(name)                                                           \
    OPTIM_COUNTED(name)                                                                            \
    OPTIM_UNARY(name, OPTIM_SCRATCH, uint32_t count, OPTIM_HERE)                                   \
    OPTIM_ON_SOURCE(name, .count = count, .scratch = &scratch.view)
#define OPTIM_EVERY_FORM(name)                                                                     \
    OPTIM_COUNTED_WITH_SCRATCH(name)                                                               \
    OPTIM_WHOLE(name)                                                                              \
    OPTIM_UNARY(name, OPTIM_SCRATCH, OPTIM_HERE)                                                   \
    OPTIM_ON_SOURCE(name, .count = src.GetSize(), .scratch = &scratch.view)

/* FORM(view of the scratch, ...) defines a function. What follows the view goes among its
 * parameters, just before another one. */
#define OPTIM_WITH_AND_WITHOUT_SCRATCH(FORM, name)                                                 \
    FORM(name, nullptr, ) FORM(name, &scratch.view, OPTIM_SCRATCH, )

#define OPTIM_GATES (OPTIM_REALS | OPTIM_TYPE(BFLOAT16))
#define OPTIM_GATES_TEXT "half, bfloat16_t or float"

/* A function of two tensors, with a count and without. `more` is what else it takes. */
#define OPTIM_BINARY(name, types, more, bits, room, ...)                                           \
    template <class T, bool = false>                                                               \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src0, OPTIM_TENSOR(T) src1,              \
                     more() __VA_ARGS__ uint32_t count, OPTIM_HERE)                                \
        OPTIM_CALL(name, types, .from = {&src0.view, &src1.view}, .scalar = bits, .count = count,  \
                   .scratch = room) template <class T, bool = false>                               \
        inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src0, OPTIM_TENSOR(T) src1,          \
                         more() __VA_ARGS__ OPTIM_HERE)                                            \
            OPTIM_CALL(name, types, .from = {&src0.view, &src1.view}, .scalar = bits,              \
                       .count = src0.GetSize(), .scratch = room)
#define OPTIM_NO_MORE()
#define OPTIM_BETA() float beta,
#define OPTIM_OF_REALS(name, ...) OPTIM_BINARY(name, REALS, OPTIM_NO_MORE, 0, __VA_ARGS__)
#define OPTIM_OF_GATES(name, ...) OPTIM_BINARY(name, GATES, OPTIM_NO_MORE, 0, __VA_ARGS__)
#define OPTIM_OF_SHORTS(name, ...) OPTIM_BINARY(name, SHORTS, OPTIM_NO_MORE, 0, __VA_ARGS__)
#define OPTIM_WITH_BETA(name, ...)                                                                 \
    OPTIM_BINARY(name, REALS, OPTIM_BETA, optim::to_bits(beta), __VA_ARGS__)

#define OPTIM_CLAMP(name, room, ...)                                                               \
    OPTIM_UNARY(name, __VA_ARGS__ T limit, uint32_t count, OPTIM_HERE)                             \
    OPTIM_ON_SOURCE(name, .scalar = optim::to_bits(limit), .count = count, .scratch = room)

/* With no terms, it is the plain instruction. */
#define OPTIM_SERIES(name, room, ...)                                                              \
    template <class T, uint8_t terms, bool isReuseSource = false>                                  \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, __VA_ARGS__ uint32_t count,         \
                     OPTIM_HERE)                                                                   \
    {                                                                                              \
        if constexpr (terms == 0)                                                                  \
            name<T>(dst, src, static_cast<int32_t>(count), at);                                    \
        else                                                                                       \
            OPTIM_ON_SOURCE(name, .scalar = terms, .count = count, .scratch = room)                \
    }

#define OPTIM_GELU_FORM(name, scratch_view, ...)                                                   \
    template <class T, bool highPrecision = false, bool highPerformance = false>                   \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, __VA_ARGS__, OPTIM_HERE)            \
        OPTIM_CALL(name, REALS, .from = {&src.view}, .count = count, .scratch = scratch_view,      \
                   .high_precision = highPrecision, .high_performance = highPerformance)
#define OPTIM_GELU(name)                                                                           \
    OPTIM_GELU_FORM(name, nullptr, uint32_t count)                                                 \
    OPTIM_GELU_FORM(name, &scratch.view, OPTIM_SCRATCH, uint32_t count)

/* `whole` is the tensor whose size is the count if none is given. */
#define OPTIM_POWER_FORM(Base, Exponent, ...)                                                      \
    template <class T, bool = false>                                                               \
    inline void Power(OPTIM_TENSOR(T) dst, Base base, Exponent exponent, __VA_ARGS__)
#define OPTIM_POWER(Base, Exponent, whole, ...)                                                    \
    OPTIM_POWER_FORM(Base, Exponent, OPTIM_HERE)                                                   \
    OPTIM_CALL(Power, REALS_AND_INT32, __VA_ARGS__, .count = whole.GetSize())                      \
    OPTIM_POWER_FORM(Base, Exponent, uint32_t count, OPTIM_HERE)                                   \
    OPTIM_CALL(Power, REALS_AND_INT32, __VA_ARGS__, .count = count)                                \
    OPTIM_POWER_FORM(Base, Exponent, OPTIM_SCRATCH, OPTIM_HERE)                                    \
    OPTIM_CALL(Power, REALS_AND_INT32, __VA_ARGS__, .count = whole.GetSize(),                      \
               .scratch = &scratch.view)                                                           \
    OPTIM_POWER_FORM(Base, Exponent, OPTIM_SCRATCH, uint32_t count, OPTIM_HERE)                    \
    OPTIM_CALL(Power, REALS_AND_INT32, __VA_ARGS__, .count = count, .scratch = &scratch.view)

/* clang-format off */
OPTIM_EVERY_FORM(Sigmoid)
OPTIM_EVERY_FORM(Tanh)
OPTIM_EVERY_FORM(Erf)
OPTIM_EVERY_FORM(Sin)
OPTIM_EVERY_FORM(Cos)
OPTIM_EVERY_FORM(Log2)
OPTIM_EVERY_FORM(Trunc)
OPTIM_EVERY_FORM(Tan)
OPTIM_EVERY_FORM(Asin)
OPTIM_EVERY_FORM(Acos)
OPTIM_EVERY_FORM(Atan)
OPTIM_EVERY_FORM(Sinh)
OPTIM_EVERY_FORM(Cosh)
OPTIM_EVERY_FORM(Asinh)
OPTIM_EVERY_FORM(Acosh)
OPTIM_EVERY_FORM(Atanh)
OPTIM_EVERY_FORM(Erfc)
OPTIM_EVERY_FORM(Sign)
OPTIM_EVERY_FORM(Frac)
OPTIM_COUNTED_WITH_SCRATCH(Lgamma)
OPTIM_COUNTED_WITH_SCRATCH(Digamma)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_SERIES, Exp)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_CLAMP, ClampMax)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_CLAMP, ClampMin)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_OF_REALS, Fmod)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_OF_SHORTS, Xor)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_WITH_BETA, SwiGLU)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_OF_REALS, GeGLU)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_OF_GATES, ReGlu)
OPTIM_COUNTED_WITH_SCRATCH(Floor)
OPTIM_COUNTED_WITH_SCRATCH(Ceil)
OPTIM_COUNTED_WITH_SCRATCH(Round)
OPTIM_COUNTED(Log) OPTIM_WHOLE(Log)
OPTIM_COUNTED(Log10) OPTIM_WHOLE(Log10)
OPTIM_COUNTED(Silu)
OPTIM_UNARY(Swish, uint32_t count, T beta, OPTIM_HERE)
    OPTIM_ON_SOURCE(Swish, .scalar = optim::to_bits(beta), .count = count)
OPTIM_GELU(Gelu)
OPTIM_GELU(FasterGelu)
OPTIM_GELU(FasterGeluV2)
OPTIM_POWER(OPTIM_TENSOR(T), OPTIM_TENSOR(T), base, .from = {&base.view, &exponent.view})
OPTIM_POWER(OPTIM_TENSOR(T), T, base, .from = {&base.view}, .scalar = optim::to_bits(exponent))
OPTIM_POWER(T, OPTIM_TENSOR(T), exponent, .from = {nullptr, &exponent.view}, .scalar = optim::to_bits(base))

#define OPTIM_DIVISION(T, name) constexpr T name(optim::Yielding<T> a, optim::Yielding<T> b)
OPTIM_DIVISION(uint32_t, DivCeil)     { return (a.value + b.value - 1) / b.value; }
OPTIM_DIVISION(uint32_t, Ceil)        { return DivCeil(a, b); }
OPTIM_DIVISION(uint32_t, ConstCeil)   { return DivCeil(a, b); }
OPTIM_DIVISION(uint32_t, AlignUp)     { return DivCeil(a, b) * b.value; }
OPTIM_DIVISION(int32_t, CeilDivision) { return b.value ? (a.value + b.value - 1) / b.value : 0; }
/* clang-format on */
} // namespace AscendC
