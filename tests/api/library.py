"""What the tests of the library share. Their snippets ask the host's functions for tilings and for
scratch, and take a buffer of just that size, so the two sides are held to each other."""
import re
from pathlib import Path

import numpy as np

from family import Family
from operands import Out, half, single

# Kernels have these names as macros, and hosts as enumerators.
TYPE_CODES = Path(__file__).resolve().parents[2] / "simulator/include/optim/kernel/type_codes.h"
PREAMBLE = "".join(f"#undef {name}\n"
                   for name in re.findall(r"#define (\w+)", TYPE_CODES.read_text()))
PREAMBLE += """
#include "optim/tiling/normalising.h"
#include "optim/tiling/rows.h"

class platform_ascendc::PlatformAscendC {};

static uint32_t most, least;

static LocalTensor<uint8_t> Room(TPipe &pipe, uint32_t bytes)
{
    TBuf<TPosition::VECCALC> buffer;

    pipe.InitBuffer(buffer, bytes ? bytes : 32);
    return buffer.Get<uint8_t>();
}

static const platform_ascendc::PlatformAscendC platform;
"""
TOLERANCE = {half: 2e-3, single: 2e-6}


def family(preamble=""):
    return Family(PREAMBLE + preamble)


def near(expected, dtype, slack=1.0, **more):
    """Relative to each element, or to 1 for smaller ones."""
    tolerance = TOLERANCE[dtype] * slack
    return Out(np.asanyarray(expected).astype(dtype), rtol=tolerance, atol=tolerance, **more)


def padding_masked(values, width):
    """Rows whose elements from `width` on may hold anything."""
    return np.ma.masked_where(np.indices(values.shape)[-1] >= width, values)


def padded(values, pitch, filler=0):
    return np.pad(values, [(0, 0)] * (values.ndim - 1) + [(0, pitch - values.shape[-1])],
                  constant_values=filler)


def pitch_of(width, dtype):
    lanes = 32 // np.dtype(dtype).itemsize
    return -(-width // lanes) * lanes


def calls(sites):
    return sum(site["calls"] for site in sites if site["kind"] == "vector")
