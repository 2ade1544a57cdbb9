/* at::Tensor: a counted reference to a tensor of the C library. */
#pragma once

#include "options.h"

#define OPTIM_HERE optim::Here here = optim::Here()

namespace at
{
using namespace c10;

class Tensor;
using TensorList = ArrayRef<Tensor>;

namespace indexing
{
class TensorIndex;
}

class Tensor
{
public:
    Tensor() = default;
    Tensor(const Tensor &other) : raw_(optim_tensor_retain(other.raw_)) {}
    Tensor(Tensor &&other) noexcept : raw_(std::exchange(other.raw_, nullptr)) {}
    ~Tensor() { optim_tensor_release(raw_); }
    Tensor &operator=(Tensor other) &
    {
        std::swap(raw_, other.raw_);
        return *this;
    }
    /* As in torch, `t[0] = value` stores into the view. */
    void operator=(optim::Sited<const Tensor &> from) && { copy_(from.value, false, from.site); }
    void operator=(optim::Sited<Scalar> value) && { fill_(value.value, value.site); }

    /* Between this front and the C library. */
    static Tensor adopt(optim_tensor *reference, optim_site site)
    {
        Tensor tensor;

        tensor.raw_ = optim::accepted(reference, site);
        return tensor;
    }
    optim_tensor *raw(optim_site site) const
    {
        if (!raw_)
            throw Error("the tensor is undefined", site);
        return raw_;
    }
    template <class Function, class... Arguments>
    Tensor derive(Function function, optim_caller by, Arguments... arguments) const
    {
        return adopt(function(raw(by.site), arguments..., by), by.site);
    }

    /* Facts. An undefined tensor has the shape [0], as in torch. */
    bool defined() const { return raw_ != nullptr; }
    void reset() { *this = Tensor(); }
    bool is_same(const Tensor &other) const { return raw_ == other.raw_; }
    int64_t dim() const { return raw_ ? raw_->dims : 1; }
    int64_t ndimension() const { return dim(); }
    int64_t numel() const { return raw_ ? optim_tensor_elements(raw_) : 0; }
    IntArrayRef sizes() const { return {raw_ ? raw_->sizes : &zero, size_t(dim())}; }
    IntArrayRef strides(OPTIM_HERE) const { return {raw(here)->strides, size_t(dim())}; }
    int64_t size(int64_t dim, OPTIM_HERE) const { return sizes()[wrap(dim, {"size", here})]; }
    int64_t stride(int64_t dim, OPTIM_HERE) const
    {
        return strides(here)[wrap(dim, {"stride", here})];
    }
    int64_t storage_offset(OPTIM_HERE) const { return optim_tensor_offset(raw(here)); }
    bool is_same_size(const Tensor &other) const { return sizes() == other.sizes(); }
    bool is_contiguous(MemoryFormat = MemoryFormat::Contiguous) const
    {
        return !raw_ || optim_tensor_is_contiguous(raw_);
    }
    ScalarType scalar_type() const
    {
        return raw_ ? optim::scalar_type_of(raw_->dtype) : kUndefined;
    }
    caffe2::TypeMeta dtype() const { return scalarTypeToTypeMeta(scalar_type()); }
    int64_t element_size() const { return int64_t(itemsize()); }
    size_t itemsize() const { return elementSize(scalar_type()); }
    size_t nbytes() const { return size_t(numel()) * itemsize(); }
    bool is_floating_point() const { return isFloatingType(scalar_type()); }
    Device device(OPTIM_HERE) const
    {
        return raw(here)->on_device ? Device(kPrivateUse1, 0) : Device(kCPU);
    }
    DeviceIndex get_device(OPTIM_HERE) const { return device(here).index(); }
    bool is_cpu() const { return raw_ && !raw_->on_device; }
    bool is_privateuseone() const { return raw_ && raw_->on_device; }
    bool is_cuda() const { return false; }
    bool is_meta() const { return false; }
    bool is_complex() const { return false; }
    bool is_sparse() const { return false; }
    bool requires_grad() const { return false; }
    Layout layout() const { return kStrided; }
    TensorOptions options(OPTIM_HERE) const { return TensorOptions(device(here)).dtype(dtype()); }

