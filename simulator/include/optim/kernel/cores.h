/* What reaches beyond one core: the kind of launch, waits for other cores, the workspace, and the
 * scalar unit's data cache. */
#pragma once

#include "cores_abi.h"
#include "sync.h"
#include "tensor.h"

namespace optim
{
constexpr optim_task task_of(KernelMetaType type)
{
    return type == KERNEL_TYPE_MIX_AIC_1_2                                   ? OPTIM_TASK_MIXED_1_2
           : type == KERNEL_TYPE_MIX_AIC_1_1                                 ? OPTIM_TASK_MIXED_1_1
           : type == KERNEL_TYPE_AIC_ONLY || type == KERNEL_TYPE_MIX_AIC_1_0 ? OPTIM_TASK_CUBE
                                                                             : OPTIM_TASK_VECTOR;
}

template <class Place, int64_t key, KernelMetaType type>
inline bool is_task_declared = (optim_declare_task(Place::Function(), key, task_of(type)), true);

/* Naming the variable is enough to have it initialised as the library is loaded. */
template <class Place, int64_t key, KernelMetaType type>
inline const bool *reach_task(Here at = Here())
{
    optim_confirm_task(task_of(type), at);
    return &is_task_declared<Place, key, type>;
}

template <class T>
constexpr bool is_plain_integer = std::is_integral_v<T> && !std::is_same_v<T, bool>;
} // namespace optim

/* The type holds for the whole launch, wherever in the kernel the macro stands. */
#define OPTIM_TASK_TYPE(key, type) OPTIM_TASK_TYPE_AT(key, type, __COUNTER__)
#define OPTIM_TASK_TYPE_AT(key, type, number) OPTIM_TASK_TYPE_NAMED(key, type, number)
#define OPTIM_TASK_TYPE_NAMED(key, type, number)                                                   \
    static constexpr const char *optim_function_##number = __func__;                               \
    struct OptimPlace##number {                                                                    \
        static const char *Function() { return optim_function_##number; }                          \
    };                                                                                             \
    const bool *const optim_task_##number = ::optim::reach_task<OptimPlace##number, key, type>()

namespace AscendC
{
inline int64_t GetTaskRatio()
{
    return optim_task_ratio();
}

inline int64_t GetTaskRation()
{
    return optim_task_ratio();
}

inline int64_t GetSubBlockNum()
{
    return optim_task_ratio();
}

inline int64_t GetSubBlockIdx()
{
    return optim_block_index() % optim_task_ratio();
}

template <bool isAIVOnly = true>
inline void SyncAll(optim::Here at = optim::Here())
{
    optim_sync_all(isAIVOnly, at);
}

template <bool isAIVOnly = true>
inline void SyncAll(const GlobalTensor<int32_t> &flags, const LocalTensor<int32_t> &scratch,
                    int32_t cores = 0, optim::Here at = optim::Here())
{
    optim_soft_sync_all({&flags.view, &scratch.view, isAIVOnly}, cores, at);
}

template <uint8_t mode, pipe_t pipe>
inline void CrossCoreSetFlag(uint16_t flag, optim::Here at = optim::Here())
{
    static_assert(mode <= 2, "A2 has the cross-core modes 0, 1 and 2");
    optim_cross_core_set(mode, optim::pipe_of(pipe, at), flag, at);
}

/* A2 ignores both parameters: every later instruction waits. */
template <uint8_t mode = 0, pipe_t pipe = PIPE_S>
inline void CrossCoreWaitFlag(uint16_t flag, optim::Here at = optim::Here())
{
    optim_cross_core_wait(flag, at);
}

template <bool isAIVOnly = true>
inline void IBSet(const GlobalTensor<int32_t> &flags, const LocalTensor<int32_t> &scratch,
                  int32_t block, int32_t event, optim::Here at = optim::Here())
{
    optim_ib_set({&flags.view, &scratch.view, isAIVOnly}, block, event, at);
}

template <bool isAIVOnly = true>
inline void IBWait(const GlobalTensor<int32_t> &flags, const LocalTensor<int32_t> &scratch,
                   int32_t block, int32_t event, optim::Here at = optim::Here())
{
    optim_ib_wait({&flags.view, &scratch.view, isAIVOnly}, block, event, at);
}

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE };

