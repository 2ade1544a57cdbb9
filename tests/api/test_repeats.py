"""Masks, repeats and strides, on element-wise operations and Copy."""
import numpy as np

from family import Family
from lanes import SET_MASK, Sweep, name_of, wholes
from operands import Global, Out, Scratch, bfloat16, generator, half, random, single

cases = Family()

# The types, the call, and its result from the old destination and the sources.
CALLS = [
    (single, single, "Sub<T, false>(z, x, y, 0, repeats, {zb, xb, yb, zr, xr, yr});",
     lambda z, x, y: x - y),
    (np.int16, np.int16, "Sub<T, false>(z, x, y, 0, repeats, {zb, xb, yb, zr, xr, yr});",
     lambda z, x, y: x - y),
    (single, half, "MulAddDst<T, half, false>(z, x, y, 0, repeats, {zb, xb, yb, zr, xr, yr});",
     lambda z, x, y: z + x * y),
    (np.int8, half, "MulCast<T, half, false>(z, x, y, 0, repeats, {zb, xb, yb, zr, xr, yr});",
     lambda z, x, y: x * y),
    (half, half, "Abs<T, false>(z, x, 0, repeats, {zb, xb, zr, xr});", lambda z, x, y: abs(x)),
    (half, half, "Axpy<T, T, false>(z, x, 2, 0, repeats, {zb, xb, zr, xr});",
     lambda z, x, y: z + 2 * x),
    (np.int32, np.int32, "ShiftRight<T, false>(z, x, 2, 0, repeats, {zb, xb, zr, xr}, true);",
     lambda z, x, y: np.floor(x / 4 + 0.5)),
    (np.int16, np.int16, "Duplicate<T, false>(z, 7, 0, repeats, zb, zr);",
     lambda z, x, y: np.full_like(z, 7)),
]
for to, source, call, statement in CALLS:
    for kind in Sweep.KINDS * 2:
        sweep = Sweep(kind, to, source)
        z, x, y = wholes(to, 4096), wholes(source, 1024), wholes(source, 1024)
        drawn = generator.integers([1, 0, 0, 24, 0, 0], [4, 4, 4, 30, 13, 13])
        strides = dict(zip(["zb", "xb", "yb", "zr", "xr", "yr"], map(int, drawn)))
        at = sweep.places(to, strides["zb"], strides["zr"])
        result = statement(z[at], x[sweep.places(source, strides["xb"], strides["xr"])],
                           y[sweep.places(source, strides["yb"], strides["yr"])])
        cases.check(f"{call.split('<')[0]} of {name_of(source)} keeps to its mask, {kind}",
                    SET_MASK + call, T=to, x=x, y=y, z=Out(sweep.stored(z, at, result), before=z),
                    **sweep.operands, **strides)

for dtype in bfloat16, np.uint32:
    sweep, x, z = Sweep("bits", dtype), random(dtype, 1024), random(dtype, 16384)
    cases.check(f"Copy of {name_of(dtype)} has long strides",
                "uint64_t mask[] = {low, high}; Copy(z, x, mask, repeats, {2, 0, 300, 1});", x=x,
                z=Out(sweep.stored(z, sweep.places(dtype, 2, 300), x[sweep.places(dtype, 0, 1)]),
                      before=z), **sweep.operands)

x, z = random(single, 2048), random(single, 1024)
rows = z.copy()
for row in range(3):
    rows[row * 160:][:150] = x[row * 400:].reshape(-1, 8)[::2].ravel()[:150]
cases.check("in counter mode, each repeat of Copy moves that many elements", """
SetMaskCount(); SetVectorMask<float, MaskMode::COUNTER>(150);
Copy<float, false>(z, x, MASK_PLACEHOLDER, 3, {1, 2, 20, 50});""", x=x, z=Out(rows, before=z),
            evidence=lambda sites: [site["calls"] for site in sites] == [1])

cases.check("the mask lasts until a call with a count", """
Duplicate(first, 1, 3, 1, 1, 8);
Duplicate<int32_t, false>(same, 2, MASK_PLACEHOLDER, 1, 1, 8);
SetMaskCount();
Duplicate(first, 1, 1);
Duplicate<int32_t, false>(all, 3, MASK_PLACEHOLDER_LIST, 1, 1, 8);""", first=Out(np.int32([1] * 3)),
            same=Out(np.int32([2] * 3)), all=Out(np.int32([3] * 64)))
cases.check("without isSetMask, a count gives way to the mask", """
SetVectorMask<float>(5); Adds<float, false>(few, x, 1, 99);
SetMaskCount(); SetVectorMask<float, MaskMode::COUNTER>(0, 150); Muls<float, false>(many, x, 2, 1);
""", x=x, few=Out(x[:5] + 1), many=Out(x[:150] * 2))

# An Add within one buffer of 64 KiB: where its operands start, in floats, and their strides.
ADD = """
if (loaded) DataCopy(ub[loaded], gm, 8);
if (counts) SetMaskCount();
Add(ub[z], ub[x], ub[y], mask, repeats, {block, block, block, z_step, x_step, y_step}); // here"""