    void *data_ptr(OPTIM_HERE) const { return optim_tensor_address(raw(here)); }
    void *mutable_data_ptr(OPTIM_HERE) const { return data_ptr(here); }
    const void *const_data_ptr(OPTIM_HERE) const { return data_ptr(here); }
    template <class T>
    T *data_ptr(OPTIM_HERE) const
    {
        constexpr ScalarType type = CppTypeToScalarType<std::remove_const_t<T>>::value;

        if (type != scalar_type())
            throw Error(str("expected scalar type ", type, " but found ", scalar_type()), here);
        return static_cast<T *>(data_ptr(here));
    }
    template <class T>
    T *mutable_data_ptr(OPTIM_HERE) const
    {
        return data_ptr<T>(here);
    }
    template <class T>
    const T *const_data_ptr(OPTIM_HERE) const
    {
        return data_ptr<T>(here);
    }

    /* Of a storage only the address is offered. Unlike data_ptr, it leaves out the view's offset.
     */
    struct Storage {
        const void *data() const { return base; }
        void *mutable_data() const { return base; }
        void *base;
    };
    Storage storage(OPTIM_HERE) const
    {
        char *first = static_cast<char *>(data_ptr(here));

        return {first ? first - storage_offset(here) * element_size() : nullptr};
    }

    /* Views. */
    Tensor view(IntArrayRef sizes, OPTIM_HERE) const
    {
        return derive(optim_tensor_view, {"view", here}, optim::ints(sizes));
    }
    Tensor view(ScalarType type, OPTIM_HERE) const
    {
        return derive(optim_tensor_view_dtype, {"view", here}, optim::held_dtype(type, here));
    }
    Tensor view_as(const Tensor &other, OPTIM_HERE) const { return view(other.sizes(), here); }
    Tensor reshape(IntArrayRef sizes, OPTIM_HERE) const
    {
        return derive(optim_tensor_reshape, {"reshape", here}, optim::ints(sizes));
    }
    Tensor reshape_as(const Tensor &other, OPTIM_HERE) const
    {
        return reshape(other.sizes(), here);
    }
    Tensor flatten(int64_t first = 0, int64_t last = -1, OPTIM_HERE) const
    {
        return derive(optim_tensor_flatten, {"flatten", here}, first, last);
    }
    Tensor slice(int64_t dim = 0, optional<int64_t> start = nullopt,
                 optional<int64_t> end = nullopt, int64_t step = 1, OPTIM_HERE) const
    {
        return derive(optim_tensor_slice, {"slice", here}, dim, start.value_or(0),
                      end.value_or(INT64_MAX), step);
    }
    Tensor narrow(int64_t dim, int64_t start, int64_t length, OPTIM_HERE) const
    {
        return derive(optim_tensor_narrow, {"narrow", here}, dim, start, length);
    }
    Tensor select(int64_t dim, int64_t index, OPTIM_HERE) const
    {
        return derive(optim_tensor_select, {"select", here}, dim, index);
    }
    Tensor operator[](optim::Sited<int64_t> index) const
    {
        return select(0, index.value, index.site);
    }
    Tensor permute(IntArrayRef order, OPTIM_HERE) const
    {
        return derive(optim_tensor_permute, {"permute", here}, optim::ints(order));
    }
    Tensor transpose(int64_t first, int64_t second, OPTIM_HERE) const
    {
        return derive(optim_tensor_transpose, {"transpose", here}, first, second);
    }
    Tensor t(OPTIM_HERE) const
    {
        if (dim() > 2)
            throw Error("t: the tensor has more than 2 dimensions", here);
        return transpose(0, -1, here);
    }
    Tensor movedim(int64_t from, int64_t to, OPTIM_HERE) const
    {
        return derive(optim_tensor_movedim, {"movedim", here}, from, to);
    }
    Tensor squeeze(OPTIM_HERE) const
    {
        return derive(optim_tensor_squeeze, {"squeeze", here}, nullptr);
    }
    Tensor squeeze(int64_t dim, OPTIM_HERE) const
    {
        return derive(optim_tensor_squeeze, {"squeeze", here}, &dim);
    }
    Tensor unsqueeze(int64_t dim, OPTIM_HERE) const
    {
        return derive(optim_tensor_unsqueeze, {"unsqueeze", here}, dim);
    }
    Tensor expand(IntArrayRef sizes, bool /*implicit*/ = false, OPTIM_HERE) const
    {
        return derive(optim_tensor_expand, {"expand", here}, optim::ints(sizes));
    }
    Tensor expand_as(const Tensor &other, OPTIM_HERE) const
    {
        return expand(other.sizes(), false, here);
    }
    Tensor broadcast_to(IntArrayRef sizes, OPTIM_HERE) const { return expand(sizes, false, here); }
    OPTIM_ON_DEMAND
    std::vector<Tensor> split(int64_t length, int64_t dim = 0, OPTIM_HERE) const
    {
        int64_t total = size(dim, here);
        std::vector<Tensor> parts;

        if (length <= 0)
            throw Error("split: the length must be positive", here);
        for (int64_t start = 0; start < total || parts.empty(); start += length)
            parts.push_back(slice(dim, start, start + length, 1, here));
        return parts;
    }
    OPTIM_ON_DEMAND
    std::vector<Tensor> chunk(int64_t count, int64_t dim = 0, OPTIM_HERE) const
    {
        int64_t total = size(dim, here);

        if (count <= 0)
            throw Error("chunk: the count must be positive", here);
        if (!total)
            return std::vector<Tensor>(size_t(count), *this);
        return split((total + count - 1) / count, dim, here);
    }
    Tensor as_strided(IntArrayRef sizes, IntArrayRef strides, optional<int64_t> offset = nullopt,
                      OPTIM_HERE) const
    {
        return derive(optim_tensor_as_strided, {"as_strided", here}, optim::ints(sizes),
                      optim::ints(strides), offset.value_or(storage_offset(here)));
    }
    Tensor swapaxes(int64_t first, int64_t second, OPTIM_HERE) const
    {
        return transpose(first, second, here);
    }
    Tensor detach() const { return *this; }

