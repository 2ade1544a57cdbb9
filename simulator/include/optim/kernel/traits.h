/* Questions about types: the vendor's own, and AscendC::Std, its excerpt of the standard library.
 */
#pragma once

#include "half.h"

#include <stddef.h>
#include <type_traits>

namespace AscendC
{
template <class T, class U>
struct IsSameType : std::is_same<T, U> {
};

template <bool condition, class T, class U>
struct Conditional : std::conditional<condition, T, U> {
};

template <class T, class... Allowed>
constexpr bool SupportType()
{
    return (std::is_same_v<T, Allowed> || ...);
}

template <class T, int... allowed>
constexpr bool SupportBytes()
{
    return ((sizeof(T) == allowed) || ...);
}

/* The element type of a tensor of T. It differs for a TensorTrait, which is not simulated. */
template <class T>
using PrimT = std::type_identity_t<T>;

namespace Std
{
#define OPTIM_TRAIT(name, suffix) using std::name, std::name##suffix;
OPTIM_TRAIT(is_array, _v)
OPTIM_TRAIT(is_base_of, _v)
OPTIM_TRAIT(is_const, _v)
OPTIM_TRAIT(is_convertible, _v)
OPTIM_TRAIT(is_integral, _v)
OPTIM_TRAIT(is_pointer, _v)
OPTIM_TRAIT(is_reference, _v)
OPTIM_TRAIT(is_same, _v)
OPTIM_TRAIT(is_void, _v)
OPTIM_TRAIT(is_signed, _v)
OPTIM_TRAIT(is_unsigned, _v)
OPTIM_TRAIT(is_enum, _v)
OPTIM_TRAIT(is_class, _v)
OPTIM_TRAIT(is_lvalue_reference, _v)
OPTIM_TRAIT(is_rvalue_reference, _v)
OPTIM_TRAIT(is_volatile, _v)
OPTIM_TRAIT(add_const, _t)
OPTIM_TRAIT(add_cv, _t)
OPTIM_TRAIT(add_lvalue_reference, _t)
OPTIM_TRAIT(add_pointer, _t)
OPTIM_TRAIT(add_rvalue_reference, _t)
OPTIM_TRAIT(add_volatile, _t)
OPTIM_TRAIT(conditional, _t)
OPTIM_TRAIT(decay, _t)
OPTIM_TRAIT(enable_if, _t)
OPTIM_TRAIT(remove_const, _t)
OPTIM_TRAIT(remove_cv, _t)
OPTIM_TRAIT(remove_cvref, _t)
OPTIM_TRAIT(remove_pointer, _t)
OPTIM_TRAIT(remove_reference, _t)
OPTIM_TRAIT(remove_volatile, _t)
#undef OPTIM_TRAIT

using std::bool_constant, std::false_type, std::integral_constant, std::true_type, std::void_t;

template <size_t value>
using Int = integral_constant<size_t, value>;

template <class T>
constexpr bool is_floating_point_v =
    std::is_floating_point_v<T> || is_same_v<remove_cv_t<T>, half> ||
    is_same_v<remove_cv_t<T>, bfloat16_t>;

template <class T>
struct is_floating_point : bool_constant<is_floating_point_v<T>> {
};
} // namespace Std
} // namespace AscendC
