"""What a case is given, and what it must leave behind. See family.py."""
import numpy as np

half, single = np.float16, np.float32
# Types that NumPy lacks, as their bits. A byte of int4 holds two elements, the first one low.
bfloat16 = np.dtype([("bfloat16_t", np.uint16)])
int4 = np.dtype([("int4b_t", np.uint8)])

BLOCK = 32
FILLER = 0x5A  # every byte of an output that is not written

generator = np.random.default_rng(1)


def to_bfloat16(values):
    """Rounds to nearest, ties to even."""
    bits = np.ascontiguousarray(values, single).view(np.uint32).astype(np.uint64)
    return ((bits + 0x7FFF + (bits >> 16 & 1)) >> 16).astype(np.uint16).view(bfloat16)


def widened(values):
    """Elements as numbers that NumPy can compare."""
    if values.dtype == bfloat16:
        return (values.view(np.uint16).astype(np.uint32) << 16).view(single)
    return values.view(np.uint8) if values.dtype == int4 else values


def random(dtype, count, low=None, high=None):
    """Seeded. Floats lie between -4 and 4 and integers anywhere, unless bounds are given."""
    if dtype == bfloat16:
        return to_bfloat16(random(single, count, low, high))
    if np.issubdtype(dtype, np.integer):
        limits = np.iinfo(dtype)
        return generator.integers(limits.min if low is None else low,
                                  limits.max if high is None else high, count, dtype, True)
    return generator.uniform(-4 if low is None else low, 4 if high is None else high,
                             count).astype(dtype)


def blank(dtype, count):
    """What an output holds before the call."""
    return np.full(count * np.dtype(dtype).itemsize, FILLER, np.uint8).view(dtype)


def cpp_type(dtype):
    names = {"float16": "half", "float32": "float", "float64": "double", "bool": "bool"}
    dtype = np.dtype(dtype)
    return dtype.names[0] if dtype.names else names.get(dtype.name, dtype.name + "_t")


class Out:
    """A tensor that must come to start with `expected`, and keep the rest of its elements.

    It starts as `before`, else as `size` blank elements, else as blanks for `expected` and one more
    block. Without a tolerance the bits must agree, though any NaN stands for any other. Elements
    that `expected` masks (numpy.ma) may hold anything."""

    def __init__(self, expected, before=None, size=None, rtol=0.0, atol=0.0):
        self.expected = np.asanyarray(expected).ravel()
        dtype = self.expected.dtype if before is None else before.dtype
        if before is None:
            before = blank(dtype, size or self.expected.size + BLOCK // dtype.itemsize)
        self.before = np.ascontiguousarray(before).ravel()
        self.rtol, self.atol = rtol, atol
        self.is_global = False

    def mismatch(self, actual):
        """Says where the elements differ from those expected, if they do."""
        count = self.expected.size
        if actual[count:].tobytes() != self.before[count:].tobytes():
            return f"something after its first {count} elements has changed"
        got, want = widened(actual[:count]), widened(np.ma.getdata(self.expected))
        if self.rtol or self.atol:
            same = np.isclose(got.astype(float), want.astype(float), self.rtol, self.atol, True)
        elif got.dtype.kind == "f":
            same = (got == want) & (np.signbit(got) == np.signbit(want))
            same |= np.isnan(got) & np.isnan(want)
        else:
            same = got == want
        if np.ma.is_masked(self.expected):
            same |= self.expected.mask
        wrong = np.flatnonzero(~same)
        if not wrong.size:
            return None
        first = wrong[:8]
        return f"{wrong.size} of {count} differ; at {first}: {got[first]}, not {want[first]}"


class Scratch(Out):
    """A tensor that may come to hold anything."""

    def __init__(self, dtype, count, before=None):
        super().__init__(blank(dtype, 0), before, count)

    def mismatch(self, actual):
        return None


def as_tensor(operand):
    """A plain array is an input, which must stay as it is."""
    return operand if isinstance(operand, Out) else Out(operand.ravel()[:0], before=operand)


def Global(operand):
    """Puts an array, an Out or a Scratch in GM, as an allocation of its own."""
    tensor = as_tensor(operand)
    tensor.is_global = True
    return tensor
