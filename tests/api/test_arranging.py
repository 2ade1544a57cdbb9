"""Gathering, compacting, spreading and numbering elements."""
import numpy as np

from family import Family
from lanes import REALS, Sweep, name_of, unpacked, wholes
from operands import Global, Out, Scratch, blank, half, random, single

PATTERNS = {1: [1, 0], 2: [0, 1], 3: [1, 0, 0, 0], 4: [0, 1, 0, 0], 5: [0, 0, 1, 0],
            6: [0, 0, 0, 1], 7: [1]}

cases = Family()

for dtype in np.uint16, np.uint32:
    size = np.dtype(dtype).itemsize
    block, lanes = 32 // size, 256 // size
    x, z, index = random(dtype, 1024), random(dtype, 1024), random(np.uint32, 384, 0, 1000)
    cases.check(f"Gather of {name_of(dtype)} counts bytes from its base",
                "Gather(z, x, offsets, 3 * sizeof(T), 301);", T=dtype, x=x, offsets=index * size,
                z=Out(x[index[:301] + 3]))
    sweep = Sweep("bits", dtype)
    offsets = np.where(sweep.on.ravel(), index[:3 * lanes] * size, 1 << 30).astype(np.uint32)
    fetched = x[index[:3 * lanes]].reshape(3, -1)
    cases.check(f"Gather of {name_of(dtype)} takes the offsets of its mask only",
                "uint64_t mask[] = {low, high}; Gather(z, x, offsets, 0, mask, repeats, 11);", x=x,
                offsets=offsets, **sweep.operands,
                z=Out(sweep.stored(z, sweep.places(dtype, 1, 11), fetched), before=z))

    places = (np.arange(3)[:, None] * 17 + np.arange(8) * 2).ravel()
    blocks, spread = z.reshape(-1, block).copy(), z.reshape(-1, block).copy()
    blocks[places], spread[places] = x.reshape(-1, block)[index[:24] % 64], x[:24, None]
    cases.check(f"Gatherb of {name_of(dtype)} fetches blocks",
                "Gatherb(z, x, offsets, 3, {2, 17});", x=x,
                offsets=index % 64 * 32, z=Out(blocks, before=z))
    cases.check(f"Brcb gives each {name_of(dtype)} a block", "Brcb(z, x, 3, {2, 17});", x=x,
                z=Out(spread, before=z))

    bits = random(dtype, 128)
    for pattern in *PATTERNS, 0:
        for count in 0, 150:
            lane = np.arange(count or lanes)
            kept = np.concatenate([
                x[(repeat * 5 + lane // block * 2) * block + lane % block][
                    np.resize(PATTERNS[pattern], lane.size) == 1 if pattern
                    else unpacked(bits)[repeat * 256:][:lane.size]] for repeat in range(3)])
            cases.check(f"GatherMask of {name_of(dtype)} by pattern {pattern}, count {count}", """
uint64_t n = 0;
if (pattern) GatherMask(z, x, pattern, count != 0, count, {2, 3, 5, 1}, n);
else GatherMask(z, x, bits, count != 0, count, {2, 3, 5, 1}, n);
kept.SetValue(0, n);""", x=x, bits=bits, pattern=pattern, count=count, z=Out(kept),
                        kept=Out(np.int32([kept.size])))

x = random(single, 512)
cases.check("GatherMask works in place",
            "uint64_t n; GatherMask(x, x, 2, false, 0, {1, 8, 8, 0}, n);",
            x=Out(x[1::2], before=x))
cases.check("a register keeps the count of GatherMask", """
uint64_t n; GatherMask(z, x, 3, true, 20, {1, 1, 8, 0}, n);
kept.SetValue(0, AscendCUtils::GetRsvdCnt());""", x=x, z=Out(x[:20:4]), kept=Out(np.int32([5])))
cases.check("a copy may fill what lies between gathered elements", """
DataCopy(x[8], gm, 8);
Gather(z, x, offsets, 0, 2);""", x=x, gm=Global(x[8:16]),
            offsets=np.uint32([0, 64]), z=Out(x[[0, 16]]))
cases.fault("a copy keeps off gathered elements", """
DataCopy(x[8], gm, 8);
Gather(z, x, offsets, 0, 2); // here""", "pipe_hazard", x=x, gm=Global(x),
            offsets=np.uint32([0, 60]), z=Scratch(single, 8))

for dtype in *REALS, np.int16, np.int32:
    block = 32 // np.dtype(dtype).itemsize
    for n in 3, 21, 301:
        written = n if n <= block else -(-n // block) * block
        cases.check(f"progressions of {n} {name_of(dtype)} count from their first value",
                    "CreateVecIndex(ones, T(-5), n); Arange(threes, T(-5), T(3), n);", T=dtype, n=n,
                    ones=Out(np.arange(-5, n - 5).astype(dtype)),
                    threes=Out((np.arange(written) * 3 - 5).astype(dtype)))

for dtype in half, np.int32:
    for kind, mask in ("first", "n"), ("bits", "mask"):
        sweep, z = Sweep(kind, dtype), blank(dtype, 1024)
        numbers = np.arange(sweep.on.size).reshape(3, -1) + 2
        cases.check(f"CreateVecIndex of {name_of(dtype)} numbers every lane, {kind}",
                    f"uint64_t mask[] = {{low, high}}; CreateVecIndex(z, T(2), {mask}, 3, 2, 17);",
                    T=dtype, n=sweep.count, **sweep.operands,
                    z=Out(sweep.stored(z, sweep.places(dtype, 2, 17), numbers)))

values, weights, order = wholes(half, 1024), wholes(half, 48), random(np.uint32, 48, 0, 63)
for by_block in False, True:
    factors = weights.reshape(2, 3, 8, 1) if by_block else weights[:6].reshape(2, 3, 1, 1)
    sums = (values.reshape(-1, 16)[order].reshape(2, 3, 8, 16) * factors).sum(axis=1)
    z = blank(half, 512).reshape(2, -1)
    z[:, :100] = sums.reshape(2, -1)[:, :100] + 0
    cases.check(f"BilinearInterpolation adds weighted blocks, each its own weight: {by_block}",
                "BilinearInterpolation(z, x, offsets, weights, 100, 3, by_block, 1, 256, 2, work);",
                x=values, offsets=order * 32, weights=weights, by_block=by_block,
                work=Scratch(np.uint8, 3072), z=Out(z, atol=1e-9))

for name, code, kind, words in [
        ("offsets count bytes", "Gather(z, x, offsets, 1, 8);", "misaligned", "count bytes"),
        ("offsets stay in the source", "Gather(z, x, offsets, 2048, 8);", "out_of_bounds", ""),
        ("Gather keeps off its source", "Gather(x, x, offsets, 0, 8);", "api_limit", "overlaps"),
        ("Gatherb fetches whole blocks",
         "Gatherb(z.ReinterpretCast<uint32_t>(), offsets, offsets, 1, {});", "misaligned", "32 B"),
        ("Brcb keeps off its source", "Brcb(x, x, 1, {1, 8});", "api_limit", "overlaps"),
        ("the repeats of Brcb fit 8 bits", "Brcb(z, x, 257, {1, 8});", "api_limit", "become 1"),
        ("GatherMask has seven patterns",
         "uint64_t n; GatherMask(z, x, 8, false, 0, {1, 1, 8, 0}, n);", "api_limit", "1 to 7"),
        ("GatherMask needs room", "uint64_t n; GatherMask(z, x, 7, true, 65, {1, 1, 8, 0}, n);",
         "out_of_bounds", "writes"),
        ("GatherMask does not overtake its source",
         "uint64_t n; GatherMask(x[64], x, 7, false, 0, {1, 2, 8, 0}, n);", "api_limit",
         "overlaps")]:
    cases.fault(name, code, kind, words, x=x, z=Scratch(single, 64),
                offsets=np.arange(64, dtype=np.uint32) * 4)
cases.main()
