/* The torch calls that are short combinations of others: broadcasting, cutting up and padding. */
#pragma once

#include "functions.h"

namespace c10
{
template <class End>
std::vector<End> irange(std::common_type_t<End> start, End end)
{
    std::vector<End> numbers(start < end ? size_t(end - start) : 0);

    std::iota(numbers.begin(), numbers.end(), start);
    return numbers;
}

template <class End>
std::vector<End> irange(End end)
{
    return irange<End>(0, end);
}
} // namespace c10

namespace at
{
OPTIM_ON_DEMAND
std::vector<int64_t> infer_size(IntArrayRef a, IntArrayRef b, OPTIM_HERE)
{
    std::vector<int64_t> sizes = (a.size() > b.size() ? a : b).vec();
    IntArrayRef shorter = a.size() > b.size() ? b : a;
    auto size = sizes.end() - int64_t(shorter.size());

    for (int64_t other : shorter) {
        if (*size != other && *size != 1 && other != 1)
            throw Error(str("the shapes ", a, " and ", b, " cannot be broadcast together"), here);
        *size = *size == 1 ? other : *size;
        size++;
    }
    return sizes;
}

OPTIM_ON_DEMAND
DimVector infer_size_dimvector(IntArrayRef a, IntArrayRef b, OPTIM_HERE)
{
    return infer_size(a, b, here);
}

OPTIM_ON_DEMAND
std::vector<Tensor> broadcast_tensors(TensorList tensors, OPTIM_HERE)
{
    std::vector<int64_t> sizes;
    std::vector<Tensor> views;

    for (const Tensor &tensor : tensors)
        sizes = infer_size(sizes, tensor.sizes(), here);
    for (const Tensor &tensor : tensors)
        views.push_back(tensor.expand(sizes, false, here));
    return views;
}

template <class>
std::vector<Tensor> Tensor::unbind(int64_t dim, optim::Here here) const
{
    std::vector<Tensor> layers;

    for (int64_t i = 0; i < size(dim, here); i++)
        layers.push_back(select(dim, i, here));
    return layers;
}

template <class>
std::vector<Tensor> Tensor::split_with_sizes(IntArrayRef lengths, int64_t dim,
                                             optim::Here here) const
{
    std::vector<Tensor> parts;
    int64_t start = 0;

    for (int64_t length : lengths)
        parts.push_back(narrow(dim, std::exchange(start, start + length), length, here));
    if (start != size(dim, here))
        throw Error(str("split_with_sizes: ", lengths, " do not add up to ", size(dim)), here);
    return parts;
}

template <class>
Tensor Tensor::unflatten(int64_t dim, IntArrayRef parts, optim::Here here) const
{
    std::vector<int64_t> shape = sizes().vec();
    auto place = shape.erase(shape.begin() + int64_t(wrap(dim, {"unflatten", here})));

    shape.insert(place, parts.begin(), parts.end());
    return view(shape, here);
}

template <class>
Tensor Tensor::flip(IntArrayRef dims, optim::Here here) const
{
    Tensor flipped = dims.empty() ? clone(nullopt, here) : *this;

    for (int64_t dim : dims)
        flipped = flipped.index_select(
            dim, arange(size(dim, here) - 1, -1, -1, options(here).dtype(kLong), here), here);
    return flipped;
}

OPTIM_ON_DEMAND
Tensor pad(const Tensor &tensor, IntArrayRef pads, string_view mode = "constant",
           optional<double> value = nullopt, OPTIM_HERE)
{
    if (mode != "constant")
        optim::unsupported(here, str("at::pad in the mode ", mode).c_str());
    return constant_pad_nd(tensor, pads, value.value_or(0), here);
}

OPTIM_ON_DEMAND
Tensor concat(TensorList parts, int64_t dim = 0, OPTIM_HERE)
{
    return cat(parts, dim, here);
}

/* Members that are also functions. */
#define OPTIM_AS_FUNCTION(Result, name, parameters, ...)                                           \
    OPTIM_ON_DEMAND Result name parameters                                                         \
    {                                                                                              \
        return tensor.name(__VA_ARGS__ __VA_OPT__(, ) here);                                       \
    }
#define OPTIM_OF(...) (const Tensor &tensor, __VA_ARGS__ __VA_OPT__(, ) OPTIM_HERE)

OPTIM_AS_FUNCTION(Tensor, broadcast_to, OPTIM_OF(IntArrayRef sizes), sizes)
OPTIM_AS_FUNCTION(std::vector<Tensor>, chunk, OPTIM_OF(int64_t count, int64_t dim = 0), count, dim)
OPTIM_AS_FUNCTION(Tensor, clamp,
                  OPTIM_OF(const optional<Scalar> &low, const optional<Scalar> &high = {}), low,
                  high)
OPTIM_AS_FUNCTION(Tensor, clamp_max, OPTIM_OF(const Scalar &highest), highest)
OPTIM_AS_FUNCTION(Tensor, clamp_min, OPTIM_OF(const Scalar &lowest), lowest)
OPTIM_AS_FUNCTION(Tensor, clone, OPTIM_OF(optim::Format format = nullopt), format)
OPTIM_AS_FUNCTION(Tensor, flatten, OPTIM_OF(int64_t first = 0, int64_t last = -1), first, last)
OPTIM_AS_FUNCTION(Tensor, flip, OPTIM_OF(IntArrayRef dims), dims)
OPTIM_AS_FUNCTION(Tensor, index_select, OPTIM_OF(int64_t dim, const Tensor &index), dim, index)
OPTIM_AS_FUNCTION(Tensor, movedim, OPTIM_OF(int64_t from, int64_t to), from, to)
OPTIM_AS_FUNCTION(Tensor, narrow, OPTIM_OF(int64_t dim, int64_t start, int64_t length), dim, start,
                  length)
OPTIM_AS_FUNCTION(Tensor, permute, OPTIM_OF(IntArrayRef order), order)
OPTIM_AS_FUNCTION(Tensor, reshape, OPTIM_OF(IntArrayRef sizes), sizes)
OPTIM_AS_FUNCTION(Tensor, select, OPTIM_OF(int64_t dim, int64_t index), dim, index)
OPTIM_AS_FUNCTION(Tensor, slice,
                  OPTIM_OF(int64_t dim = 0, optional<int64_t> start = {},
                           optional<int64_t> end = {}, int64_t step = 1),
                  dim, start, end, step)
OPTIM_AS_FUNCTION(std::vector<Tensor>, split, OPTIM_OF(int64_t length, int64_t dim = 0), length,
                  dim)
OPTIM_AS_FUNCTION(std::vector<Tensor>, split_with_sizes,
                  OPTIM_OF(IntArrayRef lengths, int64_t dim = 0), lengths, dim)
OPTIM_AS_FUNCTION(Tensor, squeeze, OPTIM_OF())
OPTIM_AS_FUNCTION(Tensor, squeeze, OPTIM_OF(int64_t dim), dim)
OPTIM_AS_FUNCTION(Tensor, transpose, OPTIM_OF(int64_t first, int64_t second), first, second)
OPTIM_AS_FUNCTION(std::vector<Tensor>, unbind, OPTIM_OF(int64_t dim = 0), dim)
OPTIM_AS_FUNCTION(Tensor, unsqueeze, OPTIM_OF(int64_t dim), dim)
#undef OPTIM_AS_FUNCTION
#undef OPTIM_OF
} // namespace at

namespace torch::nn::functional
{
struct PadFuncOptions {
    PadFuncOptions(std::vector<int64_t> sizes) : pads(std::move(sizes)) {}
    PadFuncOptions(std::initializer_list<int64_t> sizes) : pads(sizes) {}
    PadFuncOptions value(double filler) const
    {
        PadFuncOptions options = *this;

        options.constant = filler;
        return options;
    }

    std::vector<int64_t> pads;
    double constant = 0;
};

OPTIM_ON_DEMAND
at::Tensor pad(const at::Tensor &tensor, const PadFuncOptions &options, OPTIM_HERE)
{
    return at::constant_pad_nd(tensor, options.pads, options.constant, here);
}
} // namespace torch::nn::functional
