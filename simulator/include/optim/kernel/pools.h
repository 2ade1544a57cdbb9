/* The other ways to share out UB: TBufPool, a pool of the kernel's own, and LocalMemAllocator. */
#pragma once

#include "queue.h"

namespace optim
{
class Region
{
public:
    explicit Region(uint32_t capacity) : region{capacity} {}
    ~Region() { optim_region_close(&region); }

    void Reset(Here at = Here()) { optim_region_reset(&region, at); }

    template <AscendC::TPosition from, AscendC::TPosition to, int32_t depth, auto mask>
    bool InitBuffer(AscendC::TQueBind<from, to, depth, mask> &queue, uint8_t slots, uint32_t bytes,
                    Here at = Here())
    {
        queue.queue = optim_region_queue(&region, queue.plan(slots, bytes), at);
        return true;
    }

    template <AscendC::TPosition position>
    bool InitBuffer(AscendC::TBuf<position> &buffer, uint32_t bytes, Here at = Here())
    {
        buffer.whole = optim_region_buffer(&region, bytes, at);
        return true;
    }

    template <class Pool>
    bool InitBufPool(Pool &pool, uint32_t bytes, Here at = Here())
    {
        optim_region_open(&pool.region, bytes, nullptr, &region, nullptr, at);
        return true;
    }

    template <class Pool, class Shared>
    bool InitBufPool(Pool &pool, uint32_t bytes, Shared &shared, Here at = Here())
    {
        optim_region_open(&pool.region, bytes, nullptr, &region, &shared.region, at);
        return true;
    }

    optim_region region;
};
} // namespace optim

/* Stands in the class of a pool that the kernel writes itself. */
#define EXTERN_IMPL_BUFPOOL(Pool, position, capacity)                                              \
public:                                                                                            \
    OPTIM_UNSUPPORTED_UNLESS(optim::is_in_ub(position), "buffers of the cube core");               \
    ~Pool()                                                                                        \
    {                                                                                              \
        optim_region_close(&region);                                                               \
    }                                                                                              \
    void Init()                                                                                    \
    {                                                                                              \
        region = {capacity};                                                                       \
    }                                                                                              \
    void Reset(optim::Here at = optim::Here())                                                     \
    {                                                                                              \
        optim_region_reset(&region, at);                                                           \
    }                                                                                              \
    AscendC::TBufHandle GetBufHandle(uint8_t index, optim::Here at = optim::Here())                \
    {                                                                                              \
        return (AscendC::TBufHandle)(uintptr_t)optim_region_serial(&region, index, at);            \
    }                                                                                              \
    uint32_t GetCurAddr() const                                                                    \
    {                                                                                              \
        return region.next;                                                                        \
    }                                                                                              \
    void SetCurAddr(uint32_t address)                                                              \
    {                                                                                              \
        region.next = address;                                                                     \
    }                                                                                              \
    uint8_t GetCurBufSize() const                                                                  \
    {                                                                                              \
        return region.used;                                                                        \
    }                                                                                              \
    void SetCurBufSize(uint8_t count)                                                              \
    {                                                                                              \
        region.used = count;                                                                       \
    }                                                                                              \
    optim_region region = {capacity}

namespace AscendC
{
template <TPosition position, uint32_t capacity = 4>
class TBufPool : public optim::Region
{
    OPTIM_UNSUPPORTED_UNLESS(optim::is_in_ub(position), "buffers of the cube core");

public:
    TBufPool() : Region(capacity) {}
};

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

/* Hands out UB from address 0 upwards, with no rounding and no synchronisation. */
template <Hardware memory = Hardware::UB>
class LocalMemAllocator
{
    OPTIM_UNSUPPORTED_UNLESS(memory == Hardware::UB, "buffers of the cube core");

public:
    uint32_t GetCurAddr() const { return next; }

    template <TPosition position, class T>
    LocalTensor<T> Alloc(uint32_t count, optim::Here at = optim::Here())
    {
        static_assert(optim::is_in_ub(position), "the position is not in the allocator's memory");

        uint32_t bytes = static_cast<uint32_t>(optim::bytes_of<T>(count));

        next += bytes;
        return LocalTensor<T>(optim_allot_tensor(next - bytes, bytes, at), position);
    }

    template <TPosition position, class T, uint32_t count>
    LocalTensor<T> Alloc(optim::Here at = optim::Here())
    {
        return Alloc<position, T>(count, at);
    }

    template <class T>
    LocalTensor<T> Alloc(uint32_t count, optim::Here at = optim::Here())
    {
        return Alloc<TPosition::VECCALC, T>(count, at);
    }

    template <class T, uint32_t count>
    LocalTensor<T> Alloc(optim::Here at = optim::Here())
    {
        return Alloc<T>(count, at);
    }

private:
    uint32_t next = 0;
};
} // namespace AscendC
