"""What masks, repeats and strides mean, and numbers that test arithmetic hard."""
import numpy as np

from operands import bfloat16, generator, half, random, single, to_bfloat16

SPECIAL = [0, -0.0, 1, -1, np.inf, -np.inf, np.nan, 65504, 65520, 1e-7, 1e-40, 3.4e38, -3.4e38,
           88.7, -100, 127.5, 255.5, 2.0**31, -2.0**31, 2.0**63]


def awkward(dtype, count):
    """Special values, numbers with short fractions (which make ties), and any bits at all."""
    size = np.dtype(dtype).itemsize
    bits = random(f"i{size}", count) >> random(f"i{size}", count, 0, 3) * 2 * size
    if np.issubdtype(dtype, np.integer):
        return bits.view(dtype)
    values = np.ldexp(random(np.int32, count, -8192, 8192), random(np.int32, count, -13, 1))
    values[::7] = generator.choice(SPECIAL, values[::7].size)
    values = to_bfloat16(values) if dtype == bfloat16 else values.astype(dtype)
    values[1::3] = bits.view(dtype)[1::3]
    return values


def wholes(dtype, count):
    """So small that sums are exact in any order, and that many are equal."""
    return random(np.int32, count, -9, 9).astype(dtype)


def name_of(dtype):
    dtype = np.dtype(dtype)
    return dtype.names[0] if dtype.names else dtype.name


def packed(bits):
    return np.packbits(bits, bitorder="little")


def unpacked(data):
    return np.unpackbits(data.view(np.uint8), bitorder="little").astype(bool)


REALS = half, single

# The start of a snippet that leaves the lanes of a Sweep in the mask register.
SET_MASK = "if (counts) SetMaskCount(); SetVectorMask<half>(high, low);\n"


class Sweep:
    """Three repeats under a random mask of one kind: "first" lanes, "bits", or a "counter"."""
    KINDS = "first", "bits", "counter"

    def __init__(self, kind, *dtypes):
        self.lanes = 256 // max(np.dtype(dtype).itemsize for dtype in dtypes)
        self.count = int(generator.integers(1, self.lanes)) + 2 * self.lanes * (kind == "counter")
        if kind == "counter":
            self.on = np.arange(3 * self.lanes).reshape(3, -1) < self.count
            words = [self.count, 0]
        else:
            row = np.arange(128) < self.count if kind == "first" else generator.random(128) < 0.6
            row[16:32] &= kind == "first"  # whole blocks without a lane
            self.on = np.tile(row[:self.lanes], (3, 1))
            words = packed(row).view(np.uint64)
        self.operands = {"counts": kind == "counter", "low": np.uint64(words[0]),
                         "high": np.uint64(words[1]), "repeats": 1 if kind == "counter" else 3}

    def places(self, dtype, block_stride, repeat_stride):
        """The element of an operand that each lane of each repeat works on."""
        block = 32 // np.dtype(dtype).itemsize
        repeat, lane = np.indices(self.on.shape)
        return (repeat * repeat_stride + lane // block * block_stride) * block + lane % block

    def stored(self, before, places, values):
        after = before.copy()
        after[places[self.on]] = values[self.on]
        return after
