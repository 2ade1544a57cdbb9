"""The element-wise vector operations, in their count form."""
import numpy as np

from family import Family
from lanes import REALS, awkward, name_of
from operands import Out, Scratch, bfloat16, half, random, single

COUNT = 1203  # more than the device takes at once, and no multiple of any vector width
NUMBERS = *REALS, np.int16, np.int32
SHORTS = np.int16, np.uint16


def larger(a, b):
    """NaN wins, and 0 is above -0."""
    return np.where((a == 0) & (b == 0), a + b, np.maximum(a, b)).astype(a.dtype)


def smaller(a, b):
    return -larger(-a, -b) if a.dtype.kind == "f" else np.minimum(a, b)


def relu(a):
    return larger(a, np.zeros_like(a))


def rectified(function):
    """int16 saturates here."""
    def statement(a, b):
        if a.dtype == np.int16:
            return function(a.astype(int), b).clip(0, 32767).astype(np.int16)
        return relu(function(a, b))
    return statement


def fused(a, b, c):
    """The product is rounded to the type of c, and so is the sum."""
    return (a.astype(single) * np.asarray(b, single)).astype(c.dtype) + c


# Each is a function of the sources, with its types.
TWO_TENSORS = {
    "Add": (np.add, NUMBERS), "Sub": (np.subtract, NUMBERS), "Mul": (np.multiply, NUMBERS),
    "Div": (np.divide, REALS), "Max": (larger, NUMBERS), "Min": (smaller, NUMBERS),
    "And": (np.bitwise_and, SHORTS), "Or": (np.bitwise_or, SHORTS),
    "AddRelu": (rectified(np.add), (*REALS, np.int16)),
    "SubRelu": (rectified(np.subtract), (*REALS, np.int16)),
}
TENSOR_AND_SCALAR = {
    "Adds": (np.add, NUMBERS), "Muls": (np.multiply, NUMBERS), "Maxs": (larger, NUMBERS),
    "Mins": (smaller, NUMBERS),
    "LeakyRelu": (lambda a, b: np.where(np.signbit(a), a * b, a), REALS),
}
ONE_TENSOR = {
    "Abs": (np.abs, REALS), "Relu": (relu, (*REALS, np.int32)), "Sqrt": (np.sqrt, REALS),
    "Not": (np.invert, SHORTS),
}
# These two are functions of the sources and the destination.
ACCUMULATING = {"MulAddDst": fused, "FusedMulAdd": lambda a, b, z: fused(a, z, b),
                "MulAddRelu": lambda a, b, z: relu(fused(a, z, b)),
                "FusedMulAddRelu": lambda a, b, z: relu(fused(a, z, b))}
# With the relative error that each may have in half and in float.
INEXACT = {"Exp": (np.exp, 2**-10, 2**-22), "Ln": (np.log, 2**-10, 2**-22),
           "Reciprocal": (np.reciprocal, 2**-7.5, 2**-8),
           "Rsqrt": (lambda a: 1 / np.sqrt(a), 2**-7.5, 2**-8)}

cases = Family()

for api, (statement, dtypes) in TWO_TENSORS.items():
    for dtype in dtypes:
        x, y = awkward(dtype, COUNT), awkward(dtype, COUNT)
        cases.check(f"{api} of {name_of(dtype)}", f"{api}(z, x, y, {COUNT});", x=x, y=y,
                    z=Out(statement(x, y)))

for api, (statement, dtypes) in TENSOR_AND_SCALAR.items():
    for dtype in dtypes:
        x = awkward(dtype, COUNT)
        for s in *random(dtype, 1), dtype(0):
            cases.check(f"{api} of {name_of(dtype)} and {s}", f"{api}(z, x, s, {COUNT});", x=x, s=s,
                        z=Out(statement(x, np.full_like(x, s))))

for api, (statement, dtypes) in ONE_TENSOR.items():
    for dtype in dtypes:
        x = awkward(dtype, COUNT)
        cases.check(f"{api} of {name_of(dtype)}, in place", f"{api}(x, x, {COUNT});",
                    x=Out(statement(x), before=x))

for api, (statement, *errors) in INEXACT.items():
    for dtype, error in zip(REALS, errors):
        x = awkward(dtype, COUNT)
        x[(x != 0) & (abs(x) < 4 * np.finfo(dtype).tiny)] = 1  # whose inverse may overflow
        cases.check(f"{api} of {name_of(dtype)}", f"{api}(z, x, {COUNT});", x=x,
                    z=Out(statement(x.astype(float)).astype(dtype), rtol=error,
                          atol=max(float(np.finfo(dtype).smallest_subnormal), 2.0**-135)))

