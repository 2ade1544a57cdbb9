// stream_sigmoid: the library's Sigmoid in float32, between two casts for the narrower types
#include "../../../utils/kernel_common.h"

using namespace AscendC;

constexpr int32_t BUFFER_NUM = 2;
// The largest power of two at which the buffers fit UB, in every type.
constexpr int64_t TILE_LENGTH = 8192;

template <typename T>
class KernelSigmoid
{
public:
    __aicore__ inline explicit KernelSigmoid(TPipe &pipe)
    {
        pipe.InitBuffer(xQueue_, BUFFER_NUM, TILE_LENGTH * sizeof(T));
        pipe.InitBuffer(yQueue_, BUFFER_NUM, TILE_LENGTH * sizeof(T));
        pipe.InitBuffer(scratchBuf_, TILE_LENGTH * sizeof(float));
        if constexpr (sizeof(T) != sizeof(float)) {
            pipe.InitBuffer(xFloatBuf_, TILE_LENGTH * sizeof(float));
            pipe.InitBuffer(yFloatBuf_, TILE_LENGTH * sizeof(float));
        }
    }

    __aicore__ inline void Process(GM_ADDR x, GM_ADDR y, int64_t first, int64_t end)
    {
        GlobalTensor<T> xGm = InGm<T>(x);
        GlobalTensor<T> yGm = InGm<T>(y);
        for (int64_t offset = first; offset < end; offset += TILE_LENGTH) {
            uint32_t count = static_cast<uint32_t>(Least(TILE_LENGTH, end - offset));
            LocalTensor<T> in = xQueue_.template AllocTensor<T>();
            Load(in, xGm[offset], count);
            xQueue_.EnQue(in);
            Compute(count);
            LocalTensor<T> out = yQueue_.template DeQue<T>();
            Store(yGm[offset], out, count);
            yQueue_.FreeTensor(out);
        }
    }

private:
    __aicore__ inline void Compute(uint32_t count)
    {
        LocalTensor<T> in = xQueue_.template DeQue<T>();
        LocalTensor<T> out = yQueue_.template AllocTensor<T>();
        LocalTensor<uint8_t> scratch = scratchBuf_.template Get<uint8_t>();
        if constexpr (sizeof(T) == sizeof(float)) {
            Sigmoid(out, in, scratch, count);
        } else {
            LocalTensor<float> xFloat = xFloatBuf_.template Get<float>();
            LocalTensor<float> yFloat = yFloatBuf_.template Get<float>();
            Cast(xFloat, in, RoundMode::CAST_NONE, count);
            Sigmoid(yFloat, xFloat, scratch, count);
            Cast(out, yFloat, RoundMode::CAST_RINT, count);
        }
        yQueue_.EnQue(out);
        xQueue_.FreeTensor(in);
    }

    TQue<TPosition::VECIN, 1> xQueue_;
    TQue<TPosition::VECOUT, 1> yQueue_;
    TBuf<TPosition::VECCALC> scratchBuf_, xFloatBuf_, yFloatBuf_;
};

extern "C" __global__ __aicore__ void stream_sigmoid(GM_ADDR x, GM_ADDR y, int64_t length,
                                                     int64_t coreLength, int64_t isHalf,
                                                     int64_t isBfloat)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    TPipe pipe;
    int64_t first = coreLength * GetBlockIdx();
    int64_t end = Least(first + coreLength, length);
    if (isHalf) {
        KernelSigmoid<half>(pipe).Process(x, y, first, end);
    } else if (isBfloat) {
        KernelSigmoid<bfloat16_t>(pipe).Process(x, y, first, end);
    } else {
        KernelSigmoid<float>(pipe).Process(x, y, first, end);
    }
}