    /* See shapes.h. */
    OPTIM_ON_DEMAND
    std::vector<Tensor> unbind(int64_t dim = 0, OPTIM_HERE) const;
    OPTIM_ON_DEMAND
    std::vector<Tensor> split_with_sizes(IntArrayRef lengths, int64_t dim = 0, OPTIM_HERE) const;
    OPTIM_ON_DEMAND
    Tensor unflatten(int64_t dim, IntArrayRef parts, OPTIM_HERE) const;
    OPTIM_ON_DEMAND
    Tensor flip(IntArrayRef dims, OPTIM_HERE) const;

    /* Copies. */
    Tensor contiguous(MemoryFormat = MemoryFormat::Contiguous, OPTIM_HERE) const
    {
        return is_contiguous() ? *this : copied({}, MemoryFormat::Contiguous, {"contiguous", here});
    }
    Tensor clone(optional<MemoryFormat> format = nullopt, OPTIM_HERE) const
    {
        return copied({}, format, {"clone", here});
    }
    Tensor to(TensorOptions options, bool /*non_blocking*/ = false, bool copy = false,
              optional<MemoryFormat> format = nullopt, OPTIM_HERE) const
    {
        optim_placement target = placement(options, here);

        if (!copy && target.dtype == raw_->dtype && target.on_device == raw_->on_device &&
            (options.keeps_order(format) || is_contiguous()))
            return *this;
        return copied(options, format, {"to", here});
    }
    Tensor to(Device device, ScalarType type, bool non_blocking = false, bool copy = false,
              optional<MemoryFormat> format = nullopt, OPTIM_HERE) const
    {
        return to(TensorOptions(device).dtype(type), non_blocking, copy, format, here);
    }
    Tensor to(Device device, caffe2::TypeMeta meta, bool non_blocking = false, bool copy = false,
              OPTIM_HERE) const
    {
        return to(device, meta.toScalarType(), non_blocking, copy, nullopt, here);
    }
    Tensor to(const Tensor &other, bool non_blocking = false, bool copy = false, OPTIM_HERE) const
    {
        return to(other.options(here), non_blocking, copy, nullopt, here);
    }
    Tensor toType(ScalarType type, OPTIM_HERE) const { return to(type, false, false, {}, here); }
    Tensor type_as(const Tensor &other, OPTIM_HERE) const { return to(other, false, false, here); }
    Tensor cpu(OPTIM_HERE) const { return to(kCPU, false, false, nullopt, here); }
    Tensor pin_memory(OPTIM_HERE) const
    {
        if (!is_cpu())
            throw Error("pin_memory: only a host tensor can be pinned", here);
        return clone(nullopt, here);
    }
    Tensor repeat(IntArrayRef times, OPTIM_HERE) const
    {
        return derive(optim_tensor_repeat, {"repeat", here}, optim::ints(times));
    }
    Tensor clamp(const optional<Scalar> &lowest, const optional<Scalar> &highest = nullopt,
                 OPTIM_HERE) const
    {
        return derive(optim_tensor_clamp, {"clamp", here}, lowest ? &lowest->raw : nullptr,
                      highest ? &highest->raw : nullptr);
    }
    Tensor clamp_min(const Scalar &lowest, OPTIM_HERE) const { return clamp(lowest, {}, here); }
    Tensor clamp_max(const Scalar &highest, OPTIM_HERE) const { return clamp({}, highest, here); }
    Scalar item(OPTIM_HERE) const
    {
        optim_scalar value;

        optim::accepted(optim_tensor_item(raw(here), &value, {"item", here}), here);
        return Scalar(value);
    }
    template <class T>
    T item(OPTIM_HERE) const
    {
        return item(here).to<T>();
    }

