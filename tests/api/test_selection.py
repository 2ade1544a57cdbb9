"""Compare and Select, and the register between them."""
import numpy as np

from family import Family
from lanes import REALS, SET_MASK, Sweep, name_of, packed, unpacked
from operands import Out, Scratch, generator, half, random, single

EQ = 2
# In the order of CMPMODE. On A2 chips, NaN is not even unequal.
COMPARISONS = [np.less, np.greater, np.equal, np.less_equal, np.greater_equal,
               lambda a, b: (a < b) | (a > b)]
SAME_BITS, SCALAR, TENSOR = range(3)


def few_values(dtype, count):
    values = [0, -0.0, 1, 2, -3, 40] + ([np.nan, np.inf] if dtype in REALS else [])
    return generator.choice(values, count).astype(dtype)


cases = Family()

for dtype in *REALS, np.int32:
    sweep, x, y = Sweep("first", dtype), few_values(dtype, 1024), few_values(dtype, 1024)
    a, b = x[sweep.places(dtype, 2, 3)].ravel(), y[sweep.places(dtype, 0, 1)].ravel()
    for mode, holds in enumerate(COMPARISONS):
        if dtype in REALS or mode == EQ:
            cases.check(f"comparisons of {name_of(dtype)} in mode {mode} ignore the mask", """
SetVectorMask<T>(3);
Compare(both, x, y, CMPMODE(mode), 384);
Compares(one, x, T(1), CMPMODE(mode), 384);
Compare(both_strided, x, y, CMPMODE(mode), 5, 3, {7, 2, 0, 9, 3, 1});
CompareScalar(one_strided, x, T(1), CMPMODE(mode), 5, 3, {1, 2, 8, 3});
Adds<T, false>(masked, x, 0, 1);""", T=dtype, x=x, y=y, mode=mode,
                        both=Out(packed(holds(x, y)[:384])), one=Out(packed(holds(x, 1)[:384])),
                        both_strided=Out(packed(holds(a, b))), one_strided=Out(packed(holds(a, 1))),
                        masked=Out(x[:3] + dtype(0)))

for dtype in REALS:
    lanes = 256 // np.dtype(dtype).itemsize
    x, y, z, bits = *(random(dtype, 1024) for _ in range(3)), random(np.uint8, 64)
    chosen = {SAME_BITS: np.resize(unpacked(bits)[:lanes], 512), TENSOR: unpacked(bits)}
    for mode in SAME_BITS, TENSOR:
        cases.check(f"Select of {name_of(dtype)} in mode {mode} takes the first source for a 1",
                    "Select(z, bits, x, y, SELMODE(mode), 381);", x=x, y=y, bits=bits, mode=mode,
                    z=Out(np.where(chosen[mode], x[:512], y[:512])[:381]))
    cases.check(f"Select of {name_of(dtype)} takes its scalar for a 0",
                "Select(z, bits, x, T(7), SELMODE::VSEL_TENSOR_SCALAR_MODE, 381);", T=dtype, x=x,
                bits=bits, z=Out(np.where(chosen[TENSOR], x[:512], 7)[:381].astype(dtype)))

    STEPS = "repeats, {2, 1, 0, 16, 3, 1}"
    WITH_MASK = "uint64_t mask[] = {low, high}; if (counts) SetMaskCount();\n"
    for mode, call in [
            (SAME_BITS, WITH_MASK + f"Select(z, bits, x, y, SELMODE(mode), mask, {STEPS});"),
            (TENSOR, WITH_MASK + f"Select(z, bits, x, y, SELMODE(mode), mask, {STEPS});"),
            (SCALAR, WITH_MASK + f"Select(z, bits, x, T(7), SELMODE(mode), mask, {STEPS});"),
            (SAME_BITS, f"SetCmpMask(bits); {SET_MASK}"
                        f"Select<T, SELMODE::VSEL_CMPMASK_SPR>(z, x, y, {STEPS});"),
            (TENSOR, f"Duplicate(passed, uint32_t(bits.GetPhyAddr()), 8); SetCmpMask(passed); "
                     f"{SET_MASK}Select<T, SELMODE::VSEL_TENSOR_TENSOR_MODE>(z, x, y, {STEPS});"),
            (SCALAR, f"Duplicate(passed.ReinterpretCast<T>(), T(7), 8); SetCmpMask(passed); "
                     f"{SET_MASK}Select(z, bits, x, {STEPS});")]:
        for kind in "bits", "counter":
            sweep = Sweep(kind, dtype)
            result = np.where(chosen.get(mode, chosen[TENSOR])[:3 * lanes].reshape(3, -1),
                              x[sweep.places(dtype, 1, 3)],
                              7 if mode == SCALAR else y[sweep.places(dtype, 0, 1)])
            cases.check(f"Select of {name_of(dtype)} in mode {mode}, {kind}: {call[:10]}", call,
                        T=dtype, x=x, y=y, bits=bits, mode=mode, passed=Scratch(np.uint32, 8),
                        z=Out(sweep.stored(z, sweep.places(dtype, 2, 16), result), before=z),
                        **sweep.operands)

x, y = random(half, 128), random(half, 128)
cases.check("Compare can leave its bits in the register", """
Compare(x, y, CMPMODE::LT, 128, BinaryRepeatParams());
GetCmpMask(bits);
Select<half, SELMODE::VSEL_CMPMASK_SPR>(z, x, y, 1, BinaryRepeatParams());""", x=x, y=y,
            bits=Out(packed(x < y)), z=Out(np.minimum(x, y)))

x, bits = random(single, 512), random(np.uint8, 64)
cases.fault("Compare skips a partial repeat", "Compares(z, x, 0.0F, CMPMODE::LT, 100);",
            "misaligned", "skips the last 36", "warning", x=x, z=Out(packed(x[:64] < 0)))
for name, code, kind, words in [
        ("int32 is only compared for equality",
         "Compares(bits, x.ReinterpretCast<int32_t>(), 0, CMPMODE::LT, 64);", "api_limit",
         "EQ only"),
        ("bits keep off later repeats", "Compares(x[256], x, 0.0F, CMPMODE::LT, 512);", "api_limit",
         "overlaps its source"),
        ("a scalar needs its mode", "Select(x, bits, x, 0.0F, SELMODE(2), 64);", "api_limit",
         "VSEL_TENSOR_SCALAR_MODE"),
        ("Select keeps off its bits", "Select(x, x, x, 0.0F, SELMODE(1), 128);", "api_limit",
         "overlaps its mask"),
        ("Select has a bit for each lane", "Select(x, bits[32], x, 0.0F, SELMODE(1), 64, 5, {});",
         "out_of_bounds", ""),
        ("Select needs the top of UB", "TBuf<> rest; pipe.InitBuffer(rest, 184 * 1024);\n"
         "Select(x, bits, x, 0.0F, SELMODE(1), 64);", "buffer_overflow", "last 8192 B"),
        ("the register is set before Select", "Select(x, bits, x, 1, {});", "uninitialized",
         "SetCmpMask"),
        ("the register is set before it is read", "GetCmpMask(bits);", "uninitialized", "Compare")]:
    cases.fault(name, code, kind, words, x=x, bits=bits)
cases.refuse("A2 cannot select integers", "Select(x, x, x, x, SELMODE(2), 8);", "takes only",
             x=random(np.int32, 8), slow=True)
cases.main()
