"""Atomic stores, the filling of GM, and the copies that rearrange their data."""
import numpy as np

from family import Family
from operands import (Global, Out, Scratch, bfloat16, blank, half, random, single, to_bfloat16,
                      widened)

cases = Family()

COMBINE = """
DataCopy(t, x[32 * GetBlockIdx()], 32); PipeBarrier<PIPE_ALL>();
if (how == 0) SetAtomicAdd<T>(); else if (how == 1) SetAtomicMax<T>(); else SetAtomicMin<T>();
DataCopy(y, t, 32);
DisableDmaAtomic();"""

for dtype in np.int8, np.int16, np.int32, half, bfloat16, single:
    x, start = random(dtype, 5 * 32), random(dtype, 32)
    for how, combine in enumerate([np.add, np.maximum, np.minimum]):
        y = start
        for row in x.reshape(5, 32):
            y = combine(widened(y), widened(row))
            y = to_bfloat16(y) if dtype == bfloat16 else y
        cases.check(f"atomic {combine.__name__} of {np.dtype(dtype)} is no race", COMBINE, T=dtype,
                    x=Global(x), y=Global(Out(y, before=start)), t=Scratch(dtype, 32), how=how,
                    blocks=5)

t, start = random(single, 8), random(single, 16)
cases.check("the atomic mode lasts until it is ended", """
SetAtomicAdd<float>(); DataCopy(y, t, 8); DataCopy(y, t, 8); SetAtomicNone(); DataCopy(y[8], t, 8);
""", t=t, y=Global(Out(np.concatenate([start[:8] + t + t, t]), before=start)))
cases.fault("an atomic mode that is left on is told", "SetAtomicAdd<float>();", "api_limit",
            "SetAtomicNone", "warning")
cases.fault("A2 has no atomics of 64 bits", """SetAtomicAdd<int64_t>();
DataCopy(y, t, 4); // here""", "api_limit", "int64", t=random(np.int64, 4),
            y=Global(Scratch(np.int64, 4)))
cases.fault("an atomic store in another type is told", """SetAtomicAdd<half>();
DataCopy(y, t, 8); // here
SetAtomicNone();""", "api_limit", "combine as float16", "warning", t=t,
            y=Global(Scratch(single, 8, start[:8])))

SUM = """
if (GetBlockIdx() == 0 && zeroes) InitOutput(y, 8, 0.0f);
if (waits) SyncAll();
SetAtomicAdd<float>();
DataCopy(y, t, 8); // here
SetAtomicNone();"""
summed = dict(t=t, y=Global(Out(t + t + t)), blocks=3)
cases.check("cores add into GM that one of them has zeroed", SUM, zeroes=True, waits=True, **summed)
cases.fault("the zeroing races with the adding", SUM, "core_race", "SyncAll", zeroes=True,
            waits=False, **summed)
cases.fault("a core's own atomic store does not make a read safe", """
SetAtomicAdd<float>(); DataCopy(y, t, 8); SetAtomicNone(); PipeBarrier<PIPE_ALL>();
if (GetBlockIdx() == 2) DataCopy(t, y, 8); // here""", "core_race", **summed)

for call in "InitOutput", "InitGlobalMemory", "Fill":
    for count in 3, 70001:
        cases.check(f"{call} fills {count} elements", f"{call}(y, n, half(1.5));", n=count,
                    y=Global(Out(np.full(count, 1.5, half))))
cases.fault("InitOutput stays within its tensor", "InitOutput(y, 1000, 0);", "out_of_bounds",
            y=Global(Scratch(np.int32, 8)))

x = random(half, 20)
cases.check("SetPadValue pads a copy that has no value of its own", """
SetPadValue(half(3));
DataCopyPad(t, x, DataCopyExtParams(1, 40, 0, 0, 0), DataCopyPadExtParams<half>(false, 2, 10, 0));
""", x=Global(x), t=Out(np.pad(x, (2, 10), constant_values=3)))
cases.check("the enhanced form copies as the plain one", """
DataCopy(t, x, {1, 1, 0, 0}, DataCopyEnhancedParams());""", x=Global(x), t=Out(x[:16]))

x = random(single, 2 * 5 * 90).reshape(2, 5, 90)
part = x[:, 1::2][:, :, np.r_[3:19, 26:42]]
SLICES = """
SliceInfo whole[] = {{3, 41, 7, 2, 90}, {1, 3, 1, 1, 5}, {0, 1, 0, 1, 2}};
SliceInfo dense[] = {{0, 31, 0, 2, 32}, {0, rows - 1u, 0, 1, 2}, {0, 1, 0, 1, 2}};
"""
cases.check("slices are gathered from GM", SLICES + "DataCopy(t, x, dense, whole, 3);",
            x=Global(x), t=Out(part), rows=2)
cases.fault("slices have one shape on both sides", SLICES + "DataCopy(t, x, dense, whole, 3);",
            "api_limit", "different shapes", x=Global(x), t=Out(part), rows=1)
y = blank(single, x.size).reshape(x.shape)
y[:, 1::2, 3:19], y[:, 1::2, 26:42] = part[..., :16], part[..., 16:]
cases.check("slices are scattered to GM", SLICES + "DataCopy(y, t, whole, dense, 3);",
            t=np.ascontiguousarray(part), y=Global(Out(y)), rows=2)

x = random(half, 5 * 48).reshape(5, 48)
strips = np.pad(x[:, :40], ((0, 0), (0, 8))).reshape(5, 3, 16).transpose(1, 0, 2)
TO_NZ = "DataCopy(t, x, Nd2NzParams(n, 5, 40, 0, 48, 5, 1, 0));"
cases.check("ND becomes NZ, with zeros to a whole block", TO_NZ, x=Global(x), t=Out(strips), n=1)
cases.unsupported("several matrices to NZ are refused", TO_NZ, "ND to NZ", x=Global(x),
                  t=Out(strips), n=2)
for dtype in half, single:
    t = random(dtype, 2 * 2 * 8 * 16).reshape(2, 2, 8, 16)
    cases.check(f"NZ of {np.dtype(dtype)} becomes ND",
                "DataCopy(y, t, Nz2NdParamsFull(2, 6, 32, 1, 8, 32, 192));", t=t,
                y=Global(Out(t[:, :, :6].transpose(0, 2, 1, 3))))

cases.main()
