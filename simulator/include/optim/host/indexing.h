/* What stands between the braces of Tensor::index and Tensor::index_put_. */
#pragma once

#include "tensor.h"

namespace at::indexing
{
inline constexpr nullopt_t None = nullopt;

struct EllipsisIndexType {
};
inline constexpr EllipsisIndexType Ellipsis;

struct Slice {
    Slice(optional<int64_t> start = None, optional<int64_t> end = None,
          optional<int64_t> step = None)
        : raw{OPTIM_INDEX_SLICE, start.value_or(0), end.value_or(INT64_MAX), step.value_or(1)}
    {
    }
    optim_index raw;
};

class TensorIndex
{
public:
    TensorIndex(nullopt_t) : raw_{OPTIM_INDEX_NONE} {}
    TensorIndex(EllipsisIndexType) : raw_{OPTIM_INDEX_ELLIPSIS} {}
    TensorIndex(const char *text, OPTIM_HERE) : TensorIndex(Ellipsis)
    {
        if (std::strcmp(text, "...") != 0)
            throw Error("the only string that is an index is \"...\"", here);
    }
    template <optim::Integral Integer>
    TensorIndex(Integer index, OPTIM_HERE) : raw_{OPTIM_INDEX_INTEGER, int64_t(index)}
    {
        if (std::is_same_v<Integer, bool>)
            optim::unsupported(here, "indexing with a bool");
    }
    TensorIndex(const Slice &slice) : raw_(slice.raw) {}
    TensorIndex(const Tensor &tensor, OPTIM_HERE)
        : raw_{.kind = OPTIM_INDEX_TENSOR, .tensor = tensor.raw(here)}, keeps_alive_(tensor)
    {
    }

    OPTIM_ON_DEMAND
    static std::vector<optim_index> raw(ArrayRef<TensorIndex> indices)
    {
        std::vector<optim_index> list;

        for (const TensorIndex &index : indices)
            list.push_back(index.raw_);
        return list;
    }

private:
    optim_index raw_;
    Tensor keeps_alive_;
};
} // namespace at::indexing

namespace at
{
template <class>
Tensor Tensor::index(ArrayRef<indexing::TensorIndex> indices, optim::Here here) const
{
    return derive(optim_tensor_index, {"index", here}, indexing::TensorIndex::raw(indices).data(),
                  indices.size());
}

template <class>
Tensor &Tensor::index_put_(ArrayRef<indexing::TensorIndex> indices, const Tensor &values,
                           optim::Here here) const
{
    return stored(optim_tensor_index_put(raw(here), indexing::TensorIndex::raw(indices).data(),
                                         indices.size(), values.raw(here), {"index_put_", here}),
                  here);
}

template <class>
Tensor &Tensor::index_put_(ArrayRef<indexing::TensorIndex> indices, const Scalar &value,
                           optim::Here here) const
{
    return index_put_(indices, new_full({}, value, kCPU, here), here);
}
} // namespace at
