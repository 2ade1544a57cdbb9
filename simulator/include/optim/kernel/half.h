/* half and bfloat16_t. Host compilers disagree on their own 16-bit floats, so these are classes;
 * they are trivial, so that they can stand in unions and be copied as bytes. */
#pragma once

#include "base/float16.h"

#include <type_traits>

namespace optim
{
template <int fraction_bits>
class Float16
{
public:
    Float16() = default;

    template <class Number>
    requires std::is_arithmetic_v<Number> || std::is_enum_v<Number>
    constexpr Float16(Number value) : bits(narrow(static_cast<float>(value))) {}

    template <int other>
    requires(other != fraction_bits) constexpr explicit Float16(Float16<other> value)
        : bits(narrow(value))
    {
    }

    /* A template, because a plain volatile copy constructor would make the class non-trivial. */
    template <class Same>
    requires std::is_same_v<Same, volatile Float16> || std::is_same_v<Same, const volatile Float16>
    Float16(Same &value) : bits(value.bits)
    {
    }

    template <class = void>
    void operator=(Float16 value) volatile
    {
        bits = value.bits;
    }

    constexpr operator float() const { return widen(bits); }
    operator float() const volatile { return widen(bits); }

    constexpr Float16 operator+() const { return *this; }
    constexpr Float16 operator-() const { return -widen(bits); }

    uint16_t bits;

private:
    static constexpr bool is_half = fraction_bits == 10;
    static constexpr int one = 1 << fraction_bits;
    static constexpr int infinity = 0x8000 - one;
    static constexpr double smallest = is_half ? 0x1p-24 : 0x1p-133;

    static constexpr uint16_t narrow(float value)
    {
        if (std::is_constant_evaluated())
            return narrow_constant(value);
        return is_half ? optim_float16_narrow(value) : optim_bfloat16_narrow(value);
    }

    static constexpr float widen(uint16_t from)
    {
        if (std::is_constant_evaluated())
            return widen_constant(from);
        return is_half ? optim_float16_widen(from) : optim_bfloat16_widen(from);
    }

    /* The conversions that C shares cannot be constexpr. These count in units of the last place. */
    static constexpr uint16_t narrow_constant(float value)
    {
        int sign = __builtin_bit_cast(uint32_t, value) >> 16 & 0x8000;
        double units = (sign ? -value : value) / smallest;
        int exponent = 0;

        if (value != value)
            return static_cast<uint16_t>(sign | infinity | one / 2);
        for (; units >= 2 * one && exponent < infinity; units /= 2)
            exponent += one;
        if (exponent + one >= infinity)
            return static_cast<uint16_t>(sign | infinity);
        return static_cast<uint16_t>(sign | (exponent + static_cast<int>(units + 0x1p52 - 0x1p52)));
    }

    static constexpr float widen_constant(uint16_t from)
    {
        int units = from & 0x7fff;
        double unit = from & 0x8000 ? -smallest : smallest;

        if (units >= infinity)
            return units > infinity ? __builtin_nanf("")
                   : unit < 0       ? -__builtin_inff()
                                    : __builtin_inff();
        for (; units >= 2 * one; units -= one)
            unit *= 2;
        return static_cast<float>(units * unit);
    }
};

/* With its own kind or an integer the result keeps the type. With a float, the built-in operator
 * applies and gives a float. */
#define OPTIM_FLOAT16_OPERATOR(op)                                                                 \
    template <int n>                                                                               \
    constexpr Float16<n> operator op(Float16<n> a, Float16<n> b)                                   \
    {                                                                                              \
        return static_cast<float>(a) op static_cast<float>(b);                                     \
    }                                                                                              \
    template <int n, class Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>        \
    constexpr Float16<n> operator op(Float16<n> a, Integer b)                                      \
    {                                                                                              \
        return a op Float16<n>(b);                                                                 \
    }                                                                                              \
    template <int n, class Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>        \
    constexpr Float16<n> operator op(Integer a, Float16<n> b)                                      \
    {                                                                                              \
        return Float16<n>(a) op b;                                                                 \
    }                                                                                              \
    template <int n, class Other>                                                                  \
    constexpr Float16<n> &operator op##=(Float16<n> &a, Other b)                                   \
    {                                                                                              \
        return a = a op b;                                                                         \
    }

OPTIM_FLOAT16_OPERATOR(+)
OPTIM_FLOAT16_OPERATOR(-)
OPTIM_FLOAT16_OPERATOR(*)
OPTIM_FLOAT16_OPERATOR(/)
#undef OPTIM_FLOAT16_OPERATOR
} // namespace optim

using half = optim::Float16<10>;
using float16_t = half;
using float32_t = float;
using bfloat16_t = optim::Float16<7>;
