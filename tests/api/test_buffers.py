"""The ways to share out UB, other than a plain queue or TBuf."""
import numpy as np

from family import UNSUPPORTED, Family
from operands import Global, Out, Scratch, random, single

cases = Family("""
using In = TQue<TPosition::VECIN, 1>;
using Back = TQue<TPosition::VECOUT, 1>;
using Pool = TBufPool<TPosition::VECCALC>;

// z = 2 x, through a pair of queues.
template <class Queue>
void Double(Queue &in, Back &out, GlobalTensor<float> z, GlobalTensor<float> x)
{
    auto loaded = in.template AllocTensor<float>();
    DataCopy(loaded, x, 64);
    in.EnQue(loaded);
    loaded = in.template DeQue<float>();
    auto result = out.AllocTensor<float>();
    Add(result, loaded, loaded, 64);
    in.FreeTensor(loaded);
    out.EnQue(result);
    result = out.DeQue<float>();
    DataCopy(z, result, 64);
    out.FreeTensor(result);
}

struct OwnPool {
    EXTERN_IMPL_BUFPOOL(OwnPool, TPosition::VECCALC, 4);
    template <class Queue>
    void InitBuffer(Queue &queue, uint32_t bytes)
    {
        queue.InitStartBufHandle(GetBufHandle(GetCurBufSize()), 1, bytes);
        queue.InitBufHandle(this, 0, GetBufHandle(GetCurBufSize()), GetCurAddr(), bytes);
        SetCurAddr(GetCurAddr() + bytes);
        SetCurBufSize(GetCurBufSize() + 1);
    }
};

constexpr TQueConfig single_buffer = {.bufferNumber = 1};
""")
x = random(single, 256)


def doubled(count=256):
    return {"x": Global(x), "z": Global(Out(2 * x[:count]))}


IN_PLACE = """
TQueBind<TPosition::VECIN, TPosition::VECOUT, 0> queue;
LocalTensor<float> tile;
pipe.InitBuffer(queue, 2, 256);
for (int i = 0; i < 256; i += 64) {
    queue.AllocTensor(tile);
    DataCopy(tile, x[i], 64);
    if (enqueues) queue.EnQue(tile);
    if (dequeues) queue.DeQue(tile);
    DataCopy(z[i], tile, 64);
    queue.FreeTensor(tile);
}"""
copied = {"x": Global(x), "z": Global(Out(x))}
cases.check("a queue of depth 0 orders its copies", IN_PLACE, enqueues=True, dequeues=True,
            **copied)
cases.fault("a queue of depth 0 orders nothing unless it is used", IN_PLACE, "pipe_hazard",
            enqueues=False, dequeues=False, **copied)
cases.fault("DeQue in place needs an EnQue", IN_PLACE, "deadlock", "not queued", enqueues=False,
            dequeues=True, **copied)
cases.refuse("only a queue of depth 0 works in place", "In in; in.AllocTensor(x);", "depth 0", x=x,
             slow=True)

cases.check("a queue takes a tensor by its buffer's handle", """
TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
pipe.InitBuffer(queue, 1, 256);
for (int i = 0; i < 256; i += 64) {
    auto tile = queue.AllocTensor<float>();
    DataCopy(tile, x[i], 64);
    queue.EnQue(tile.GetBufferHandle());
    TBufHandle buffer = queue.DeQue();
    DataCopy(z[i], tile, 64);
    queue.FreeBuffer(buffer);
}""", **copied)
cases.check("a queue takes a configuration, and slots at addresses", """
TQue<TPosition::VECIN, 1, &single_buffer> in; Back out;
pipe.InitBuffer(in, 1, 256);
pipe.InitBuffer(out, Std::make_tuple(4096, 256), Std::make_tuple(8192U, 256U));
for (int i = 0; i < 256; i += 64)
    Double(in, out, z[i], x[i]);""", **doubled())

STAGES = """
Pool first, second; In in; Back out;
pipe.InitBufPool(first, 512);
pipe.InitBufPool(second, 512, first);
first.InitBuffer(in, 1, 256); first.InitBuffer(out, 1, 256);
Double(in, out, z, x);
if (resets) first.Reset();
second.InitBuffer(in, 1, 256); second.InitBuffer(out, 1, bytes);
Double(in, out, z[64], x[64]);"""
cases.check("pools that share UB take turns after a Reset", STAGES, resets=True, bytes=256,
            **doubled(128))
cases.fault("a pool's buffers fit in it", STAGES, "buffer_overflow", "TBufPool has 512 B",
            resets=True, bytes=257, **doubled(128))
