/* GlobalTensor and LocalTensor: typed views of GM and UB. */
#pragma once

#include "language.h"

/* The first two arguments of a ShapeInfo. */
#define ASCENDC_SHAPE(dimensions, ...) dimensions, optim::Sizes{{__VA_ARGS__}}.values

namespace AscendC
{
enum class TPosition : uint8_t {
    GM,
    A1,
    A2,
    B1,
    B2,
    C1,
    C2,
    CO1,
    CO2,
    VECIN,
    VECOUT,
    VECCALC,
    LCM = VECCALC,
    SPM,
    SHM = SPM,
    TSCM,
    C2PIPE2GM,
    C2PIPE2LOCAL,
    MAX,
};
using QuePosition = TPosition;

enum class CacheMode : uint8_t {
    CACHE_MODE_DISABLE = 0,
    CACHE_MODE_NORMAL = 1,
    CACHE_MODE_LAST = 2,
    CACHE_MODE_PERSISTENT = 4,
};
enum class CacheRwMode { READ = 1, WRITE = 2, RW = 3 };

enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };

/* A note that a tensor carries for the library. It bounds nothing. */
struct ShapeInfo {
    ShapeInfo() = default;
    ShapeInfo(uint8_t count, const uint32_t sizes[], DataFormat format = DataFormat::ND)
        : ShapeInfo(count, sizes, count, sizes, format)
    {
    }
    ShapeInfo(uint8_t count, const uint32_t sizes[], uint8_t original_count,
              const uint32_t original_sizes[], DataFormat format)
        : shapeDim(count), originalShapeDim(original_count), dataFormat(format)
    {
        for (int i = 0; i < count && i < K_MAX_DIM; i++)
            shape[i] = sizes[i];
        for (int i = 0; i < original_count && i < K_MAX_DIM; i++)
            originalShape[i] = original_sizes[i];
    }

    uint32_t shape[K_MAX_DIM] = {};
    uint32_t originalShape[K_MAX_DIM] = {};
    uint8_t shapeDim = 0;
    uint8_t originalShapeDim = 0;
    DataFormat dataFormat = DataFormat::ND;
    uint8_t reserved = 0; /* in place of padding, so that equal shapes have equal bytes */
};

inline uint64_t GetShapeSize(const ShapeInfo &info)
{
    uint64_t size = 1;

    for (int i = 0; i < info.shapeDim; i++)
        size *= info.shape[i];
    return size;
}

/* Here the serial number of a buffer. */
using TBufHandle = uint8_t *;
using TTagType = int32_t;

struct TBuffAddr {
    uint32_t dataLen;
    uint32_t bufferAddr;
    TBufHandle bufferHandle;
    uint8_t logicPos;
};
} // namespace AscendC

namespace optim
{
constexpr bool is_in_ub(AscendC::TPosition position)
{
    return position >= AscendC::TPosition::VECIN && position <= AscendC::TPosition::VECCALC;
}

/* An operator can have no default argument, so its index carries the line. */
struct Index {
    template <class Integer>
    Index(Integer index, Here at = Here()) : value(static_cast<uint32_t>(index)), site(at)
    {
    }

    uint32_t value;
    optim_site site;
};

struct Sizes {
    uint32_t values[AscendC::K_MAX_DIM];
};

/* The shape is kept apart, because kernels copy tensors in their innermost loops. */
class Shaped
{
public:
    void SetShapeInfo(const AscendC::ShapeInfo &info)
    {
        shape = static_cast<const AscendC::ShapeInfo *>(optim_lasting_copy(&info, sizeof info));
    }

    AscendC::ShapeInfo GetShapeInfo() const { return shape ? *shape : AscendC::ShapeInfo(); }

private:
    const AscendC::ShapeInfo *shape = nullptr;
};

/* What an operator on whole tensors yields: a call that waits to be told its destination. */
template <class Call>
struct Deferred {
    Call into;
};
} // namespace optim

namespace AscendC
{
template <class T>
class GlobalTensor : public optim::Shaped
{
public:
    using PrimType = T;

    void SetGlobalBuffer(T *buffer, uint64_t count = 0)
    {
        view.address = optim_global_address((const void *)buffer);
        size = count;
    }

    void SetAddr(uint64_t offset) { view.address += optim::bytes_of<T>(offset); }
    uint64_t GetSize() const { return size; }

    T *GetPhyAddr(uint64_t offset = 0) const
    {
        return (T *)(view.address + optim::bytes_of<T>(offset));
    }

    /* The template's argument is reserved: on these chips a hint holds for reads and writes alike.
     * It outlasts SetGlobalBuffer. */
    template <CacheRwMode = CacheRwMode::RW>
    void SetL2CacheHint(CacheMode mode)
    {
        view.bypasses_l2 = mode == CacheMode::CACHE_MODE_DISABLE;
    }

    GlobalTensor operator[](uint64_t offset) const
    {
        GlobalTensor rest = *this;

        rest.SetAddr(offset);
        return rest;
    }

    T &operator()(uint64_t offset) const { return *GetPhyAddr(offset); }

