// z = x + y in halves, for tests/speed/simulation.c: by double-buffered tiles, or by the scalar
// unit.
#include "kernel_operator.h"

using namespace AscendC;

// What a core takes: whole lines of the data cache, and whole blocks.
constexpr int64_t UNIT = 128;

extern "C" long clock();

// Has the inputs' pages mapped, unseen by the simulator, and tells the CPU time so far.
__attribute__((no_sanitize("thread"), noinline)) static void MakeReady(GM_ADDR x, GM_ADDR y,
                                                                       int64_t bytes)
{
    for (int64_t at = 0; at < bytes; at += 4096) {
        (void)*(volatile uint8_t *)(x + at);
        (void)*(volatile uint8_t *)(y + at);
    }
    printf("%ld", clock());
}

struct Share {
    GlobalTensor<half> x, y, z;
    int64_t first, end;

    __aicore__ void ByTiles(int64_t tile)
    {
        TPipe pipe;
        TQue<TPosition::VECIN, 2> xs, ys;
        TQue<TPosition::VECOUT, 2> zs;

        pipe.InitBuffer(xs, 2, tile * sizeof(half));
        pipe.InitBuffer(ys, 2, tile * sizeof(half));
        pipe.InitBuffer(zs, 2, tile * sizeof(half));
        for (int64_t at = first; at < end; at += tile) {
            uint32_t count = end - at < tile ? end - at : tile;
            LocalTensor<half> a = xs.AllocTensor<half>(), b = ys.AllocTensor<half>();

            DataCopy(a, x[at], count);
            DataCopy(b, y[at], count);
            xs.EnQue(a);
            ys.EnQue(b);
            a = xs.DeQue<half>();
            b = ys.DeQue<half>();

            LocalTensor<half> sum = zs.AllocTensor<half>();

            Add(sum, a, b, count);
            zs.EnQue(sum);
            xs.FreeTensor(a);
            ys.FreeTensor(b);
            sum = zs.DeQue<half>();
            DataCopy(z[at], sum, count);
            zs.FreeTensor(sum);
        }
    }

    __aicore__ void ByElements(int64_t stride)
    {
        for (int64_t i = first; i < end; i += stride)
            z.SetValue(i, half(float(x.GetValue(i)) + float(y.GetValue(i))));
    }
};

extern "C" __global__ __aicore__ void add(GM_ADDR x, GM_ADDR y, GM_ADDR z, int64_t count,
                                          int64_t tile, int64_t stride, int64_t ready_bytes)
{
    Share share;

    if (GetBlockIdx() == 0)
        MakeReady(x, y, ready_bytes);
    share.x.SetGlobalBuffer((__gm__ half *)x);
    share.y.SetGlobalBuffer((__gm__ half *)y);
    share.z.SetGlobalBuffer((__gm__ half *)z);
    share.first = count / UNIT * GetBlockIdx() / GetBlockNum() * UNIT;
    share.end = count / UNIT * (GetBlockIdx() + 1) / GetBlockNum() * UNIT;
    if (stride)
        share.ByElements(stride);
    else
        share.ByTiles(tile);
}
