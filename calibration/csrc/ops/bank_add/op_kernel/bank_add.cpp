// bank_add: the time of a turn depends only on which of UB's banks the operands share
#include "../../../utils/kernel_common.h"

using namespace AscendC;

constexpr uint8_t REPEATS = 64;
constexpr uint32_t LENGTH = REPEATS * REPEAT_FLOATS;

extern "C" __global__ __aicore__ void bank_add(GM_ADDR x, GM_ADDR y, GM_ADDR z, int64_t xAt,
                                               int64_t yAt, int64_t zAt, int64_t xBlockStride,
                                               int64_t xRepeatStride, int64_t turns)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    InitSocState();
    LocalTensor<float> xLocal(TPosition::VECCALC, xAt, LENGTH);
    LocalTensor<float> yLocal(TPosition::VECCALC, yAt, LENGTH);
    LocalTensor<float> zLocal(TPosition::VECCALC, zAt, LENGTH);
    BinaryRepeatParams strides;
    strides.src0BlkStride = static_cast<uint8_t>(xBlockStride);
    strides.src0RepStride = static_cast<uint8_t>(xRepeatStride);

    Load(xLocal, InGm<float>(x), LENGTH);
    Load(yLocal, InGm<float>(y), LENGTH);
    PipeBarrier<PIPE_ALL>();
    for (int64_t turn = 0; turn < turns; turn++) {
        Add(zLocal, xLocal, yLocal, static_cast<uint64_t>(REPEAT_FLOATS), REPEATS, strides);
    }
    PipeBarrier<PIPE_ALL>();
    Store(InGm<float>(z), zLocal, LENGTH);
    PipeBarrier<PIPE_ALL>();
}
