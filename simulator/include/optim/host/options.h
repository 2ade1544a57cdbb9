/* Devices, and the options with which tensors are made. */
#pragma once

#include "array_ref.h"
#include "scalar.h"

namespace c10
{
enum class DeviceType : int8_t { CPU = 0, CUDA = 1, Meta = 9, PrivateUse1 = 20 };
inline constexpr DeviceType kCPU = DeviceType::CPU;
inline constexpr DeviceType kCUDA = DeviceType::CUDA;
inline constexpr DeviceType kMeta = DeviceType::Meta;
inline constexpr DeviceType kPrivateUse1 = DeviceType::PrivateUse1;
using DeviceIndex = int8_t;

enum class Layout : int8_t { Strided };
inline constexpr Layout kStrided = Layout::Strided;
enum class MemoryFormat : int8_t { Contiguous, Preserve };

inline std::ostream &operator<<(std::ostream &out, DeviceType type)
{
    return out << (type == kCPU ? "cpu" : type == kCUDA ? "cuda" : type == kMeta ? "meta" : "npu");
}

class Device
{
public:
    Device(DeviceType type, DeviceIndex index = -1) : type_(type), index_(index) {}
    Device(const std::string &name, optim::Here here = optim::Here()) : Device(kCPU)
    {
        if (name == "npu" || name == "npu:0")
            *this = Device(kPrivateUse1, name == "npu" ? -1 : 0);
        else if (name != "cpu")
            optim::unsupported(here, ("the device " + name).c_str());
    }

    DeviceType type() const { return type_; }
    DeviceIndex index() const { return index_; }
    bool has_index() const { return index_ != -1; }
    bool is_cpu() const { return type_ == kCPU; }
    bool is_cuda() const { return type_ == kCUDA; }
    bool is_privateuseone() const { return type_ == kPrivateUse1; }
    std::string str() const
    {
        return has_index() ? c10::str(type_, ':', int(index_)) : c10::str(type_);
    }

    friend bool operator==(Device a, Device b)
    {
        return a.type_ == b.type_ && a.index_ == b.index_;
    }
    friend bool operator!=(Device a, Device b) { return !(a == b); }
    friend std::ostream &operator<<(std::ostream &out, Device device)
    {
        return out << device.str();
    }

private:
    DeviceType type_;
    DeviceIndex index_;
};

/* What an option does not say is left to the call: a default, or the like of another tensor. */
class TensorOptions
{
public:
    TensorOptions() = default;
    TensorOptions(ScalarType type) : type_(type) {}
    TensorOptions(caffe2::TypeMeta meta) : type_(meta.toScalarType()) {}
    TensorOptions(Device device) : device_(device) {}
    TensorOptions(DeviceType type) : device_(Device(type)) {}

    TensorOptions dtype(optional<ScalarType> type) const { return {type, device_, format_}; }
    TensorOptions dtype(caffe2::TypeMeta meta) const { return dtype(meta.toScalarType()); }
    template <class T>
    TensorOptions dtype() const
    {
        return dtype(CppTypeToScalarType<T>::value);
    }
    TensorOptions device(optional<Device> device) const { return {type_, device, format_}; }
    TensorOptions device(DeviceType type, DeviceIndex index = -1) const
    {
        return device(Device(type, index));
    }
    TensorOptions memory_format(optional<MemoryFormat> format) const
    {
        return {type_, device_, format};
    }
    /* These change no element and no address that a kernel sees. */
    TensorOptions layout(Layout) const { return *this; }
    TensorOptions pinned_memory(bool) const { return *this; }
    TensorOptions requires_grad(bool) const { return *this; }

    caffe2::TypeMeta dtype() const { return scalarTypeToTypeMeta(type_.value_or(kFloat)); }
    Device device() const { return device_.value_or(Device(kCPU)); }
    bool has_dtype() const { return type_.has_value(); }
    bool has_device() const { return device_.has_value(); }

    optim_placement placement(optim_site site, optim_placement otherwise = {OPTIM_FLOAT32}) const
    {
        if (device_ && !device_->is_cpu() && (!device_->is_privateuseone() || device_->index() > 0))
            optim::unsupported(site, ("the device " + device_->str()).c_str());
        return {type_ ? optim::held_dtype(*type_, site) : otherwise.dtype,
                device_ ? !device_->is_cpu() : otherwise.on_device};
    }
    bool keeps_order(optional<MemoryFormat> format) const
    {
        return (format ? format : format_) != MemoryFormat::Contiguous;
    }

private:
    TensorOptions(optional<ScalarType> type, optional<Device> device, optional<MemoryFormat> format)
        : type_(type), device_(device), format_(format)
    {
    }

    optional<ScalarType> type_;
    optional<Device> device_;
    optional<MemoryFormat> format_;
};

inline TensorOptions dtype(ScalarType type)
{
    return type;
}

inline TensorOptions dtype(caffe2::TypeMeta meta)
{
    return meta;
}

inline TensorOptions device(Device device)
{
    return device;
}

/* There is one device and one stream, and work on it is done when its call returns. */
struct Stream {
};

struct DeviceGuard {
    explicit DeviceGuard(Device) {}
};

struct OptionalDeviceGuard {
    explicit OptionalDeviceGuard(optional<Device> = nullopt) {}
};
} // namespace c10
