// The build defines DTYPE_X, once for each dtype of the OpDef.
#include "kernel_operator.h"

using namespace AscendC;

constexpr int32_t BUFFER_NUM = 1;
constexpr int64_t TILE_LENGTH = 1024;

class KernelSoftShrink
{
public:
    __aicore__ inline void Init(TPipe &pipe, GM_ADDR x, GM_ADDR y, int64_t totalLength,
                                int64_t blockLength, float bound)
    {
        int64_t start = blockLength * GetBlockIdx();
        int64_t rest = start < totalLength ? totalLength - start : 0;
        length = rest < blockLength ? rest : blockLength;
        limit = bound;
        xGm.SetGlobalBuffer((__gm__ DTYPE_X *)x + start, length);
        yGm.SetGlobalBuffer((__gm__ DTYPE_X *)y + start, length);
        pipe.InitBuffer(inQueue, BUFFER_NUM, TILE_LENGTH * sizeof(DTYPE_X));
        pipe.InitBuffer(outQueue, BUFFER_NUM, TILE_LENGTH * sizeof(DTYPE_X));
    }

    __aicore__ inline void Process()
    {
        for (int64_t done = 0; done < length; done += TILE_LENGTH) {
            uint32_t count = length - done < TILE_LENGTH ? length - done : TILE_LENGTH;
            CopyIn(done, count);
            Compute(count);
            CopyOut(done, count);
        }
    }

private:
    __aicore__ inline DataCopyExtParams Row(uint32_t count)
    {
        return {1, static_cast<uint32_t>(count * sizeof(DTYPE_X)), 0, 0, 0};
    }

    __aicore__ inline void CopyIn(int64_t offset, uint32_t count)
    {
        LocalTensor<DTYPE_X> x = inQueue.AllocTensor<DTYPE_X>();
        DataCopyPad(x, xGm[offset], Row(count), {false, 0, 0, 0});
        inQueue.EnQue(x);
    }

    __aicore__ inline void Compute(uint32_t count)
    {
        LocalTensor<DTYPE_X> x = inQueue.DeQue<DTYPE_X>();
        LocalTensor<DTYPE_X> y = outQueue.AllocTensor<DTYPE_X>();
        Maxs(y, x, static_cast<DTYPE_X>(-limit), count);
        Mins(y, y, static_cast<DTYPE_X>(limit), count);
        Sub(y, x, y, count);
        outQueue.EnQue(y);
        inQueue.FreeTensor(x);
    }

    __aicore__ inline void CopyOut(int64_t offset, uint32_t count)
    {
        LocalTensor<DTYPE_X> y = outQueue.DeQue<DTYPE_X>();
        DataCopyPad(yGm[offset], y, Row(count));
        outQueue.FreeTensor(y);
    }

    TQue<TPosition::VECIN, BUFFER_NUM> inQueue;
    TQue<TPosition::VECOUT, BUFFER_NUM> outQueue;
    GlobalTensor<DTYPE_X> xGm;
    GlobalTensor<DTYPE_X> yGm;
    int64_t length;
    float limit;
};

extern "C" __global__ __aicore__ void soft_shrink(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                  GM_ADDR tiling)
{
    GET_TILING_DATA(tilingData, tiling);
    TPipe pipe;
    KernelSoftShrink op;
    op.Init(pipe, x, y, tilingData.totalLength, tilingData.blockLength, tilingData.limit);
    op.Process();
}
