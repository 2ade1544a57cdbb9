"""Cast, and the operations that end in a conversion."""
import numpy as np

from family import Family
from lanes import SET_MASK, Sweep, awkward, name_of, wholes
from operands import Out, Scratch, bfloat16, blank, half, int4, random, single, widened

COUNT = 1204
NONE, RINT, FLOOR, CEIL, ROUND, TRUNC, ODD = range(7)
NAMED = RINT, FLOOR, CEIL, ROUND, TRUNC
exact = np.longdouble  # holds every int64 too

PAIRS = {
    (np.int8, half): [NONE], (np.uint8, half): [NONE], (np.int16, half): [NONE, *NAMED],
    (np.int16, single): [NONE], (np.int32, np.int16): [NONE], (np.int32, np.int64): [NONE],
    (np.int32, single): [NONE, *NAMED], (np.int64, np.int32): [NONE], (np.int64, single): NAMED,
    (half, np.int8): [NONE, *NAMED], (half, np.uint8): [NONE, *NAMED], (half, np.int16): NAMED,
    (half, np.int32): NAMED, (half, single): [NONE], (bfloat16, np.int32): NAMED,
    (bfloat16, single): [NONE], (single, np.int16): NAMED, (single, np.int32): NAMED,
    (single, np.int64): NAMED, (single, half): range(7), (single, bfloat16): NAMED,
    (single, single): NAMED,
}


def whole(x, mode):
    if mode == ROUND:
        return np.copysign(np.floor(abs(x) + 0.5), x)
    if mode == ODD:
        return np.where(np.floor(x) % 2 == 1, np.floor(x), np.ceil(x))
    return {FLOOR: np.floor, CEIL: np.ceil, TRUNC: np.trunc}.get(mode, np.rint)(x)


def to_float(x, dtype, mode):
    digits, least, top = {"float16": (11, -14, 16), "bfloat16_t": (8, -126, 128),
                          "float32": (24, -126, 128)}[name_of(dtype)]
    unit = np.ldexp(exact(1), np.maximum(np.frexp(x)[1] - 1, least) - digits + 1)
    rounded = np.copysign(whole(x / unit, mode) * unit, x)
    largest = np.ldexp(exact(2**digits - 1), top - digits)
    stays_finite = (mode in (TRUNC, ODD)) | (mode == np.where(x < 0, CEIL, FLOOR))
    overflows = np.isfinite(x) & (abs(rounded) > largest)
    rounded = np.where(overflows, np.copysign(np.where(stays_finite, largest, np.inf), x), rounded)
    if dtype == bfloat16:
        return (rounded.astype(single).view(np.uint32) >> 16).astype(np.uint16).view(bfloat16)
    return rounded.astype(dtype)


def to_integer(x, dtype, mode=RINT):
    limits = np.iinfo(dtype)
    return np.nan_to_num(whole(exact(x), mode)).clip(exact(limits.min), limits.max).astype(dtype)


def cast(values, dtype, mode):
    x = widened(values).astype(exact)
    if np.issubdtype(dtype, np.integer):
        return to_integer(x, dtype, mode)
    return (whole(x, mode) + 0).astype(dtype) if values.dtype == dtype else to_float(x, dtype, mode)


def nibbles(values):
    return (values[::2] & 15 | values[1::2] << 4).astype(np.uint8).view(int4)


cases = Family()
CAST = "Cast(z, x, RoundMode(mode), n);"

for (source, to), modes in PAIRS.items():
    for mode in modes:
        x = awkward(source, COUNT)
        cases.check(f"Cast from {name_of(source)} to {name_of(to)} in mode {mode}", CAST, x=x,
                    z=Out(cast(x, to, mode)), mode=mode, n=COUNT)

x = random(half, COUNT, -10, 10)
x[:4] = np.nan, np.inf, 2.5, -7.5
for mode in NONE, *NAMED:
    cases.check(f"Cast to int4 in mode {mode}", CAST, x=x, mode=mode, n=COUNT,
                z=Out(nibbles(to_integer(x, np.int8, mode).clip(-8, 7))))
cases.fault("int4 comes in pairs", CAST, "api_limit", "even count", x=x, z=Scratch(int4, 64),
            mode=RINT, n=7)
small = random(np.int8, COUNT, -8, 7)
cases.check("Cast from int4", CAST, x=nibbles(small), z=Out(small.astype(half)), mode=NONE, n=COUNT)
cases.check("a repeat of int4 is two blocks",
            "Cast(z, x, RoundMode::CAST_NONE, 128, 2, {1, 1, 8, 4});", x=nibbles(small),
            z=Out(small[np.r_[:128, 256:384]].astype(half)))

for source, to in (half, np.int8), (single, np.int32), (np.int32, np.int16):
    x = (random(np.int32, 64, -60000, 60000) * (70000.0 if source == single else 1)).astype(source)
    cases.check(f"without saturation, {name_of(source)} to {name_of(to)} keeps the low bits",
                "SetSaturationFlag<SaturationMode::CAST>(false);\n" + CAST, x=x, n=64,
                mode=NONE if source == np.int32 else RINT, z=Out(x.astype(np.int64).astype(to)))

