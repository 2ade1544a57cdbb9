"""Sort32 and MrgSort."""
import numpy as np

from family import Family
from lanes import REALS, name_of, wholes
from operands import Out, Scratch, random, single


def records(scores, indices):
    """As a tensor of the scores' type: 8 B each, with the index in the upper half."""
    bits = scores.view(f"u{scores.itemsize}").astype(np.uint64)
    return (bits | indices.astype(np.uint64) << np.uint64(32)).ravel().view(scores.dtype)


def descending(scores, indices):
    """Each row by itself. Equal scores keep their order."""
    order = np.argsort(-scores, kind="stable")
    return np.take_along_axis(scores, order, -1), np.take_along_axis(indices, order, -1)


MERGE = """
constexpr int width = 8 / sizeof(T);
uint16_t lengths[] = {a, b, c, d}, counts[4];
MrgSortSrcList<T> lists(x, x[32 * width], x[64 * width], x[96 * width]);
MrgSort(z, lists, {lengths, stops, valid, repeats}); // here
GetMrgSortResult(counts[0], counts[1], counts[2], counts[3]);
for (int i = 0; i < 4; i++) taken.SetValue(i, counts[i]);"""


def merging(runs, lengths, stops=False, repeats=1, valid=None):
    """The operands of MERGE, for runs of 32 records."""
    scores, indices = (np.concatenate([run[:n] for run, n in zip(part, lengths)]) for part in runs)
    order = np.argsort(-scores, kind="stable")
    if stops:
        order = order[:np.isin(order, np.cumsum(lengths) - 1).argmax() + 1]
    taken = np.bincount(np.repeat(range(len(lengths)), lengths)[order], minlength=4)
    return dict(zip("abcd", [*lengths, 9, 9]), T=scores.dtype, x=records(*runs), stops=stops,
                valid=valid or 2**len(lengths) - 1, repeats=repeats, taken=Out(np.int32(taken)),
                z=Out(records(scores[order], indices[order])))


cases = Family()

for dtype in REALS:
    scores, indices = wholes(dtype, (8, 32)), random(np.uint32, (8, 32))
    scores[0, :2] = -np.inf, np.inf
    runs = descending(scores, indices)
    cases.check(f"Sort32 of {name_of(dtype)} sorts each run", "Sort32(z, x, indices, 8);", x=scores,
                indices=indices, z=Out(records(*runs)))
    for lengths in [32, 5], [7, 32, 20], [32, 31, 30, 29]:
        for stops in False, True:
            cases.check(f"MrgSort of {name_of(dtype)} merges {lengths}, stopping early: {stops}",
                        MERGE, **merging(runs, lengths, stops))
    merged = Out(records(*descending(*(part.reshape(2, 128) for part in runs))))
    cases.check(f"MrgSort of {name_of(dtype)} repeats over even lists", MERGE,
                **{**merging(runs, [32] * 4, repeats=2), "z": merged})

cases.check("the other form of MrgSort gives its counts itself", """
uint16_t lengths[] = {a, b, c, d}; uint32_t counts[4];
MrgSort<T, true>(z, {x, x[64], x[128], x[192]}, lengths, counts, valid, 1);
for (int i = 0; i < 4; i++) taken.SetValue(i, counts[i]);""", **merging(runs, [9, 32, 20], True))
cases.fault("uneven lists are merged once", MERGE, "api_limit", "runs once", "warning",
            **merging(runs, [32, 5], repeats=2))
cases.fault("MrgSort takes two to four lists", MERGE, "api_limit", "validBit of 1",
            **merging(runs, [32, 5], valid=1))
cases.fault("the merged list needs room", MERGE, "out_of_bounds",
            **{**merging(runs, [32, 5]), "z": Scratch(single, 64)})
cases.fault("MrgSort keeps off its lists", """
uint16_t lengths[] = {8, 8, 0, 0};
MrgSort<float>(x, {x, x[64], x, x}, {lengths, false, 3, 1});""",
            "api_limit", "overlaps", x=records(*runs))
cases.fault("Sort32 keeps off later runs", "Sort32(x, x, indices, 2);", "api_limit", "overlaps",
            x=scores, indices=indices)
cases.check("sorting takes two elements a cycle", """
Sort32(z, x, indices, 8);
Duplicate(spare, 0.0F, 64, 128, 1, 0);""", x=scores, indices=indices, z=Scratch(single, 512),
            spare=Scratch(single, 64),
            evidence=lambda sites: 1 <= sites[0]["busy_us"] / sites[1]["busy_us"] < 1.2)
cases.main()
