/* Layouts: nested tuples of sizes and strides, which turn a coordinate into an offset. */
#pragma once

#include "tuple.h"

namespace optim
{
template <class T>
constexpr auto product_of(const T &size)
{
    return size;
}

template <class... Sizes>
constexpr auto product_of(const AscendC::Std::tuple<Sizes...> &sizes)
{
    return [&]<size_t... i>(AscendC::Std::index_sequence<i...>)
    {
        return (product_of(get<i>(sizes)) * ... * 1);
    }
    (AscendC::Std::make_index_sequence<sizeof...(Sizes)>());
}
} // namespace optim

namespace AscendC
{
#define OPTIM_TUPLE_OF(Name)                                                                       \
    template <class... Parts>                                                                      \
    using Name = Std::tuple<Parts...>;                                                             \
    template <class... Parts>                                                                      \
    constexpr Name<Parts...> Make##Name(const Parts &...parts)                                     \
    {                                                                                              \
        return {parts...};                                                                         \
    }
OPTIM_TUPLE_OF(Shape)
OPTIM_TUPLE_OF(Stride)
OPTIM_TUPLE_OF(Coord)
#undef OPTIM_TUPLE_OF

/* A number in the place of a tuple counts through it, the first dimension fastest. */
template <size_t i = 0, class At, class Sizes, class Steps>
constexpr auto Crd2Idx(const At &at, const Sizes &sizes, const Steps &steps)
{
    if constexpr (!Std::is_tuple_v<Sizes>) {
        return at * steps;
    } else if constexpr (i + 1 < Std::tuple_size_v<Sizes>) {
        if constexpr (Std::is_tuple_v<At>) {
            return Crd2Idx(get<i>(at), get<i>(sizes), get<i>(steps)) +
                   Crd2Idx<i + 1>(at, sizes, steps);
        } else {
            auto size = optim::product_of(get<i>(sizes));

            return Crd2Idx(at % size, get<i>(sizes), get<i>(steps)) +
                   Crd2Idx<i + 1>(at / size, sizes, steps);
        }
    } else if constexpr (Std::is_tuple_v<At>) {
        return Crd2Idx(get<i>(at), get<i>(sizes), get<i>(steps));
    } else {
        return Crd2Idx(at, get<i>(sizes), get<i>(steps));
    }
}

template <class Sizes, class Steps>
class Layout
{
public:
    constexpr Layout(const Sizes &shape = {}, const Steps &stride = {})
        : sizes(shape), steps(stride)
    {
    }

    constexpr const Layout &layout() const { return *this; }
    constexpr Sizes GetShape() const { return sizes; }
    constexpr Steps GetStride() const { return steps; }

    template <class At>
    constexpr auto operator()(const At &at) const
    {
        return Crd2Idx(at, sizes, steps);
    }

private:
    Sizes sizes;
    Steps steps;
};

template <class Sizes, class Steps>
constexpr Layout<Sizes, Steps> MakeLayout(const Sizes &shape, const Steps &stride)
{
    return {shape, stride};
}

template <class At, class Sizes, class Steps>
constexpr auto Crd2Idx(const At &at, const Layout<Sizes, Steps> &layout)
{
    return layout(at);
}

template <class T>
struct is_layout : Std::false_type {
};

template <class Sizes, class Steps>
struct is_layout<Layout<Sizes, Steps>> : Std::true_type {
};

template <class T>
constexpr bool is_layout_v = is_layout<T>::value;
} // namespace AscendC