cases.fault("pools that share UB collide without a Reset", """
Pool first, second; Back out; TBuf<> plain;
pipe.InitBufPool(first, 256); pipe.InitBufPool(second, 256, first);
first.InitBuffer(out, 1, 256); second.InitBuffer(plain, 256);
auto tile = out.AllocTensor<float>();
Duplicate(tile, 1.0f, 64); out.EnQue(tile); out.DeQue<float>();
DataCopy(z, tile, 64); out.FreeTensor(tile);
Duplicate(plain.Get<float>(), 2.0f, 64); // here""", "pipe_hazard", z=Global(Scratch(single, 64)))
cases.fault("a pool holds as many buffers as its type says", """
Pool pool; In in;
pipe.InitBufPool(pool, 1024);
pool.InitBuffer(in, 5, 32); // here""", "api_limit", "holds 4")
cases.unsupported("more buffers than the simulator's table holds are refused", """
TBufPool<TPosition::VECCALC, 16> pools[5]; TBuf<> plain;
for (auto &pool : pools) {
    pipe.InitBufPool(pool, 32);
    pool.InitBuffer(plain, 32);
}""", "more than 64 buffers")
cases.check("pools nest, and may be made in a loop", """
Pool outer;
pipe.InitBufPool(outer, 512);
for (int i = 0; i < 100; i++) {
    Pool inner; In in; Back out;
    outer.InitBufPool(inner, 512, outer);
    inner.InitBuffer(in, 1, 256); inner.InitBuffer(out, 1, 256);
    if (i % 25 == 0) Double(in, out, z[i / 25 * 64], x[i / 25 * 64]);
}""", **doubled())
cases.check("a kernel's own pool serves queues", """
OwnPool pool; In in; Back out;
pipe.InitBufPool(pool, 512);
pool.InitBuffer(in, 256); pool.InitBuffer(out, 256);
Double(in, out, z, x);""", **doubled(64))

ALLOTTED = """
LocalMemAllocator<> allocator;
auto first = allocator.Alloc<float, 64>();
auto second = allocator.Alloc<TPosition::VECOUT, float>(count);
DataCopy(first, x, n);
SetFlag<HardEvent::MTE2_V>(0); WaitFlag<HardEvent::MTE2_V>(0);
Add(LocalTensor<float>(TPosition::VECCALC, 256, 64), first, first, 64);
SetFlag<HardEvent::V_MTE3>(0); WaitFlag<HardEvent::V_MTE3>(0);
DataCopy(z, second, 64);"""
cases.check("an allocator's tensors follow each other from address 0", ALLOTTED, count=64, n=64,
            **doubled(64))
cases.fault("an allocator's tensor does not reach into the next", ALLOTTED, "out_of_bounds",
            "has 256", count=64, n=72, **doubled(64))
cases.fault("an allocator's tensors fit in UB", ALLOTTED, "buffer_overflow", count=49152, n=64,
            **doubled(64))
cases.unsupported("a tensor in the cube's memory is refused",
                  "LocalTensor<float> a(TPosition::A1, 0, 8);", "cube core")
cases.refuse("an allocator of the cube's memory is refused", "LocalMemAllocator<Hardware::L1> a;",
             "cube core", UNSUPPORTED, slow=True)

cases.check("the stack buffer starts above the last buffer", """
TBuf<> last; LocalTensor<float> rest;
pipe.InitBuffer(last, 64);
PopStackBuffer<float, TPosition::LCM>(rest);
Duplicate(rest, 3.0f, rest.GetSize());
z.SetValue(0, rest.GetPhyAddr() - last.Get<float>().GetPhyAddr());
z.SetValue(1, rest.GetValue(rest.GetSize() - 1));""", z=Out(single([64, 3])))
cases.check("a user tag travels with its buffer, and a position with its tensor", """
In in;
pipe.InitBuffer(in, 1, 32);
auto tile = in.AllocTensor<float>();
z.SetValue(0, tile.GetUserTag());
tile.SetUserTag(7); in.EnQue(tile);
z.SetValue(1, in.DeQue<half>().GetUserTag());
z.SetValue(2, tile[4].GetPosition() == int(TPosition::VECIN));""", z=Out(np.int32([-1, 7, 1])))
cases.check("a tensor comes back from the SPM buffer", """
pipe.InitSpmBuffer(parked, 2048);
pipe.WriteSpmBuffer(x, 256, 64);
Duplicate(x, 0.0f, 256);
pipe.ReadSpmBuffer(x, DataCopyParams(1, 32, 0, 0), 64);""", x=x,
            parked=Global(Scratch(single, 512)))

MASKED = "SetVectorMask<float>(3); %s; Adds<float, false>(z, x, 1.0f, MASK_PLACEHOLDER, 1, {});"
cases.check("InitSocState gives a full mask", MASKED % "InitSocState()", x=x, z=Out(x[:64] + 1))
cases.check("the vendor's utility class sets the mask", MASKED % "AscendCUtils::SetMask<float>(n)",
            n=40, x=x, z=Out(x[:40] + 1, size=64))
cases.main()