for api, given, printed in [
        ("Reciprocal", [-7.152, -7.24, 1.771, -1.339, 4.473],
         [-0.1396, -0.1382, 0.5645, -0.748, 0.2231]),
        ("Rsqrt", [0.8335, 2.2, 2.672, 2.312, 5.36], [1.094, 0.676, 0.6113, 0.6562, 0.4316])]:
    cases.check(f"{api} is as inexact as the reference's example", f"{api}(z, x, 5);",
                x=half(given), z=Out(half(printed)))

for to, source in (half, half), (single, single), (single, half):
    x, y, z = awkward(source, COUNT), awkward(source, COUNT), awkward(to, COUNT)
    s = source(1.7)
    cases.check(f"Axpy of {name_of(source)} into {name_of(to)}", f"Axpy(z, x, s, {COUNT});", x=x,
                s=s, z=Out(fused(x, s, z), before=z))
    for api, statement in ACCUMULATING.items():
        if to == source or api == "MulAddDst":
            cases.check(f"{api} of {name_of(source)} into {name_of(to)}",
                        f"{api}(z, x, y, {COUNT});", x=x, y=y, z=Out(statement(x, y, z), before=z))

for dtype in half, bfloat16, np.uint16, single, np.uint32:
    x = random(dtype, 1)
    cases.check(f"Duplicate of {name_of(dtype)}", "Duplicate(z, x.GetValue(0), 301);", x=x,
                z=Out(np.repeat(x, 301)))

for dtype in np.int16, np.uint16, np.int32, np.uint32:
    x = random(dtype, 100)
    width, top = 8 * x.itemsize, int(np.iinfo(dtype).max)
    for by in 0, 1, width - 1, width:
        exact = x.astype(object)
        left = (exact << by & top) - (x < 0) * (top + 1)
        cases.check(f"shifts of {name_of(dtype)} by {by} keep the sign",
                    "ShiftLeft(left, x, by, 100); ShiftRight(right, x, by, 100);", x=x,
                    by=dtype(by), left=Out(left.astype(dtype)),
                    right=Out((exact >> by).astype(dtype)))

x, y = random(np.int32, 64), random(np.int32, 64)
cases.check("And of int32 counts 16-bit units", "And(z, x, y, 64);", x=x, y=y, z=Out((x & y)[:32]))
x, y = x.view(np.uint8), y.view(np.uint8)
cases.check("Or of bytes counts 16-bit units", "Or(z, x, y, 64);", x=x, y=y, z=Out((x | y)[:128]))

x, y = awkward(half, 256), awkward(half, 256)
cases.check("in saturation mode halves stay finite, until it is turned off", """
SetSaturationFlag<SaturationMode::FLOAT>(true);
if (GetSaturationFlag<SaturationMode::FLOAT>()) Mul(z, x, y, 256);
SetSaturationFlag<SaturationMode::FLOAT>(false);
Mul(plain, x, y, 256);""", x=x, y=y, z=Out(np.nan_to_num(x * y)), plain=Out(x * y))
cases.check("bit 48 of the control register is the same switch", """
SetCtrlSpr<48, 48>(0);
if (GetCtrlSpr<48, 48>() == 0) Mul(z, x, y, 256);
ResetCtrlSpr<48, 48>();
Mul(plain, x, y, 256);""", x=x, y=y, z=Out(np.nan_to_num(x * y)), plain=Out(x * y))
cases.unsupported("saturating integers are refused",
                  "SetSaturationFlag<SaturationMode::INT>(true);", "SaturationMode::INT")

x = random(single, 4096)
cases.check("a count of 0 does nothing", "Abs(x, x, 0);", x=x)
cases.check("an instruction that reads three places has half the rate", """
FusedMulAdd(z, z, z, 4032);
FusedMulAdd(z, x, x[64], 4032);""", x=x, z=Scratch(single, 4096),
            evidence=lambda sites: 1.5 < sites[1]["busy_us"] / sites[0]["busy_us"] < 2.5)
cases.fault("an operand starts on a block", "Abs(x, x[65], 8);", "misaligned", x=x)
cases.fault("operands may not partly overlap", "Abs(x[8], x, 64);", "api_limit", "overlaps", x=x)
cases.fault("a count is not negative", "Abs(x, x, -8);", "api_limit", "count of -8", x=x)
cases.fault("a shift is no wider than its type", "ShiftLeft(x, x, int16_t(17), 16);", "api_limit",
            "0 to 16", x=random(np.int16, 16))

cases.refuse("A2 cannot add bfloat16", "Add(x, x, x, 16);", "Add takes only half, float",
             x=random(bfloat16, 16))
for code, dtype in [("Div(x, x, x, 8);", np.int32), ("Adds(x, x, x(0), 8);", np.int64),
                    ("Duplicate(x, x(0), 8);", np.int8), ("AddRelu(x, x, x, 8);", np.int32)]:
    cases.refuse(f"A2 lacks {code} for {name_of(dtype)}", code, "takes only", x=random(dtype, 8),
                 slow=True)
cases.main()