    /* Stores. */
    Tensor &copy_(const Tensor &from, bool /*non_blocking*/ = false, OPTIM_HERE) const
    {
        return stored(optim_tensor_copy(raw(here), from.raw(here), {"copy_", here}), here);
    }
    Tensor &fill_(const Scalar &value, OPTIM_HERE) const { return filled(value, {"fill_", here}); }
    Tensor &zero_(OPTIM_HERE) const { return filled(0, {"zero_", here}); }
    Tensor &filled(const Scalar &value, optim_caller by) const
    {
        optim_tensor_fill(raw(by.site), value.raw, by);
        return const_cast<Tensor &>(*this);
    }

    /* Indexing; see indexing.h. */
    OPTIM_ON_DEMAND
    Tensor index(ArrayRef<indexing::TensorIndex> indices, OPTIM_HERE) const;
    OPTIM_ON_DEMAND
    Tensor &index_put_(ArrayRef<indexing::TensorIndex> indices, const Tensor &values,
                       OPTIM_HERE) const;
    OPTIM_ON_DEMAND
    Tensor &index_put_(ArrayRef<indexing::TensorIndex> indices, const Scalar &value,
                       OPTIM_HERE) const;
    Tensor index_select(int64_t dim, const Tensor &index, OPTIM_HERE) const
    {
        return derive(optim_tensor_index_select, {"index_select", here}, dim, index.raw(here));
    }
    Tensor &index_copy_(int64_t dim, const Tensor &index, const Tensor &values, OPTIM_HERE) const
    {
        return stored(optim_tensor_index_copy(raw(here), dim, index.raw(here), values.raw(here),
                                              {"index_copy_", here}),
                      here);
    }

    /* New tensors, with the options of this one where none is given. */
    Tensor new_empty(IntArrayRef sizes, TensorOptions options = {}, OPTIM_HERE) const
    {
        return adopt(
            optim_tensor_empty(optim::ints(sizes), placement(options, here), {"new_empty", here}),
            here);
    }
    Tensor new_full(IntArrayRef sizes, const Scalar &value, TensorOptions options = {},
                    OPTIM_HERE) const
    {
        return new_empty(sizes, options, here).filled(value, {"new_full", here});
    }
    Tensor new_zeros(IntArrayRef sizes, TensorOptions options = {}, OPTIM_HERE) const
    {
        return new_full(sizes, 0, options, here);
    }
    Tensor new_ones(IntArrayRef sizes, TensorOptions options = {}, OPTIM_HERE) const
    {
        return new_full(sizes, 1, options, here);
    }
    optim_placement placement(const TensorOptions &options, optim_site site) const
    {
        return options.placement(site, {raw(site)->dtype, raw(site)->on_device});
    }

    void record_stream(Stream) const {}

private:
    size_t wrap(int64_t dim, optim_caller by) const
    {
        optim::accepted(optim_wrap_dim(&dim, int(this->dim()), by), by.site);
        return size_t(dim);
    }
    Tensor copied(const TensorOptions &options, optional<MemoryFormat> format,
                  optim_caller by) const
    {
        return derive(optim_tensor_clone, by, placement(options, by.site),
                      options.keeps_order(format));
    }
    Tensor &stored(bool accepted, optim_site site) const
    {
        optim::accepted(accepted, site);
        return const_cast<Tensor &>(*this);
    }

    static constexpr int64_t zero = 0;
    optim_tensor *raw_ = nullptr;
};
} // namespace at
