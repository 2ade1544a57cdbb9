/* The free functions of at:: and torch::. */
#pragma once

#include "indexing.h"

namespace optim
{
using Format = c10::optional<c10::MemoryFormat>;

inline at::Tensor empty(at::IntArrayRef sizes, optim_placement placement, optim_caller by)
{
    return at::Tensor::adopt(optim_tensor_empty(ints(sizes), placement, by), by.site);
}

inline at::Tensor full(at::IntArrayRef sizes, const at::Scalar &value, optim_placement placement,
                       optim_caller by)
{
    return empty(sizes, placement, by).filled(value, by);
}

inline at::Tensor empty_like(const at::Tensor &model, const at::TensorOptions &options,
                             Format format, optim_caller by)
{
    return model.derive(optim_tensor_empty_like, by, model.placement(options, by.site),
                        options.keeps_order(format));
}

/* What a tensor made from a value holds when the options do not say. */
inline optim_placement natural_placement(const at::Scalar &value)
{
    return {value.isFloatingPoint() ? OPTIM_FLOAT32 : value.raw.dtype, false};
}
} // namespace optim

namespace at
{
inline Tensor empty(IntArrayRef sizes, TensorOptions options = {}, optim::Format = nullopt,
                    OPTIM_HERE)
{
    return optim::empty(sizes, options.placement(here), {"at::empty", here});
}

inline Tensor zeros(IntArrayRef sizes, TensorOptions options = {}, OPTIM_HERE)
{
    return optim::full(sizes, 0, options.placement(here), {"at::zeros", here});
}

inline Tensor ones(IntArrayRef sizes, TensorOptions options = {}, OPTIM_HERE)
{
    return optim::full(sizes, 1, options.placement(here), {"at::ones", here});
}

inline Tensor full(IntArrayRef sizes, const Scalar &value, TensorOptions options = {}, OPTIM_HERE)
{
    return optim::full(sizes, value, options.placement(here, optim::natural_placement(value)),
                       {"at::full", here});
}

inline Tensor scalar_tensor(const Scalar &value, TensorOptions options = {}, OPTIM_HERE)
{
    return optim::full({}, value, options.placement(here), {"at::scalar_tensor", here});
}

inline Tensor empty_like(const Tensor &model, TensorOptions options = {},
                         optim::Format format = nullopt, OPTIM_HERE)
{
    return optim::empty_like(model, options, format, {"at::empty_like", here});
}

inline Tensor empty_like(const Tensor &model, MemoryFormat format, OPTIM_HERE)
{
    return empty_like(model, {}, format, here);
}

inline Tensor full_like(const Tensor &model, const Scalar &value, TensorOptions options = {},
                        optim::Format format = nullopt, OPTIM_HERE)
{
    optim_caller by = {"at::full_like", here};

    return optim::empty_like(model, options, format, by).filled(value, by);
}

inline Tensor zeros_like(const Tensor &model, TensorOptions options = {},
                         optim::Format format = nullopt, OPTIM_HERE)
{
    optim_caller by = {"at::zeros_like", here};

    return optim::empty_like(model, options, format, by).filled(0, by);
}

inline Tensor ones_like(const Tensor &model, TensorOptions options = {},
                        optim::Format format = nullopt, OPTIM_HERE)
{
    optim_caller by = {"at::ones_like", here};

    return optim::empty_like(model, options, format, by).filled(1, by);
}

inline Tensor arange(const Scalar &start, const Scalar &end, const Scalar &step = 1,
                     TensorOptions options = {}, OPTIM_HERE)
{
    if (start.isFloatingPoint() || end.isFloatingPoint() || step.isFloatingPoint())
        optim::unsupported(here, "at::arange of floats");
    return Tensor::adopt(optim_tensor_arange(start.toLong(), end.toLong(), step.toLong(),
                                             options.placement(here, {OPTIM_INT64}),
                                             {"at::arange", here}),
                         here);
}

inline Tensor arange(const Scalar &start, const Scalar &end, TensorOptions options, OPTIM_HERE)
{
    return arange(start, end, 1, options, here);
}

inline Tensor arange(const Scalar &end, TensorOptions options = {}, OPTIM_HERE)
{
    return arange(0, end, 1, options, here);
}

inline Tensor from_blob(void *data, IntArrayRef sizes, TensorOptions options = {}, OPTIM_HERE)
{
    return Tensor::adopt(optim_tensor_from_blob(data, optim::ints(sizes), nullptr,
                                                options.placement(here), {"at::from_blob", here}),
                         here);
}

inline Tensor from_blob(void *data, IntArrayRef sizes, IntArrayRef strides,
                        TensorOptions options = {}, OPTIM_HERE)
{
    optim_ints steps = optim::ints(strides);

    return Tensor::adopt(optim_tensor_from_blob(data, optim::ints(sizes), &steps,
                                                options.placement(here), {"at::from_blob", here}),
                         here);
}

template <class T>
Tensor tensor(ArrayRef<T> values, TensorOptions options = {}, OPTIM_HERE)
{
    optim_placement placement = options.placement(here, optim::natural_placement(T()));

    return from_blob(const_cast<T *>(values.data()), int64_t(values.size()),
                     CppTypeToScalarType<T>::value, here)
        .derive(optim_tensor_clone, {"at::tensor", here}, placement, false);
}

template <class T>
Tensor tensor(const std::vector<T> &values, TensorOptions options = {}, OPTIM_HERE)
{
    return tensor(ArrayRef<T>(values), options, here);
}

template <class T>
Tensor tensor(std::initializer_list<T> values, TensorOptions options = {}, OPTIM_HERE)
{
    return tensor(ArrayRef<T>(values), options, here);
}

OPTIM_ON_DEMAND
Tensor cat(TensorList parts, int64_t dim = 0, OPTIM_HERE)
{
    std::vector<const optim_tensor *> list;

    for (const Tensor &part : parts)
        list.push_back(part.raw(here));
    return Tensor::adopt(optim_tensor_cat(list.data(), list.size(), dim, {"at::cat", here}), here);
}

OPTIM_ON_DEMAND
Tensor stack(TensorList parts, int64_t dim = 0, OPTIM_HERE)
{
    std::vector<Tensor> layers;

    for (const Tensor &part : parts)
        layers.push_back(part.unsqueeze(dim, here));
    return cat(layers, dim, here);
}

inline Tensor constant_pad_nd(const Tensor &tensor, IntArrayRef pads, const Scalar &value = 0,
                              OPTIM_HERE)
{
    return tensor.derive(optim_tensor_pad, {"at::constant_pad_nd", here}, optim::ints(pads),
                         value.raw);
}

inline optional<Device> device_of(const Tensor &tensor)
{
    return tensor.defined() ? optional<Device>(tensor.device()) : nullopt;
}

inline int64_t maybe_wrap_dim(int64_t dim, int64_t dims, OPTIM_HERE)
{
    optim::accepted(optim_wrap_dim(&dim, dims > 0 ? int(dims) : 1, {"maybe_wrap_dim", here}), here);
    return dim;
}

/* Arithmetic on tensors is the vendor's operator library, which is not simulated. A missing
 * operator would read as the user's mistake, so each is declared, and refused by name. */
#define OPTIM_REFUSED_OPERATOR(symbol)                                                             \
    template <class Other>                                                                         \
    requires std::is_arithmetic_v<Other> || std::is_same_v<Other, Scalar> ||                       \
        std::is_same_v<Other, Tensor>                                                              \
            Tensor operator symbol(optim::Sited<const Tensor &> tensor, const Other &)             \
    {                                                                                              \
        optim::unsupported(tensor.site, "at::Tensor::operator" #symbol);                           \
    }                                                                                              \
    inline Tensor operator symbol(const Scalar &, optim::Sited<const Tensor &> tensor)             \
    {                                                                                              \
        optim::unsupported(tensor.site, "at::Tensor::operator" #symbol);                           \
    }
OPTIM_REFUSED_OPERATOR(+)
OPTIM_REFUSED_OPERATOR(-)
OPTIM_REFUSED_OPERATOR(*)
OPTIM_REFUSED_OPERATOR(/)
OPTIM_REFUSED_OPERATOR(%)
OPTIM_REFUSED_OPERATOR(<)
OPTIM_REFUSED_OPERATOR(<=)
OPTIM_REFUSED_OPERATOR(>)
OPTIM_REFUSED_OPERATOR(>=)
} // namespace at

namespace c10
{
using at::maybe_wrap_dim;

/* In c10, where a call with a Scalar finds it unqualified. */
inline at::Tensor scalar_to_tensor(const Scalar &value, Device device = kCPU, OPTIM_HERE)
{
    return at::scalar_tensor(value, TensorOptions(device).dtype(value.type()), here);
}
} // namespace c10

namespace torch
{
using namespace at;

using Dtype = ScalarType;
inline constexpr Dtype kUInt8 = kByte;
inline constexpr Dtype kInt8 = kChar;
inline constexpr Dtype kInt16 = kShort;
inline constexpr Dtype kInt32 = kInt;
inline constexpr Dtype kInt64 = kLong;
inline constexpr Dtype kFloat16 = kHalf;
inline constexpr Dtype kFloat32 = kFloat;
inline constexpr Dtype kFloat64 = kDouble;
} // namespace torch