    T GetValue(uint64_t offset, optim::Here at = optim::Here()) const
    {
        if constexpr (optim::is_int4<T>)
            return optim::nibble_of(optim_global_get(&view, offset / 2, OPTIM_UINT8, at), offset);
        else
            return optim::from_bits<T>(optim_global_get(&view, offset, optim::dtype_of<T>, at));
    }

    void SetValue(uint64_t offset, T value, optim::Here at = optim::Here()) const
    {
        if constexpr (optim::is_int4<T>) {
            uint8_t pair = optim_global_get(&view, offset / 2, OPTIM_UINT8, at);

            optim_global_set(&view, offset / 2, OPTIM_UINT8,
                             optim::with_nibble(pair, offset, value), at);
        } else {
            optim_global_set(&view, offset, optim::dtype_of<T>, optim::to_bits(value), at);
        }
    }

    optim_global view = {};

private:
    uint64_t size = 0;
};

template <class T>
class LocalTensor : public optim::Shaped
{
public:
    using PrimType = T;

    LocalTensor() = default;

    explicit LocalTensor(optim_local of, TPosition position = TPosition::VECCALC)
        : view(of), address_{static_cast<uint8_t>(position)}
    {
    }

    LocalTensor(TPosition position, uint32_t address, uint32_t count,
                optim::Here at = optim::Here())
        : LocalTensor(place(position, address, bytes_of(count), at), position)
    {
    }

    void SetAddr(const TBuffAddr &to, optim::Here at = optim::Here())
    {
        view = place(static_cast<TPosition>(to.logicPos), to.bufferAddr, to.dataLen, at);
        address_.logicPos = to.logicPos;
    }

    void InitBuffer(uint32_t address, uint32_t count, optim::Here at = optim::Here())
    {
        view = optim_place_tensor(address, bytes_of(count), at);
    }

    template <class Other>
    void SetAddrWithOffset(const LocalTensor<Other> &from, uint32_t offset)
    {
        *this = from[offset].template ReinterpretCast<T>();
        SetBufferLen(from.GetLength());
    }

    uint64_t GetPhyAddr(uint32_t offset = 0) const
    {
        return reinterpret_cast<uint64_t>(optim_ub()) + view.address + bytes_of(offset);
    }

    TBufHandle GetBufferHandle() const { return (TBufHandle)(uintptr_t)view.buffer; }
    int32_t GetPosition() const { return address_.logicPos; }
    uint32_t GetSize() const { return optim::is_int4<T> ? view.bytes * 2 : view.bytes / sizeof(T); }
    uint32_t GetLength() const { return view.bytes; }
    void SetSize(uint32_t count) { view.bytes = bytes_of(count); }
    void SetBufferLen(uint32_t bytes) { view.bytes = bytes; }

    TTagType GetUserTag(optim::Here at = optim::Here()) const
    {
        return *optim_buffer_tag(&view, at);
    }

    void SetUserTag(TTagType tag, optim::Here at = optim::Here())
    {
        *optim_buffer_tag(&view, at) = tag;
    }

    template <class Other>
    LocalTensor<Other> ReinterpretCast() const
    {
        return LocalTensor<Other>(view, static_cast<TPosition>(address_.logicPos));
    }

    LocalTensor operator[](uint32_t offset) const
    {
        LocalTensor rest = *this;

        rest.view = {view.address + bytes_of(offset), view.bytes - bytes_of(offset), view.buffer};
        return rest;
    }

    T &operator()(optim::Index index) const
    {
        return *(T *)optim_local_element(&view, index.value, optim::dtype_of<T>, index.site);
    }

    T GetValue(uint32_t index, optim::Here at = optim::Here()) const
    {
        if constexpr (optim::is_int4<T>)
            return optim::nibble_of(optim_local_get(&view, index / 2, OPTIM_UINT8, at), index);
        else
            return optim::from_bits<T>(optim_local_get(&view, index, optim::dtype_of<T>, at));
    }

    template <class Value>
    void SetValue(uint32_t index, Value value, optim::Here at = optim::Here()) const
    {
        if constexpr (optim::is_int4<T>) {
            uint8_t pair = optim_local_get(&view, index / 2, OPTIM_UINT8, at);

            optim_local_set(&view, index / 2, OPTIM_UINT8, optim::with_nibble(pair, index, value),
                            at);
        } else {
            optim_local_set(&view, index, optim::dtype_of<T>, optim::to_bits(static_cast<T>(value)),
                            at);
        }
    }

    template <class Call>
    void operator=(const optim::Deferred<Call> &call)
    {
        call.into(*this);
    }

    optim_local view = {};
    struct {
        uint8_t logicPos;
    } address_ = {};

private:
    static uint32_t bytes_of(uint32_t count) { return optim::bytes_of<T>(count); }

    static optim_local place(TPosition position, uint32_t address, uint32_t bytes, optim_site at)
    {
        if (!optim::is_in_ub(position))
            optim_refuse("tensors of the cube core", at);
        return optim_place_tensor(address, bytes, at);
    }
};
} // namespace AscendC
