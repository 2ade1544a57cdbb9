/* Queues and plain buffers. */
#pragma once

#include "tensor.h"

namespace optim
{
/* The pipes that a queue joins. One that touches GM at neither end passes data from the inbound
 * copies straight to the outbound ones. */
template <AscendC::TPosition from, AscendC::TPosition to>
constexpr optim_route queue_route()
{
    constexpr bool from_gm = from == AscendC::TPosition::GM;
    constexpr bool to_gm = to == AscendC::TPosition::GM;

    OPTIM_UNSUPPORTED_UNLESS((from_gm || is_in_ub(from)) && (to_gm || is_in_ub(to)),
                             "queues of the cube core");
    return {to_gm ? OPTIM_PIPE_V : OPTIM_PIPE_MTE2, from_gm ? OPTIM_PIPE_V : OPTIM_PIPE_MTE3};
}

class Region;

inline uint32_t serial_of(AscendC::TBufHandle handle)
{
    return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(handle));
}

/* A queue looks only at a tensor's buffer. */
inline AscendC::LocalTensor<uint8_t> tensor_of(AscendC::TBufHandle handle)
{
    return AscendC::LocalTensor<uint8_t>({0, 0, serial_of(handle)});
}
} // namespace optim

namespace AscendC
{
/* But for the last field, these only let the card's compiler save scalar work. */
struct TQueConfig {
    bool nd2nz = false;
    bool nz2nd = false;
    bool scmBlockGroup = false;
    uint32_t bufferLen = 0;
    uint32_t bufferNumber = 0;
    uint32_t consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false;
    bool enableLoopQueue = false;
};

constexpr TQueConfig GetTQueConfig(const TQueConfig *config)
{
    return *config;
}

constexpr TQueConfig GetTQueConfig(int32_t mask)
{
    return {(mask & 1) != 0, (mask & 2) != 0, (mask & 4) != 0};
}

constexpr TQueConfig GetTQueConfig(bool nd2nz, bool nz2nd, bool grouped, uint32_t bytes,
                                   uint32_t slots, uint32_t consumers, const TPosition[],
                                   bool static_ids, bool loops)
{
    return {nd2nz, nz2nd, grouped, bytes, slots, consumers, {}, static_ids, loops};
}

template <TPosition from, TPosition to, int32_t depth, auto mask = 0>
class TQueBind
{
    OPTIM_UNSUPPORTED_UNLESS(!GetTQueConfig(mask).enableLoopQueue, "enableLoopQueue");

public:
    template <class T>
    LocalTensor<T> AllocTensor(optim::Here at = optim::Here())
    {
        static_assert(depth != 0, "a queue of depth 0 takes the tensor as an argument");
        return LocalTensor<T>(optim_alloc_tensor(queue, at), position);
    }

    template <class T>
    void AllocTensor(LocalTensor<T> &tensor, optim::Here at = optim::Here())
    {
        static_assert(depth == 0, "only a queue of depth 0 takes the tensor as an argument");
        tensor = LocalTensor<T>(optim_alloc_tensor(queue, at), position);
    }

    template <class T>
    bool EnQue(const LocalTensor<T> &tensor, optim::Here at = optim::Here())
    {
        return EnQue<from, to>(tensor, at);
    }

    template <TPosition producer, TPosition consumer, class T>
    bool EnQue(const LocalTensor<T> &tensor, optim::Here at = optim::Here())
    {
        optim_enque(queue, optim::queue_route<producer, consumer>(), &tensor.view, at);
        return true;
    }

    template <class T>
    LocalTensor<T> DeQue(optim::Here at = optim::Here())
    {
        return DeQue<from, to, T>(at);
    }

    template <TPosition producer, TPosition consumer, class T>
    LocalTensor<T> DeQue(optim::Here at = optim::Here())
    {
        static_assert(depth != 0, "a queue of depth 0 takes the tensor as an argument");
        return LocalTensor<T>(optim_deque(queue, optim::queue_route<producer, consumer>(), at),
                              position);
    }

    template <class T>
    void DeQue(LocalTensor<T> &tensor, optim::Here at = optim::Here())
    {
        static_assert(depth == 0, "only a queue of depth 0 takes the tensor as an argument");
        optim_deque_in_place(queue, &tensor.view, at);
    }

