/* Std::tuple and Std::index_sequence. The standard's <tuple> takes longer to compile than a kernel.
 */
#pragma once

#include "traits.h"

namespace AscendC::Std
{
template <size_t... indices>
struct index_sequence {
    static constexpr size_t size() { return sizeof...(indices); }
};

template <class... Types>
class tuple;
} // namespace AscendC::Std

namespace optim
{
template <size_t count, size_t... indices>
struct CountDown : CountDown<count - 1, count - 1, indices...> {
};

template <size_t... indices>
struct CountDown<0, indices...> {
    using type = AscendC::Std::index_sequence<indices...>;
};

/* A tuple derives from one of these for each element, so that deduction finds it by its index. */
template <size_t index, class T>
struct Element {
    T value;
};

template <class Indices, class... Types>
struct Elements;

template <size_t... indices, class... Types>
struct Elements<AscendC::Std::index_sequence<indices...>, Types...> : Element<indices, Types>... {
};

template <size_t index, class T>
std::type_identity<T> type_at(const Element<index, T> &);
} // namespace optim

namespace AscendC::Std
{
template <size_t count>
using make_index_sequence = typename optim::CountDown<count>::type;

template <class... Types>
class tuple : public optim::Elements<make_index_sequence<sizeof...(Types)>, Types...>
{
public:
    constexpr tuple() : tuple::Elements{} {}
    constexpr tuple(const Types &...values) requires(sizeof...(Types) > 0)
        : tuple::Elements{{values}...}
    {
    }
};

template <class... Types>
constexpr tuple<Types...> make_tuple(Types... values)
{
    return {values...};
}

template <size_t index, class T>
constexpr T &get(optim::Element<index, T> &element)
{
    return element.value;
}

template <size_t index, class T>
constexpr const T &get(const optim::Element<index, T> &element)
{
    return element.value;
}

template <size_t index, class Tuple>
struct tuple_element : decltype(optim::type_at<index>(std::declval<Tuple>())) {
};

template <class T>
struct tuple_size;

template <class... Types>
struct tuple_size<tuple<Types...>> : Int<sizeof...(Types)> {
};

template <class T>
constexpr size_t tuple_size_v = tuple_size<remove_cvref_t<T>>::value;

template <class T>
constexpr bool is_tuple_v = requires
{
    tuple_size<remove_cvref_t<T>>::value;
};
} // namespace AscendC::Std
