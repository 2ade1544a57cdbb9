"""Reductions of whole tensors, repeats, blocks and pairs, and the registers that they set."""
import numpy as np

from family import Family
from lanes import REALS, SET_MASK, Sweep, name_of, wholes
from operands import Out, Scratch, blank, half, random, single

VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX = range(4)


def tree_sums(values, width):
    """Of each `width` elements: neighbours first, rounding at every step."""
    rows = np.append(values, np.zeros(-values.size % width, values.dtype)).reshape(-1, width)
    while rows.shape[1] > 1:
        rows = rows[:, ::2] + rows[:, 1::2]
    return rows[:, 0]


def as_element(index, dtype):
    return np.array([index], f"u{np.dtype(dtype).itemsize}").view(dtype)


def extreme(values, sign):
    """With the first index that has it. NaN wins."""
    index = np.argmax(sign * values)
    return np.append(values[index], as_element(index, values.dtype))


cases = Family()

for dtype in REALS:
    lanes = 256 // np.dtype(dtype).itemsize
    for n in 1, 61, 130, 1203:
        x = (random(np.int32, n, -90, 110) / 7).astype(dtype)
        total = np.cumsum(tree_sums(x, lanes), dtype=dtype)[-1:]
        cases.check(f"ReduceSum of {n} {name_of(dtype)} adds up repeats in sequence",
                    "ReduceSum(z, x, x, n); kept.SetValue(0, GetAccVal<T>());", T=dtype, x=x, n=n,
                    z=Out(total), kept=Out(total))
        if n == 130:
            x = np.append(x[:-1], dtype(np.nan))
        cases.check(f"ReduceMax and ReduceMin of {n} {name_of(dtype)} give the first index",
                    "ReduceMax(high, x, work, n, true); ReduceMin(low, x, work, n, true);", x=x,
                    n=n, work=Scratch(dtype, 128), high=Out(extreme(x, 1)),
                    low=Out(extreme(x, -1)))

    x = random(dtype, 9 * lanes)
    cases.check(f"ReduceSum of {name_of(dtype)} under a mask adds in pairs throughout",
                "ReduceSum(z, x, work, lanes, 9, 8);", x=x, lanes=lanes, work=Scratch(dtype, 16),
                z=Out(tree_sums(x, 16 * lanes)))

for repeats in 1, 7, 300:
    x = wholes(single, 24 * repeats)
    x[-19], x[-18] = 50, -50
    taken = np.where(np.arange(x.size) % 24 < 20, x, 0)
    cases.check(f"whole reductions take {repeats} repeats", """
ReduceSum(sum, x, work, 20, repeats, 3);
ReduceMax(high, x, work, 20, repeats, 3, true);
ReduceMin(low, x, work, 20, repeats, 3);""", x=x, repeats=repeats, work=Scratch(single, 1024),
                sum=Out(taken.sum(keepdims=True)), high=Out(extreme(taken, 1)),
                low=Out(single([-50])))


def result_of(values, on, sign, order):
    if sign == 0:
        return values[on].sum(keepdims=True)
    candidates = np.where(on, values, -sign * np.inf).astype(values.dtype)
    value, index = np.split(extreme(candidates, sign), 2)
    if order == ONLY_INDEX:
        return index.view(f"u{index.itemsize}").astype(np.uint32).view(values.dtype)
    return np.concatenate({VALUE_INDEX: [value, index], INDEX_VALUE: [index, value],
                           ONLY_VALUE: [value]}[order])


def partial(sweep, x, groups, sign, order):
    """For the strides (2, 3, 5). A group with no lane in the mask leaves its result unwritten."""
    z = blank(x.dtype, 512)
    values = x[sweep.places(x.dtype, 3, 5)].reshape(3, groups, -1)
    for (repeat, group), is_on in np.ndenumerate(sweep.on.reshape(values.shape).any(axis=2)):
        if is_on:
            result = result_of(values[repeat, group], sweep.on.reshape(values.shape)[repeat, group],
                               sign, order)
            z[(repeat * 2 * groups + group) * result.size:][:result.size] = result
    return z


# The call, its results in a repeat (0 for pairs), and 1 for the largest or -1 for the least.
PARTIAL = [
    ("WholeReduceSum<T, false>(z, x, 0, repeats, 2, 3, 5);", 1, 0),
    ("RepeatReduceSum<T, false>(z, x, repeats, 0, 0, 3, 2, 5);", 1, 0),
    ("WholeReduceMax<T, false>(z, x, 0, repeats, 2, 3, 5, ReduceOrder(order));", 1, 1),
    ("ReduceRepeat<ReduceType::MIN, T, T, false>(z, x, 0, repeats, 2, 3, 5, ReduceOrder(order));",
     1, -1),
    ("BlockReduceSum<T, false>(z, x, repeats, 0, 2, 3, 5);", 8, 0),
    ("ReduceDataBlock<ReduceType::MAX, T, T, false>(z, x, 0, repeats, 2, 3, 5);", 8, 1),
    ("BlockReduceMin<T, false>(z, x, repeats, 0, 2, 3, 5);", 8, -1),
    ("PairReduceSum<T, false>(z, x, repeats, 0, 2, 3, 5);", 0, 0),
    ("ReducePairElem<ReduceType::SUM, T, T, false>(z, x, 0, repeats, 2, 3, 5);", 0, 0),
]
for call, groups, sign in PARTIAL:
    for dtype in REALS:
        for kind in Sweep.KINDS:
            for order in range(4) if "order" in call else [ONLY_VALUE]:
                sweep, x = Sweep(kind, dtype), wholes(dtype, 1024)
                cases.check(f"{call.split('<')[0]} of {name_of(dtype)}, {kind}, in order {order}",
                            SET_MASK + call, T=dtype, x=x, order=order, **sweep.operands,
                            z=Out(partial(sweep, x, groups or sweep.lanes // 2, sign, order)))

x = wholes(single, 256)
x[[150, 220]] = 50
cases.check("a register keeps the first extreme of all repeats", """
float value, index;
WholeReduceMin(z, x, 64, 4, 1, 1, 8);
WholeReduceMax(z, x, 64, 4, 1, 1, 8);
GetReduceMaxMinCount(value, index);
kept.SetValue(0, value); kept.SetValue(1, index);""", x=x, z=Scratch(single, 8),
            kept=Out(extreme(x, 1)))
cases.check("without isSetMask, ReduceSum takes its lanes from the mask", """
SetVectorMask<float>(5); ReduceSum<float, false>(few, x, x, 1);
SetMaskCount(); SetVectorMask<float, MaskMode::COUNTER>(200);
ReduceSum<float, false>(many, x, x, 1);
bits.SetValue(0, GetAccVal());""", x=x, few=Out(x[:5].sum(keepdims=True)),
            many=Out(x[:200].sum(keepdims=True)),
            bits=Out(x[:200].sum(keepdims=True).view(np.int32)))
cases.check("in saturation mode a sum of halves stays finite",
            "SetSaturationFlag<SaturationMode::FLOAT>(true); ReduceSum(z, x, x, 4);",
            x=half([60000, 60000, -60000, 0]), z=Out(half([65504 - 60000])))
cases.fault("GetAccVal follows a sum", "GetAccVal<float>();", "uninitialized", "ReduceSum")
cases.fault("a block's results start on 32 B", "BlockReduceSum(z[1], x, 1, 64, 1, 1, 8);",
            "misaligned", x=x, z=Scratch(single, 16))
cases.refuse("A2 cannot reduce integers", "ReduceSum(x, x, x, 8);", "takes only half or float",
             x=random(np.int32, 8), slow=True)
cases.main()
