// tiled_add: z = x + y, at fixed UB addresses and with hand-placed flags
#include "../../../utils/kernel_common.h"

using namespace AscendC;

struct BufferSet {
    LocalTensor<half> x, y, z;
    int32_t event;
};

class KernelTiledAdd
{
public:
    __aicore__ inline void Init(GM_ADDR x, GM_ADDR y, GM_ADDR z, int64_t rows, int64_t columns,
                                int64_t tileLength)
    {
        Share share = ShareOfRows(rows);
        length_ = share.count * columns;
        tileLength_ = tileLength;
        xGm_.SetGlobalBuffer((__gm__ half *)x + share.first * columns, length_);
        yGm_.SetGlobalBuffer((__gm__ half *)y + share.first * columns, length_);
        zGm_.SetGlobalBuffer((__gm__ half *)z + share.first * columns, length_);
    }

    // The inputs are read once, so L2 is better spent on the output.
    __aicore__ inline void BypassL2()
    {
        xGm_.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
        yGm_.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
    }

    __aicore__ inline BufferSet Place(uint32_t x, uint32_t y, uint32_t z, int32_t event)
    {
        uint32_t length = static_cast<uint32_t>(tileLength_);
        return {LocalTensor<half>(TPosition::VECCALC, x, length),
                LocalTensor<half>(TPosition::VECCALC, y, length),
                LocalTensor<half>(TPosition::VECCALC, z, length), event};
    }

    template <bool scalarLoop>
    __aicore__ inline void Process(const BufferSet *sets, int64_t setCount)
    {
        for (int64_t i = 0; i < setCount; i++) {
            SetFlag<HardEvent::V_MTE2>(sets[i].event);
            SetFlag<HardEvent::MTE3_V>(sets[i].event);
        }
        int64_t turn = 0;
        for (int64_t offset = 0; offset < length_; offset += tileLength_) {
            AddTile<scalarLoop>(sets[turn], offset, Least(tileLength_, length_ - offset));
            turn = setCount - 1 - turn;
        }
        for (int64_t i = 0; i < setCount; i++) {
            WaitFlag<HardEvent::V_MTE2>(sets[i].event);
            WaitFlag<HardEvent::MTE3_V>(sets[i].event);
        }
    }

private:
    // The loads wait for the set's last sum, and the sum waits for the set's last store.
    template <bool scalarLoop>
    __aicore__ inline void AddTile(const BufferSet &set, int64_t offset, int32_t count)
    {
        WaitFlag<HardEvent::V_MTE2>(set.event);
        DataCopy(set.x, xGm_[offset], count);
        DataCopy(set.y, yGm_[offset], count);
        Handover<HardEvent::MTE2_V>(set.event);
        WaitFlag<HardEvent::MTE3_V>(set.event);
        if constexpr (scalarLoop) {
            for (int32_t i = 0; i < count; i++) {
                float sum =
                    static_cast<float>(set.x.GetValue(i)) + static_cast<float>(set.y.GetValue(i));
                set.z.SetValue(i, static_cast<half>(sum));
            }
        } else {
            Add(set.z, set.x, set.y, count);
        }
        SetFlag<HardEvent::V_MTE2>(set.event);
        Handover<HardEvent::V_MTE3>(set.event);
        DataCopy(zGm_[offset], set.z, count);
        SetFlag<HardEvent::MTE3_V>(set.event);
    }

    GlobalTensor<half> xGm_, yGm_, zGm_;
    int64_t length_;
    int64_t tileLength_;
};

extern "C" __global__ __aicore__ void tiled_add(GM_ADDR x, GM_ADDR y, GM_ADDR z, int64_t rows,
                                                int64_t columns, int64_t tileLength,
                                                int64_t buffers, int64_t bypassL2,
                                                int64_t scalarLoop, int64_t yAt, int64_t zAt,
                                                int64_t inputStep, int64_t outputStep)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    InitSocState();
    KernelTiledAdd op;
    op.Init(x, y, z, rows, columns, tileLength);
    if (bypassL2) {
        op.BypassL2();
    }
    BufferSet sets[2];
    for (int32_t i = 0; i < buffers; i++) {
        sets[i] = op.Place(i * inputStep, yAt + i * inputStep, zAt + i * outputStep, EVENT_ID0 + i);
    }
    if (scalarLoop) {
        op.Process<true>(sets, buffers);
    } else {
        op.Process<false>(sets, buffers);
    }
    PipeBarrier<PIPE_ALL>();
}
