/* Namespace gert: the shapes, tensors, attributes and tiling buffer that a context hands out. Each
 * class adds only functions to a struct of abi.h. */
#pragma once

#include "graph.h"

#include <initializer_list>

namespace gert
{
class Shape : public optim_shape
{
public:
    static constexpr size_t kMaxDimNum = OPTIM_SHAPE_DIMS;
    static constexpr int64_t kInvalidDimValue = INT64_MIN;

    Shape() : optim_shape() {}
    Shape(const std::initializer_list<int64_t> &list) : Shape()
    {
        for (int64_t size : list)
            AppendDim(size);
    }

    size_t GetDimNum() const { return dims; }
    void SetDimNum(size_t count) { dims = count; }
    bool IsScalar() const { return dims == 0; }
    void SetScalar() { dims = 0; }
    int64_t GetDim(size_t dim) const { return dim < kMaxDimNum ? sizes[dim] : kInvalidDimValue; }
    const int64_t &operator[](size_t dim) const { return sizes[dim]; }
    int64_t &operator[](size_t dim) { return sizes[dim]; }

    void SetDim(size_t dim, int64_t size)
    {
        if (dim < kMaxDimNum)
            sizes[dim] = size;
    }

    Shape &AppendDim(int64_t size)
    {
        if (dims < kMaxDimNum)
            sizes[dims++] = size;
        return *this;
    }

    int64_t GetShapeSize() const
    {
        int64_t elements = 1;

        for (size_t dim = 0; dim < dims; dim++)
            if (__builtin_mul_overflow(elements, sizes[dim], &elements))
                return kInvalidDimValue;
        return elements;
    }

    bool operator==(const Shape &other) const
    {
        return dims == other.dims && !__builtin_memcmp(sizes, other.sizes, dims * sizeof *sizes);
    }
    bool operator!=(const Shape &other) const { return !(*this == other); }
};

class StorageShape : public optim_shapes
{
public:
    StorageShape() : optim_shapes() {}
    StorageShape(const std::initializer_list<int64_t> &logical,
                 const std::initializer_list<int64_t> &stored)
        : optim_shapes{Shape(logical), Shape(stored)}
    {
    }

    const Shape &GetOriginShape() const { return static_cast<const Shape &>(origin); }
    const Shape &GetStorageShape() const { return static_cast<const Shape &>(storage); }
    const Shape &GetShape() const { return GetOriginShape(); }
    Shape &MutableOriginShape() { return static_cast<Shape &>(origin); }
    Shape &MutableStorageShape() { return static_cast<Shape &>(storage); }
    Shape &MutableShape() { return MutableOriginShape(); }

    bool operator==(const StorageShape &other) const
    {
        return GetOriginShape() == other.GetOriginShape() &&
               GetStorageShape() == other.GetStorageShape();
    }
    bool operator!=(const StorageShape &other) const { return !(*this == other); }
};

class StorageFormat
{
public:
    explicit StorageFormat(ge::Format format = ge::FORMAT_ND) : format_(format) {}
    ge::Format GetOriginFormat() const { return format_; }
    ge::Format GetStorageFormat() const { return format_; }

private:
    ge::Format format_;
};

class CompileTimeTensorDesc : public optim_operand
{
public:
    ge::DataType GetDataType() const { return ge::DataType(dtype); }
    ge::Format GetOriginFormat() const { return ge::Format(format); }
    ge::Format GetStorageFormat() const { return ge::Format(format); }
    StorageFormat GetFormat() const { return StorageFormat(GetStorageFormat()); }
};

enum TensorPlacement { kOnDeviceHbm, kOnHost, kFollowing, kOnDeviceP2p, kTensorPlacementEnd };

class Tensor : public CompileTimeTensorDesc
{
public:
    const StorageShape &GetShape() const { return static_cast<const StorageShape &>(shapes); }
    const Shape &GetOriginShape() const { return GetShape().GetOriginShape(); }
    const Shape &GetStorageShape() const { return GetShape().GetStorageShape(); }
    int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
    size_t GetSize() const { return size_t(ge::GetSizeInBytes(GetShapeSize(), GetDataType())); }
    TensorPlacement GetPlacement() const { return is_read_by_host ? kOnHost : kOnDeviceHbm; }

    const void *GetAddr(optim::Here here = optim::Here()) const
    {
        return optim_operand_address(this, here);
    }

    template <class T>
    const T *GetData(optim::Here here = optim::Here()) const
    {
        return static_cast<const T *>(GetAddr(here));
    }
};

class ContinuousVector : public optim_list
{
public:
    size_t GetSize() const { return count; }
    size_t GetCapacity() const { return count; }
    const void *GetData() const { return data; }
};

template <class T>
class TypedContinuousVector : public ContinuousVector
{
public:
    const T *GetData() const { return static_cast<const T *>(data); }
};

class ContinuousVectorVector : public optim_list
{
public:
    size_t GetSize() const { return count; }
    const ContinuousVector *Get(size_t index) const
    {
        return index < count ? static_cast<const ContinuousVector *>(data) + index : nullptr;
    }
};

/* As on the card, nothing checks that an attribute is asked for as the type that it has. */
class RuntimeAttrs : public optim_list
{
public:
    size_t GetAttrNum() const { return count; }

    template <class T>
    const T *GetAttrPointer(size_t index) const
    {
        return index < count ? static_cast<const T *const *>(data)[index] : nullptr;
    }

    const int64_t *GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
    const float *GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
    const bool *GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
    const char *GetStr(size_t index) const { return GetAttrPointer<char>(index); }
    const TypedContinuousVector<int64_t> *GetListInt(size_t index) const
    {
        return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
    }
    const TypedContinuousVector<float> *GetListFloat(size_t index) const
    {
        return GetAttrPointer<TypedContinuousVector<float>>(index);
    }
    const ContinuousVectorVector *GetListListInt(size_t index) const
    {
        return GetAttrPointer<ContinuousVectorVector>(index);
    }
};

class AnchorInstanceInfo : public optim_instances
{
public:
    size_t GetInstanceNum() const { return count; }
    size_t GetInstanceStart() const { return first; }
};

class TilingData : public optim_tiling_buffer
{
public:
    void *GetData() const { return data; }
    size_t GetCapacity() const { return capacity; }
    size_t GetDataSize() const { return bytes; }

    void SetDataSize(size_t size, optim::Here here = optim::Here())
    {
        bytes = size;
        sized_at = here;
    }

    template <class T>
    ge::graphStatus Append(const T *items, size_t count, optim::Here here = optim::Here())
    {
        if (!optim_tiling_save(static_cast<char *>(data) + bytes,
                               capacity > bytes ? capacity - bytes : 0, items, count * sizeof(T),
                               here))
            return ge::GRAPH_FAILED;
        SetDataSize(bytes + count * sizeof(T), here);
        return ge::GRAPH_SUCCESS;
    }

    template <class T>
    ge::graphStatus Append(const T &item, optim::Here here = optim::Here())
    {
        return Append(&item, 1, here);
    }
};

template <class T>
class Range
{
public:
    Range() = default;
    explicit Range(T *only) : min_(only), max_(only) {}
    Range(T *min, T *max) : min_(min), max_(max) {}
    T *GetMin() const { return min_; }
    T *GetMax() const { return max_; }
    void SetMin(T *min) { min_ = min; }
    void SetMax(T *max) { max_ = max; }

private:
    T *min_ = nullptr;
    T *max_ = nullptr;
};
using ShapeRange = Range<Shape>;
using TensorRange = Range<Tensor>;
} // namespace gert
