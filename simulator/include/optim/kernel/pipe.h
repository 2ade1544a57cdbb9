/* TPipe, which shares out UB. */
#pragma once

#include "queue.h"
#include "spill.h"
#include "sync.h"
#include "tuple.h"

namespace optim
{
/* No default argument can follow a pack, so the first of them carries the line. */
struct Place {
    template <class Address, class Bytes>
    Place(const AscendC::Std::tuple<Address, Bytes> &pair, Here at = Here())
        : place{static_cast<uint32_t>(get<0>(pair)), static_cast<uint32_t>(get<1>(pair))}, site(at)
    {
    }

    optim_local place;
    optim_site site;
};
} // namespace optim

namespace AscendC
{
class TPipe : public optim::Spill
{
public:
    TPipe(optim::Here at = optim::Here()) { Init(at); }
    ~TPipe() { optim_pipe_close(); }

    void Init(optim::Here at = optim::Here()) { optim_pipe_open(this, at); }
    void Reset(optim::Here at = optim::Here()) { optim_pipe_reset(at); }
    void Destroy(optim::Here at = optim::Here()) { optim_pipe_destroy(true, at); }
    void DestroyWithoutPipeAll(optim::Here at = optim::Here()) { optim_pipe_destroy(false, at); }

    template <TPosition from, TPosition to, int32_t depth, auto mask>
    bool InitBuffer(TQueBind<from, to, depth, mask> &queue, uint8_t slots, uint32_t bytes,
                    optim::Here at = optim::Here())
    {
        queue.queue = optim_init_queue(this, queue.plan(slots, bytes), at);
        return true;
    }

    /* Each slot is a tuple of its address and its size. */
    template <TPosition from, TPosition to, int32_t depth, auto mask, class... Places>
    bool InitBuffer(TQueBind<from, to, depth, mask> &queue, optim::Place first,
                    const Places &...rest)
    {
        optim_local places[] = {first.place, optim::Place(rest).place...};

        queue.queue =
            optim_init_queue_at(this, queue.plan(1 + sizeof...(rest), 0), places, first.site);
        return true;
    }

    template <TPosition position>
    bool InitBuffer(TBuf<position> &buffer, uint32_t bytes, optim::Here at = optim::Here())
    {
        buffer.whole = optim_init_buffer(this, bytes, at);
        return true;
    }

    template <class Pool>
    bool InitBufPool(Pool &pool, uint32_t bytes, optim::Here at = optim::Here())
    {
        optim_region_open(&pool.region, bytes, this, nullptr, nullptr, at);
        return true;
    }

    template <class Pool, class Shared>
    bool InitBufPool(Pool &pool, uint32_t bytes, Shared &shared, optim::Here at = optim::Here())
    {
        optim_region_open(&pool.region, bytes, this, nullptr, &shared.region, at);
        return true;
    }

    template <TPosition position, class T>
    LocalTensor<T> GetAbsAddr(int32_t address, int32_t count, optim::Here at = optim::Here()) const
    {
        return LocalTensor<T>(position, address, count, at);
    }

    TEventID FetchEventID(HardEvent event, optim::Here at = optim::Here())
    {
        return static_cast<TEventID>(optim_fetch_event(optim::route_of(event), at));
    }

    template <HardEvent event>
    TEventID FetchEventID(optim::Here at = optim::Here())
    {
        return static_cast<TEventID>(optim_fetch_event(optim::route_of<event>(), at));
    }

    template <HardEvent event>
    TEventID AllocEventID(optim::Here at = optim::Here())
    {
        return static_cast<TEventID>(optim_allocate_event(optim::route_of<event>(), at));
    }

    template <HardEvent event>
    void ReleaseEventID(TEventID id, optim::Here at = optim::Here())
    {
        optim_release_event(optim::route_of<event>(), id, at);
    }
};
} // namespace AscendC

inline AscendC::TPipe *GetTPipePtr()
{
    return static_cast<AscendC::TPipe *>(optim_pipe_current());
}

namespace AscendC
{
using ::GetTPipePtr;

inline void InitSocState(optim::Here at = optim::Here())
{
    optim_init_soc_state(at);
}

template <class T, TPosition position>
inline bool PopStackBuffer(LocalTensor<T> &tensor)
{
    OPTIM_UNSUPPORTED_UNLESS(optim::is_in_ub(position), "buffers of the cube core");
    tensor = LocalTensor<T>(optim_spare_ub(), position);
    return true;
}
} // namespace AscendC
