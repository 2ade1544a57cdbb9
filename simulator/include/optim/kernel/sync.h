/* Barriers, and flags between the pipes of one core. */
#pragma once

#include "language.h"
#include "sync_abi.h"

enum pipe_t {
    PIPE_S = OPTIM_PIPE_S,
    PIPE_V = OPTIM_PIPE_V,
    PIPE_MTE2 = OPTIM_PIPE_MTE2,
    PIPE_MTE3 = OPTIM_PIPE_MTE3,
    PIPE_ALL = OPTIM_PIPE_ALL,
    /* Those of the cube core. */
    PIPE_M,
    PIPE_MTE1,
    PIPE_FIX,
};

enum event_t : int {
    EVENT_ID0,
    EVENT_ID1,
    EVENT_ID2,
    EVENT_ID3,
    EVENT_ID4,
    EVENT_ID5,
    EVENT_ID6,
    EVENT_ID7,
};

namespace AscendC
{
using TEventID = int8_t;

#define OPTIM_EVENT(from, to) from##_##to = OPTIM_PIPE_##from << 4 | OPTIM_PIPE_##to
enum class HardEvent : uint8_t {
    OPTIM_EVENT(S, V),
    OPTIM_EVENT(S, MTE2),
    OPTIM_EVENT(S, MTE3),
    OPTIM_EVENT(V, S),
    OPTIM_EVENT(V, V),
    OPTIM_EVENT(V, MTE2),
    OPTIM_EVENT(V, MTE3),
    OPTIM_EVENT(MTE2, S),
    OPTIM_EVENT(MTE2, V),
    OPTIM_EVENT(MTE2, MTE2),
    OPTIM_EVENT(MTE2, MTE3),
    OPTIM_EVENT(MTE3, S),
    OPTIM_EVENT(MTE3, V),
    OPTIM_EVENT(MTE3, MTE2),
    OPTIM_EVENT(MTE3, MTE3),
    /* Those of the cube core. */
    MTE2_MTE1 = 0x80,
    MTE1_MTE2,
    MTE1_M,
    M_MTE1,
    M_V,
    V_M,
    MTE3_MTE1,
    MTE1_MTE3,
    MTE1_V,
    V_MTE1,
    MTE2_M,
    M_MTE2,
    M_FIX,
    FIX_M,
    MTE2_FIX,
    FIX_MTE2,
    FIX_S,
    M_S,
    FIX_MTE3,
    MTE1_FIX,
    FIX_MTE1,
    FIX_FIX,
};
#undef OPTIM_EVENT
} // namespace AscendC

namespace optim
{
inline optim_pipe pipe_of(pipe_t pipe, optim_site site)
{
    if (pipe > PIPE_ALL)
        optim_refuse_cube_pipe(site);
    return static_cast<optim_pipe>(pipe);
}

/* An event of the cube core has no route here. It gets PIPE_ALL, which the device refuses. */
constexpr optim_route route_of(AscendC::HardEvent event)
{
    int code = static_cast<int>(event);

    if (event >= AscendC::HardEvent::MTE2_MTE1)
        return {OPTIM_PIPE_ALL, OPTIM_PIPE_ALL};
    return {static_cast<optim_pipe>(code >> 4), static_cast<optim_pipe>(code & 0xf)};
}

template <AscendC::HardEvent event>
constexpr optim_route route_of()
{
    OPTIM_UNSUPPORTED_UNLESS(event < AscendC::HardEvent::MTE2_MTE1, "events of the cube core");
    return route_of(event);
}
} // namespace optim

inline void pipe_barrier(pipe_t pipe, optim::Here at = optim::Here())
{
    optim_barrier(optim::pipe_of(pipe, at), at);
}

inline void set_flag(pipe_t from, pipe_t to, int id, optim::Here at = optim::Here())
{
    optim_set_flag({optim::pipe_of(from, at), optim::pipe_of(to, at)}, id, at);
}

inline void wait_flag(pipe_t from, pipe_t to, int id, optim::Here at = optim::Here())
{
    optim_wait_flag({optim::pipe_of(from, at), optim::pipe_of(to, at)}, id, at);
}

namespace AscendC
{
template <pipe_t pipe>
inline void PipeBarrier(optim::Here at = optim::Here())
{
    pipe_barrier(pipe, at);
}

template <HardEvent event>
inline void SetFlag(int32_t id, optim::Here at = optim::Here())
{
    optim_set_flag(optim::route_of<event>(), id, at);
}

template <HardEvent event>
inline void WaitFlag(int32_t id, optim::Here at = optim::Here())
{
    optim_wait_flag(optim::route_of<event>(), id, at);
}

template <pipe_t from, pipe_t to>
struct TQueSync {
    void SetFlag(TEventID id, optim::Here at = optim::Here()) { set_flag(from, to, id, at); }
    void WaitFlag(TEventID id, optim::Here at = optim::Here()) { wait_flag(from, to, id, at); }
};
} // namespace AscendC