def add(z=0, x=0, y=0, mask=64, repeats=2, block=1, steps=None, loaded=0, counts=False):
    steps = dict(zip(["z_step", "x_step", "y_step"], steps or [8 * block] * 3))
    return dict(ub=np.zeros(16384, single), gm=Global(np.zeros(8, single)), z=z, x=x, y=y,
                mask=mask, repeats=repeats, block=block, loaded=loaded, counts=counts, **steps)


for name, operands in {
        "lanes outside the mask may lie outside the buffer": add(y=16312, mask=8),
        "operands may interleave": add(x=8, block=2, repeats=4),
        "the second source may add up in one place": add(x=64, steps=[0, 8, 0], repeats=4),
        "a copy may fill the blocks between": add(block=2, repeats=4, loaded=136),
        "a copy may fill masked blocks": add(block=2, repeats=4, mask=8, loaded=144),
        "a stride that is never taken may be anything": add(repeats=1, steps=[300, 8, 8])}.items():
    cases.check(name, ADD, **operands)

for name, kind, words, operands in [
        ("repeats fit 8 bits", "api_limit", "become 44", add(repeats=300)),
        ("a repeat stride fits 8 bits", "api_limit", "stride of 300", add(steps=[300] * 3)),
        ("a block stride fits 8 bits", "api_limit", "block stride", add(block=257, repeats=1)),
        ("counter mode needs a count", "api_limit", "counter mode", add(counts=True)),
        ("lanes of the mask lie in the buffer", "out_of_bounds", "", add(y=16312, mask=9)),
        ("operands start on a block", "misaligned", "4 B past", add(y=257, mask=8)),
        ("a repeat keeps off its other lanes", "api_limit", "overlaps", add(x=8, repeats=1)),
        ("a repeat keeps off later ones", "api_limit", "overlaps", add(z=64, y=64)),
        ("a copy keeps off lanes of the mask", "pipe_hazard", "DataCopy",
         add(block=2, repeats=4, mask=9, loaded=144))]:
    cases.fault(name, ADD, kind, words, **operands)
cases.fault("a mask has no more lanes than a repeat", ADD, "api_limit", "mask of 65", "warning",
            **add(mask=65))
cases.fault("only the second source is promised to add up", ADD, "api_limit", "earlier repeat",
            "warning", **add(y=64, steps=[0, 0, 8], repeats=4))
cases.fault("a stride that is assigned fits its field",
            "UnaryRepeatParams p; p.srcRepStride = n; Abs(z, x, 8, 2, p);", "api_limit",
            "becomes 1", x=x, z=Scratch(single, 128), n=257)
cases.fault("a repeat count that is added to fits its field",
            "GatherMaskParams p; p.repeatTimes = 65535; p.repeatTimes += 2; uint64_t kept;"
            "GatherMask(z, x, 1, false, 0, p, kept);", "api_limit", "becomes 1", x=x,
            z=Scratch(single, 64))
cases.check("a field reads as the card's narrow one", """BinaryRepeatParams p; UnaryRepeatParams q;
p.dstRepStride = p.src0RepStride = 300; q.dstBlkStride = p.dstRepStride; q.srcBlkStride = 300;
z.SetValue(0, p.dstRepStride); z.SetValue(1, q.dstBlkStride++); z.SetValue(2, q.dstBlkStride);
z.SetValue(3, p.src0RepStride == 44 ? q.srcBlkStride : 0);""", z=Out(np.int32([44, 44, 45, 300])))
cases.check("a repeat form can be passed as a pointer", """
void (*call)(const LocalTensor<float> &, const LocalTensor<float> &, const LocalTensor<float> &,
             uint64_t, uint8_t, const BinaryRepeatParams &) = Mul;
call(z, x, x, 64, 2, {});""", x=np.arange(128, dtype=single),
            z=Out(np.arange(128, dtype=single) ** 2))
cases.fault("a repeat stride of Copy fits 12 bits", "Copy(z, x, 8, 2, {1, 1, 4097, 1});",
            "api_limit", "becomes 1", x=x, z=Scratch(single, 16))


def follows_repeats_and_banks(sites):
    dense, narrow, in_one_bank = sites
    return ((dense["calls"], dense["bytes"], dense["max_repeat"]) == (1, 200 * 256, 200)
            and narrow["busy_us"] == dense["busy_us"] < in_one_bank["busy_us"] / 6)


cases.check("time follows repeats and banks, and not the mask", """
Add(x, x, x, 64, 200, {1, 1, 1, 8, 8, 8});
Add(x, x, x, 8, 200, {1, 1, 1, 8, 8, 8});
Add(z, x, x, 64, 200, {16, 16, 16, 1, 1, 1});""",
            x=np.zeros(16384, single), z=Scratch(single, 4096), evidence=follows_repeats_and_banks)
cases.main()
