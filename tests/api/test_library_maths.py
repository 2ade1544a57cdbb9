"""The library's element-wise functions, in pieces of the least scratch that a host is told."""
import math

import numpy as np

from library import family, near
from operands import Out, Scratch, bfloat16, half, random, single, to_bfloat16, widened

cases = family()
COUNT = 300


def least_scratch(name):
    return f"Get{name}MaxMinTmpSize(ge::Shape({{n}}), sizeof(T), false, most, least);\n"


def digamma(x):
    step = 1e-5
    return (math.lgamma(x + step) - math.lgamma(x - step)) / (2 * step)


# The function, its range, and its error in floats as a multiple of the usual tolerance.
UNARY = {
    "Tan": (np.tan, -30, 30, 2), "Asin": (np.arcsin, -1, 1, 30), "Acos": (np.arccos, -1, 1, 30),
    "Atan": (np.arctan, -6, 6, 2), "Sinh": (np.sinh, -8, 8, 1), "Cosh": (np.cosh, -8, 8, 1),
    "Asinh": (np.arcsinh, -50, 50, 1), "Acosh": (np.arccosh, 1.01, 50, 1),
    "Atanh": (np.arctanh, -0.99, 0.99, 1), "Erfc": (np.vectorize(math.erfc), -5, 5, 1),
    "Frac": (lambda x: x - np.trunc(x), -9, 9, 1), "Sign": (np.sign, -1, 1, 1),
    "Lgamma": (np.vectorize(math.lgamma), -0.9, 30, 1),
    "Digamma": (np.vectorize(digamma), 0.1, 30, 1),
}

for dtype in half, single:
    of = dict(T=dtype, n=COUNT)
    kind = np.dtype(dtype).name
    for name, (function, low, high, slack) in UNARY.items():
        x = random(dtype, COUNT, low, high)
        x[:2] = low, 0 if low < 0 and name != "Lgamma" else high
        cases.check(f"{name} of {kind}",
                    least_scratch(name) + f"{name}(y, x, Room(pipe, least), n);",
                    x=x, y=near(function(x.astype(float)), dtype, slack if dtype == single else 1),
                    **of)

    a, b = random(dtype, COUNT), random(dtype, COUNT, 0.5, 3)
    x, y = a.astype(float), b.astype(float)
    gelu = 0.5 * x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x ** 3)))
    for name, expected in ("GeGLU", y * gelu), ("ReGlu", y * np.maximum(x, 0)):
        cases.check(f"{name} of {kind} gates by its second source",
                    least_scratch(name) + f"{name}(z, b, a, Room(pipe, least), n);", a=a, b=b,
                    z=near(expected, dtype), **of)
    cases.check(f"SwiGLU of {kind} gates by its second source", "SwiGLU(z, b, a, 1.5f, n);",
                a=a, b=b,
                z=near(y * x / (1 + np.exp(-1.5 * x)), dtype), **of)
    cases.check(f"Fmod of {kind} has the dividend's sign",
                least_scratch("Fmod") + "Fmod(z, a, b, Room(pipe, least), n);", a=a, b=b,
                z=near(np.fmod(x, y), dtype), **of)
    cases.check(f"Exp of {kind} by a series",
                least_scratch("Exp") + "Exp<T, 10>(z, a, Room(pipe, least), n);", a=a,
                z=near(np.exp(x), dtype), **of)
    cases.check(f"ClampMax and ClampMin of {kind}",
                "ClampMax(low, a, T(1), n); ClampMin(high, a, Room(pipe, 0), T(-1), n);", a=a,
                low=Out(np.minimum(a, 1)), high=Out(np.maximum(a, -1)), **of)
    cases.check(f"the library's Axpy adds halves to {kind} in float",
                "Axpy(z, a, half(0.75), Room(pipe, 1024), n);", a=a.astype(half),
                z=Out((a.astype(half).astype(single) * 0.75 + b).astype(dtype), before=b), **of)

x = random(single, 64)
rest = x - np.floor(x)
cases.check("Exp with two terms is as rough as they are", "Exp<float, 2>(y, x, 64);", x=x,
            y=near(np.exp(np.floor(x)) * (1 + rest + rest ** 2 / 2), single))
cases.check("without a count, a function takes its whole source", "Sinh(y, x);", x=x,
            y=near(np.sinh(x), single))
cases.check("Digamma of negative numbers", "Digamma(y, x, 3);", x=single([-0.5, -2.25, -3]),
            y=near([digamma(-0.5), digamma(-2.25), np.nan], single))

a, b = random(np.int16, COUNT), random(np.int16, COUNT)
cases.check("Xor", least_scratch("Xor") + "Xor(z, a, b, Room(pipe, least), n);", a=a, b=b,
            z=Out(a ^ b), T=np.int16, n=COUNT)
a, b = random(bfloat16, COUNT), random(bfloat16, COUNT)
cases.check("ReGlu of bfloat16", "ReGlu(z, a, b, n);", a=a, b=b, n=COUNT,
            z=Out(to_bfloat16(widened(a) * np.maximum(widened(b), 0))))

cases.fault("a gate may not overwrite its source", "SwiGLU(x, x, y, 1.0f, 64);", "api_limit",
            "overlaps its source", x=Scratch(single, 64, x), y=x)
cases.fault("Atan in place works, but is not promised", "Atan(x, x, 64);", "api_limit", "forbids",
            "warning", x=near(np.arctan(x), single, 2, before=x))
cases.fault("too little scratch is found", "Tan(y, x, Room(pipe, 64), 64);", "buffer_overflow",
            "temporary buffer has 64", x=x, y=Scratch(single, 64))
cases.refuse("Xor takes no 32-bit integers", "Xor(x, x, x, 8);", "Xor takes only", slow=True,
             x=random(np.int32, 8))
cases.main()