x, y = random(np.int32, COUNT, -600000, 600000), random(np.int32, COUNT, -99, 99)
cases.check("int32 goes to half by way of a scale", f"""
SetDeqScale(half(0.125));
Cast(cast, x, RoundMode::CAST_NONE, {COUNT});
CastDeq(dequantised, x, {COUNT});
SetDeqScale(half(-0.25));
AddDeqRelu(sum, x, y, {COUNT});
AddDeqRelu<true>(first, x, y, 9, 1, {{1, 1, 1, 4, 8, 8}});""", x=x, y=y, cast=Out(half(x / 8)),
            dequantised=Out(half(x / 8)), sum=Out(half(np.maximum((x + y) / -4, 0) + 0.0)),
            first=Out(half(np.maximum((x + y) / -4, 0) + 0.0)[:9]))
cases.fault("int32 to half needs a scale", CAST, "uninitialized", "SetDeqScale((half)1)", x=x,
            z=Scratch(half, 64), mode=NONE, n=64)
cases.fault("AddDeqRelu needs the top of UB", """
TBuf<> rest; pipe.InitBuffer(rest, 184 * 1024); SetDeqScale(half(1));
AddDeqRelu(z, x, x, 8);""", "buffer_overflow", "last 8192 B", x=x[:8], z=Scratch(half, 8))
cases.fault("float to int32 needs a real mode", CAST, "api_limit", "Use CAST_RINT",
            x=random(single, 8), z=Scratch(np.int32, 8), mode=NONE, n=8)

for api, statement, pairs in [
        ("AddReluCast", lambda a, b: np.maximum(a + b, 0), "rectified"),
        ("SubReluCast", lambda a, b: np.maximum(a - b, 0), "rectified"),
        ("MulCast", np.multiply, "quantised")]:
    for source, to in ([(half, np.int8), (half, np.uint8)] if pairs == "quantised"
                       else [(half, np.int8), (np.int16, np.int8), (single, half)]):
        x, y = random(source, COUNT, -150, 150), random(source, COUNT, -3, 3)
        x[:2], y[:2] = 30000, (30000, -30000)
        wide = statement(x.astype(int), y) if source == np.int16 else statement(x, y)
        cases.check(f"{api} from {name_of(source)} to {name_of(to)}", f"{api}(z, x, y, {COUNT});",
                    x=x, y=y, z=Out(cast(wide, to, RINT)))


def in_half_blocks(values, is_high):
    blocks = blank(values.dtype, 2 * values.size).reshape(-1, 2, 16)
    blocks[:, int(is_high)] = values.reshape(-1, 16)
    return blocks


x = random(np.int16, 272, -400, 400)
cases.check("CastDeq scales into the low half of each block, with ten bits of the scale",
            "SetDeqScale(0.7501F, -3, true); CastDeq<int8_t, int16_t, false, false>(z, x, 272);",
            x=x, z=Out(in_half_blocks(to_integer(x * 0.75 - 3, np.int8), False)))
scales, offsets = np.arange(16, dtype=single) / 8, random(np.int16, 16, -200, 200)
cases.check("CastDequant has a scale for each lane of a block", """
bool signs[16] = {};
SetDeqScale(table, VdeqInfo(&scales(0), &offsets(0), signs));
CastDequant(z, x, 128, 2, {1, 1, 8, 8});""", x=x, scales=scales, offsets=offsets,
            table=Scratch(np.uint64, 16),
            z=Out(in_half_blocks(to_integer(x[:256].reshape(-1, 16) * scales + offsets, np.uint8),
                                 True)))
z = blank(np.int8, 128).reshape(4, 32)
z[0, :16], z[3, :4] = np.split(x[:20].clip(-128, 127), [16])
cases.check("the half blocks of CastDeq follow its block stride", """
SetDeqScale(1.0F, 0, true);
CastDeq<int8_t, int16_t, true, false, false>(z, x, 20, 1, {3, 1, 8, 8});""", x=x, z=Out(z))
cases.fault("CastDeq needs its own kind of scale", "SetDeqScale(half(1)); CastDeq(z, x, 16);",
            "uninitialized", "VdeqInfo", x=x, z=Scratch(np.int8, 32))

for source, to in (single, half), (np.int8, half), (np.int32, np.int64):
    for kind in Sweep.KINDS:
        sweep, x, z = Sweep(kind, source, to), wholes(source, 2048), wholes(to, 1024)
        cases.check(f"a repeat of Cast from {name_of(source)} has the wider type's lanes, {kind}",
                    SET_MASK + "Cast<T, U, false>(z, x, RoundMode::CAST_NONE, 0, repeats, "
                    "{2, 3, 17, 5});", T=to, U=source, x=x, **sweep.operands,
                    z=Out(sweep.stored(z, sweep.places(to, 2, 17), x[sweep.places(source, 3, 5)]),
                          before=z))

cases.refuse("A2 has no path from bfloat16 to half", "Cast(z, x, RoundMode::CAST_RINT, 16);",
             "no path", x=random(bfloat16, 16), z=Scratch(half, 16), slow=True)
cases.refuse("MulCast takes only half", "MulCast(z, x, x, 8);", "takes only half to",
             x=random(single, 8), z=Scratch(half, 16), slow=True)
cases.main()