    template <class T>
    void FreeTensor(LocalTensor<T> &tensor, optim::Here at = optim::Here())
    {
        optim_free_tensor(queue, &tensor.view, at);
    }

    /* The same, by the handle of a tensor's buffer. */
    bool EnQue(TBufHandle buffer, optim::Here at = optim::Here())
    {
        return EnQue(optim::tensor_of(buffer), at);
    }

    TBufHandle DeQue(optim::Here at = optim::Here())
    {
        return DeQue<uint8_t>(at).GetBufferHandle();
    }

    void FreeBuffer(TBufHandle buffer, optim::Here at = optim::Here())
    {
        auto tensor = optim::tensor_of(buffer);

        FreeTensor(tensor, at);
    }

    void FreeAllEvent(optim::Here at = optim::Here()) { optim_free_all_events(queue, at); }

    int32_t GetTensorCountInQue(optim::Here at = optim::Here())
    {
        return optim_query_queue(queue, at).queued;
    }

    bool HasTensorInQue(optim::Here at = optim::Here()) { return GetTensorCountInQue(at) > 0; }
    bool VacantInQue(optim::Here at = optim::Here()) { return GetTensorCountInQue(at) < depth; }

    bool HasIdleBuffer(optim::Here at = optim::Here())
    {
        return optim_query_queue(queue, at).free_slots > 0;
    }

    void InitStartBufHandle(TBufHandle first, uint8_t slots, uint32_t bytes,
                            optim::Here at = optim::Here())
    {
        queue = optim_bind_queue(optim::serial_of(first), plan(slots, bytes), at);
    }

    void InitBufHandle(const void *, uint32_t, TBufHandle slot, uint32_t address, uint32_t bytes,
                       optim::Here at = optim::Here())
    {
        optim_place_buffer(optim::serial_of(slot), address, bytes, true, at);
    }

private:
    friend class TPipe;
    friend class optim::Region;

    static constexpr TPosition position = from == TPosition::GM ? to : from;

    static optim_queue_plan plan(int slots, uint32_t bytes)
    {
        return {optim::queue_route<from, to>(), depth, slots, bytes};
    }

    uint32_t queue = 0;
};

template <TPosition position, int32_t depth, auto mask = 0>
class TQue : public TQueBind<position == TPosition::VECIN ? TPosition::GM : position,
                             position == TPosition::VECOUT ? TPosition::GM : position, depth, mask>
{
};

template <TPosition position = TPosition::LCM>
class TBuf
{
    OPTIM_UNSUPPORTED_UNLESS(optim::is_in_ub(position), "buffers of the cube core");

public:
    template <class T>
    LocalTensor<T> Get() const
    {
        return LocalTensor<T>(whole, position);
    }

    template <class T>
    LocalTensor<T> Get(uint32_t count) const
    {
        return GetWithOffset<T>(count, 0);
    }

    template <class T>
    LocalTensor<T> GetWithOffset(uint32_t count, uint32_t byte_offset) const
    {
        uint32_t bytes = static_cast<uint32_t>(optim::bytes_of<T>(count));

        return LocalTensor<T>({whole.address + byte_offset, bytes, whole.buffer}, position);
    }

    /* A TBuf takes a queue's calls too, but they synchronise nothing. */
    template <class T>
    LocalTensor<T> AllocTensor() const
    {
        return Get<T>();
    }

    template <class T>
    LocalTensor<T> DeQue() const
    {
        return Get<T>();
    }

    template <class T>
    void EnQue(const LocalTensor<T> &) const
    {
    }

    template <class T>
    void FreeTensor(LocalTensor<T> &) const
    {
    }

    /* Its one buffer is bound by the second of these. */
    void InitStartBufHandle(TBufHandle, uint8_t, uint32_t) {}

    void InitBufHandle(const void *, uint32_t, TBufHandle buffer, uint32_t address, uint32_t bytes,
                       optim::Here at = optim::Here())
    {
        whole = optim_place_buffer(optim::serial_of(buffer), address, bytes, false, at);
    }

private:
    friend class TPipe;
    friend class optim::Region;

    optim_local whole = {};
};
} // namespace AscendC