template <PipeMode mode>
class GroupBarrier
{
    static_assert(mode == PipeMode::MTE3_MODE, "A2 has a GroupBarrier only in MTE3_MODE");

public:
    GroupBarrier(uint8_t *workspace, uint32_t arriving, uint32_t waiting)
        : memory(workspace), arrivers(arriving), waiters(waiting)
    {
    }

    void Arrive(uint32_t, optim::Here at = optim::Here())
    {
        optim_group_meet(memory, GetWorkspaceLen(), true, arrivals++ * waiters, at);
    }

    void Wait(uint32_t, optim::Here at = optim::Here())
    {
        optim_group_meet(memory, GetWorkspaceLen(), false, ++waits * arrivers, at);
    }

    uint64_t GetWorkspaceLen() const
    {
        return uint64_t{512} * (arrivers > waiters ? arrivers : waiters);
    }

private:
    uint8_t *memory;
    uint32_t arrivers, waiters;
    uint32_t arrivals = 0, waits = 0;
};

inline void InitDetermineComputeWorkspace(const GlobalTensor<int32_t> &flags,
                                          const LocalTensor<int32_t> &scratch,
                                          optim::Here at = optim::Here())
{
    optim_begin_turns({&flags.view, &scratch.view, true}, at);
}

inline void WaitPreBlock(const GlobalTensor<int32_t> &, const LocalTensor<int32_t> &,
                         optim::Here at = optim::Here())
{
    optim_await_turn(at);
}

inline void NotifyNextBlock(const GlobalTensor<int32_t> &, const LocalTensor<int32_t> &,
                            optim::Here at = optim::Here())
{
    optim_pass_turn(at);
}

inline uint8_t *GetUserWorkspace(uint8_t *workspace)
{
    return optim_user_workspace(workspace);
}

inline void SetSysWorkspace(uint8_t *workspace)
{
    optim_set_system_workspace(workspace, false);
}

inline void SetSysWorkspaceForce(uint8_t *workspace)
{
    optim_set_system_workspace(workspace, true);
}

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <class T, CacheLine lines, DcciDst memory = DcciDst::CACHELINE_OUT>
inline void DataCacheCleanAndInvalid(const GlobalTensor<T> &tensor, optim::Here at = optim::Here())
{
    if (memory == DcciDst::CACHELINE_ALL || memory == DcciDst::CACHELINE_OUT)
        optim_clean_cache(tensor.view.address, lines == CacheLine::ENTIRE_DATA_CACHE, at);
}

/* The scalar unit of A2 reaches UB without the cache. */
template <class T, CacheLine lines, DcciDst memory>
inline void DataCacheCleanAndInvalid(const LocalTensor<T> &)
{
}

/* Hints, which change no result. The timing model gives them neither a cost nor a gain. */
template <class Offset>
inline void DataCachePreload(const GlobalTensor<uint64_t> &, Offset)
{
}

inline void ICachePreLoad(int64_t) {}

inline int64_t GetICachePreloadStatus()
{
    return 0;
}

template <class T>
inline T ReadGmByPassDCache(T *address, optim::Here at = optim::Here())
{
    static_assert(optim::is_plain_integer<T>, "ReadGmByPassDCache takes integers");
    return optim::from_bits<T>(optim_uncached_get(address, optim::dtype_of<T>, at));
}

template <class T>
inline void WriteGmByPassDCache(T *address, T value, optim::Here at = optim::Here())
{
    static_assert(optim::is_plain_integer<T>, "WriteGmByPassDCache takes integers");
    optim_uncached_set(address, optim::dtype_of<T>, optim::to_bits(value), at);
}

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

/* It orders the scalar unit's own accesses, which never overtake each other here. */
template <MemDsbT memory>
inline void DataSyncBarrier()
{
}
} // namespace AscendC

inline uint8_t *GetSysWorkSpacePtr()
{
    return optim_system_workspace();
}

namespace AscendC
{
using ::GetSysWorkSpacePtr;
}
