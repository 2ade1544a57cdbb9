// short_sum: every step waits for the one before, so latencies decide the time
#include "../../../utils/kernel_common.h"

using namespace AscendC;

constexpr uint32_t MAX_LENGTH = 512;

// Each step runs in counter mask mode, and returns the number of sums that it leaves.
__aicore__ inline uint32_t SumBlocks(const LocalTensor<float> &to, const LocalTensor<float> &from,
                                     uint32_t count)
{
    SetVectorMask<float, MaskMode::COUNTER>(0, count);
    BlockReduceSum<float, false>(to, from, 1, MASK_PLACEHOLDER, 1, 1, REPEAT_BLOCKS);
    PipeBarrier<PIPE_V>();
    return (count + BLOCK_FLOATS - 1) / BLOCK_FLOATS;
}

__aicore__ inline uint32_t SumRepeats(const LocalTensor<float> &to, const LocalTensor<float> &from,
                                      uint32_t count)
{
    SetVectorMask<float, MaskMode::COUNTER>(0, count);
    WholeReduceSum<float, false>(to, from, MASK_PLACEHOLDER, 1, 1, 1, REPEAT_BLOCKS);
    PipeBarrier<PIPE_V>();
    return (count + REPEAT_FLOATS - 1) / REPEAT_FLOATS;
}

extern "C" __global__ __aicore__ void short_sum(GM_ADDR x, GM_ADDR sum, int64_t length,
                                                int64_t blockSteps, int64_t turns)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    InitSocState();
    LocalMemAllocator<Hardware::UB> ub;
    LocalTensor<float> row = ub.Alloc<float, MAX_LENGTH>();
    LocalTensor<float> parts = ub.Alloc<float, REPEAT_FLOATS>();
    LocalTensor<float> total = ub.Alloc<float, BLOCK_FLOATS>();

    Load(row, InGm<float>(x), length);
    Handover<HardEvent::MTE2_V>(EVENT_ID0);
    for (int64_t turn = 0; turn < turns; turn++) {
        SetMaskCount();
        if (blockSteps == 0) {
            SumRepeats(total, parts, SumRepeats(parts, row, length));
        } else if (blockSteps == 1) {
            SumRepeats(total, parts, SumBlocks(parts, row, length));
        } else {
            SumBlocks(total, parts, SumBlocks(parts, parts, SumBlocks(parts, row, length)));
        }
        SetMaskNorm();
    }
    ResetMask();
    Handover<HardEvent::V_MTE3>(EVENT_ID0);
    Store(InGm<float>(sum), total, 1);
    PipeBarrier<PIPE_ALL>();
}
