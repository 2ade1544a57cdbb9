// What the kernels of these operators have in common.
#pragma once

#include "kernel_operator.h"

constexpr uint32_t BLOCK_FLOATS = 8;
constexpr uint8_t REPEAT_BLOCKS = 8;
constexpr uint32_t REPEAT_FLOATS = BLOCK_FLOATS * REPEAT_BLOCKS;

template <typename T>
__aicore__ inline AscendC::GlobalTensor<T> InGm(GM_ADDR address)
{
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T *)address);
    return tensor;
}

template <typename T>
__aicore__ inline T Least(T a, T b)
{
    return a < b ? a : b;
}

struct Share {
    int64_t first;
    int64_t count;
};

// This core's rows, when they are dealt evenly and the first cores take one more.
__aicore__ inline Share ShareOfRows(int64_t rows)
{
    int64_t core = AscendC::GetBlockIdx();
    int64_t cores = AscendC::GetBlockNum();
    int64_t each = rows / cores;
    int64_t extra = rows % cores;
    return {core * each + Least(core, extra), each + (core < extra ? 1 : 0)};
}

// Makes what follows on one pipe wait for all that another has been given.
template <AscendC::HardEvent event>
__aicore__ inline void Handover(int32_t id)
{
    AscendC::SetFlag<event>(id);
    AscendC::WaitFlag<event>(id);
}

template <typename T>
__aicore__ inline void Load(const AscendC::LocalTensor<T> &to, const AscendC::GlobalTensor<T> &from,
                            uint32_t count)
{
    AscendC::DataCopyExtParams run{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
    AscendC::DataCopyPad(to, from, run, AscendC::DataCopyPadExtParams<T>{false, 0, 0, 0});
}

template <typename T>
__aicore__ inline void Store(const AscendC::GlobalTensor<T> &to,
                             const AscendC::LocalTensor<T> &from, uint32_t count)
{
    AscendC::DataCopyExtParams run{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
    AscendC::DataCopyPad(to, from, run);
}
