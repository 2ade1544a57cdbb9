"""The library's reductions, sorting, quantisation, and moves of rows."""
import numpy as np

from library import family, near, padded, padding_masked, pitch_of
from operands import (Out, Scratch, bfloat16, generator, half, random, single, to_bfloat16,
                      widened)

cases = family("""
constexpr CumSumConfig ALONG = {true, false, true}, DOWN = {false, false, true};
using AR = Pattern::Reduce::AR;
using RA = Pattern::Reduce::RA;
""")
u32 = np.uint32


def name_of(dtype):
    return np.dtype(dtype).name


def check_pattern(name, function, dtype, low, high):
    code = "ge::DataType(%d)" % {single: 0, half: 1, np.uint8: 4}[dtype]
    for rows, width in (1, 3), (13, 8), (4, 50), (5, 128), (3, 300):
        data = random(dtype, (rows, width), low, high)
        if name in ("Any", "All"):  # so that both answers occur
            data = ((generator.random((rows, width)) < 1 / width) ^ (name == "All")).astype(dtype)
        wide = data.astype(float)
        expected = [function(wide, axis) for axis in (1, 0)]
        along, down = (Out(e.astype(dtype)) if dtype == np.uint8 else near(e, dtype, 8)
                       for e in expected)
        cases.check(f"Reduce{name} of {name_of(dtype)} [{rows}, {width}] along either axis", f"""
uint32_t shape[] = {{m, n}};
GetReduce{name}MaxMinTmpSize(ge::Shape({{m, n}}), {code}, ReducePattern::AR,
    true, false, most, least);
Reduce{name}<T, AR>(along, x, Room(pipe, least), shape, true);
GetReduce{name}MaxMinTmpSize(ge::Shape({{m, n}}), {code}, ReducePattern::RA,
    true, false, most, least);
Reduce{name}<T, RA>(down, x, Room(pipe, least), shape, true);""",
                    T=dtype, m=u32(rows), n=u32(width),
                    x=padded(data, pitch_of(width, dtype), 7), along=along, down=down)


for name, function in ("Sum", np.sum), ("Mean", np.mean), ("Max", np.max), ("Min", np.min):
    check_pattern(name, function, single, -1, 1)
check_pattern("Max", np.max, half, -4, 4)
check_pattern("Prod", np.prod, single, 0.9, 1.1)
check_pattern("Any", np.any, np.uint8, 0, 1)
check_pattern("All", np.all, single, 0, 1)


def by_tree(values):
    while values.shape[1] > 1:
        values = padded(values, values.shape[1] + values.shape[1] % 2)
        values = values[:, 0::2] + values[:, 1::2]
    return values


for dtype in half, single:
    for rows, width in (1, 5), (3, 333):
        data = random(dtype, (rows, width))
        shape = dict(T=dtype, m=u32(rows), k=u32(pitch_of(width, dtype)), n=u32(width))
        cases.check(f"Sum of {name_of(dtype)} [{rows}, {width}] adds a tree; Mean may widen", """
GetSumMaxMinTmpSize(n, sizeof(T), false, most, least); Sum(sums, x, Room(pipe, least), {m, k, n});
GetMeanMaxMinTmpSize(n, sizeof(T), 4, false, most, least);
Mean<T, float>(means, x, Room(pipe, least), {m, k, n});""", x=padded(data, int(shape["k"]), 7),
                    sums=Out(by_tree(data)), means=near(data.astype(float).mean(1), dtype), **shape)
    x = random(dtype, (19, 32))
    for config, axis in ("ALONG", 1), ("DOWN", 0):
        sums = np.cumsum(x.astype(single), axis).astype(dtype)
        cases.check(f"CumSum of {name_of(dtype)} on axis {axis}", f"""
GetCumSumMaxMinTmpSize(ge::Shape({{19, 32}}), sizeof(T), {axis}, false, most, least);
CumSum<T, {config}>(y, last, x, Room(pipe, least), {{19, 32}});""", T=dtype, x=x, y=Out(sums),
                    last=Out(sums[-1]))

x = random(single, (4, 80))
cases.check("a reduction that may reuse its source does not leave it intact", """
uint32_t shape[] = {4, 80}; float before = x.GetValue(0);
ReduceSum<float, RA, true>(y, x, shape, true); same.SetValue(0, x.GetValue(0) == before);""",
            x=Scratch(single, x.size, x), y=near(x.sum(0), single), same=Out(np.int32([0])))
for high in 50, 30000:
    a, b = random(np.int16, 200, 0, high), random(np.int16, 200, 0, high)
    cases.check(f"ReduceXorSum of numbers up to {high} saturates", "ReduceXorSum(y, a, b, 200);",
                a=a, b=b, y=Out(np.int16([min((a ^ b).sum(), 32767)])))

for dtype in half, single, np.int8:
    for source, result in (((1, 1), (3, 7)), ((21, 1), (21, 32)), ((21, 1), (21, 5)),
                           ((1, 32), (11, 32)), ((2, 3), (2, 3))):
        x = random(dtype, source)
        cases.check(f"Broadcast of {name_of(dtype)} {source} to {result}", """
uint32_t from[] = {a, b}, to[] = {c, d};
GetBroadCastMaxMinTmpSize(platform, ge::Shape({a, b}), ge::Shape({c, d}),
    sizeof(T), false, most, least);
auto room = Room(pipe, least);
if (b == 1) Broadcast<T, 2, 1>(y, x, to, from, room);
else BroadCast<T, 2, 0>(y, x, to, from, room);""",
                    T=dtype, x=x, y=Out(np.broadcast_to(x, result)),
                    **dict(zip("abcd", map(u32, source + result))))

for dtype in half, single:
    for repeats, is_full in (1, True), (7, True), (3, False):
        x = np.round(random(dtype, repeats * 32) * 3) + dtype(0)
        indices = random(u32, x.size)
        runs = x.reshape(1 if is_full else repeats, -1)
        order = (np.argsort(-runs, 1, "stable") +
                 runs.shape[1] * np.arange(len(runs))[:, None]).ravel()
        cases.check(f"Sort of {x.size} {name_of(dtype)}, full: {is_full}, is stable", """
LocalTensor<T> scores;
auto room = Room(pipe, GetSortTmpSize(platform, n * 32, sizeof(T))).ReinterpretCast<T>();
auto sorted = Room(pipe, GetSortLen<T>(n * 32) * sizeof(T)).ReinterpretCast<T>();
Concat(scores, x, room, n * 2);
if (full) Sort<T, true>(sorted, scores, indices, room, n);
else Sort<T, false>(sorted, scores, indices, room, n);
Extract(y, order, sorted, n);""", T=dtype, n=repeats, full=is_full, x=x, indices=indices,
                    y=Out(x[order]), order=Out(indices[order]))

    for mode, width, is_largest in [("NORMAL", 90, True), ("NORMAL", 90, False),
                                    ("NSMALL", 32, True)]:
        data, k, finished = random(dtype, (3, width)), 5, np.array([False, mode == "NORMAL", False])
        best = np.argsort(-data if is_largest else data, 1, "stable")[:, :k].astype(np.int32)
        values = np.take_along_axis(data, best, 1)
        best[finished] = width
        if mode == "NORMAL":
            values, best = (padding_masked(padded(a, pitch_of(k, a.dtype)), k)
                            for a in (values, best))
        inner = -(-width // 32) * 32
        cases.check(f"TopK of {name_of(dtype)}, {mode}, largest: {is_largest}", f"""
constexpr TopKMode mode = TopKMode::TOPK_{mode}; TopkTiling t;
GetTopKMaxMinTmpSize(platform, inner, 3, false, false, mode, largest, sizeof(T), most, least);
TopKTilingFunc(platform, inner, 3, 5, sizeof(T), false, mode, largest, t);
TopK<T, false, mode == TopKMode::TOPK_NORMAL, false, mode>(y, best, x, {{}}, finished,
    Room(pipe, least),
    5, t, {{3, inner, n}}, largest);""", T=dtype, inner=inner, n=width, largest=is_largest,
                    x=padded(data, inner, -np.inf if is_largest else np.inf), finished=finished,
                    y=Out(values), best=Out(best))


def quantised(x, scale, offset):
    return np.clip(np.rint(x.astype(half) * half(scale) + half(offset)), -128, 127).astype(np.int8)


for dtype in half, single:
    x, scale, offset = random(dtype, (9, 64)), random(dtype, 64, 1, 40), random(dtype, 64)
    cases.check(f"AscendQuant of {name_of(dtype)} computes in half", """
AscendQuant(whole, x, Room(pipe, 512), 37.3f, 0.7f, 576); AscendQuant(each, x, scale, offset);
AscendQuant(shared, x, scale, T(2), 64, 576);""", T=dtype, x=x, scale=scale, offset=offset,
                whole=Out(quantised(x, 37.3, 0.7)), each=Out(quantised(x, scale, offset)),
                shared=Out(quantised(x, scale, 2)))

x, scale = random(np.int32, (4, 24), -9999, 9999), random(single, 24, -1, 1)
product = x.astype(single) * scale
cases.check("AscendDequant scales columns, and pads narrower rows", """
GetAscendDequantMaxMinTmpSize(ge::Shape({4, 24}), 4, most, least);
AscendDequant(floats, x, scale, Room(pipe, least), {4, 24, 24}); AscendDequant(again, x, scale);
AscendDequant(halves, x, words, {4, 24, 20}); AscendDequant(shorts, x, 0.5f, {1, 96, 96});""", x=x,
            scale=scale, words=scale.view(u32).astype(np.uint64) | np.uint64(1 << 46),
            floats=Out(product), again=Out(product), shorts=Out(to_bfloat16(x * 0.5)),
            halves=Out(padding_masked(padded(product.astype(half), 32), 20)))

x = random(np.int8, (4, 64))
for is_transposed, shape, repeats in (False, (2, 64), (2, 1)), (True, (4, 2), (1, 32)):
    scale, offset = random(half, shape), random(half, shape)
    cases.check(f"AscendAntiQuant by groups, transposed: {is_transposed}",
                "AscendAntiQuant<int8_t, half, %d>(y, x, offset, scale, %d, {%d, %d, %d, %d});"
                % (is_transposed, x.shape[is_transposed], *shape, *shape), x=x, scale=scale,
                offset=offset, y=Out((x + np.kron(offset, np.ones(repeats, half))) *
                                     np.kron(scale, np.ones(repeats, half))))
scale = random(bfloat16, 64)
cases.check("AscendAntiQuant to bfloat16 computes in float", """
AscendAntiQuant<int8_t, bfloat16_t, false>(y, x, scale, 4);
AscendAntiQuant<int8_t, bfloat16_t, false>(z, x, bfloat16_t(3.0f), bfloat16_t(0.75f), 4);""", x=x,
            scale=scale, y=Out(to_bfloat16(x * widened(scale))),
            z=Out(to_bfloat16((x + single(3)) * 0.75)))

x = random(single, (8, 13))
cases.check("Pad widens rows to a block, and UnPad takes that back", """
ge::Shape s({8, 13}), wide({8, 16}); PadTiling t; UnPadTiling back;
GetPadMaxMinTmpSize(s, 4, most, least); PadTilingFunc(s, s, least, 4, t);
UnPadTilingFunc(wide, 0, 4, back);
Pad(y, x, {1, 2, 7}, Room(pipe, least), t); UnPad(z, y, {0, 2}, back);
PadTilingFunc(wide, s, least, 4, t); Pad(covered, y, {0, 3, 9}, t);""", x=x,
            y=Out(rows := np.pad(x, ((0, 0), (1, 2)), constant_values=7)), z=Out(rows[:, :14]),
            covered=Out(padded(rows[:, :13], 16, 9)))

for dtype in half, single:
    x, mask = random(dtype, (3, 16)), random(np.uint8, (3, 32), 0, 1)
    used, bits = mask[:, :16], np.packbits(mask[:, :16], bitorder="little")
    cases.check(f"Select by bytes and DropOut of {name_of(dtype)}", """
Select<T, uint8_t, false>(a, x, T(7), mask, Room(pipe, 1024), {3, 16, 32});
SelectWithBytesMask<T, uint8_t, false>(b, T(7), x, mask, Room(pipe, 1024), {3, 16, 32});
DropOut(c, x, bytes, 0.25f, {3, 16, 16}); DropOut(d, x, bits, 0.25f, {3, 16, 2});""", T=dtype, x=x,
                mask=mask, bytes=used, bits=bits, a=Out(np.where(used, dtype(7), x)),
                b=Out(np.where(used, x, dtype(7))), c=Out(x * used * dtype(4)),
                d=Out(np.where(used, x * dtype(4), dtype(0))))


def fractals(matrices):
    *front, rows, width = matrices.shape
    return np.swapaxes(matrices.reshape(*front, rows, width // 16, 16), -2, -3)


heads = random(half, (2, 16, 16, 32))  # B, N, S, H / N
steps = heads.transpose(0, 2, 1, 3)
merged = steps.reshape(2, 16, -1)
for number, (source, result) in enumerate([
        (fractals(heads), steps), (fractals(heads), fractals(steps)),
        (fractals(merged), fractals(heads)), (fractals(merged), heads), (fractals(heads), merged),
        (fractals(heads), fractals(merged)), (heads[0, 0], heads[0, 0].T)], 1):
    cases.check(f"Transpose of type {number}", """
ge::Shape s = type == 7 ? ge::Shape({16, 32}) : ge::Shape({2, 16, 16, 32});
ConfusionTransposeTiling t;
GetTransposeMaxMinTmpSize(s, 2, type, most, least); GetTransposeTilingInfo(s, least, 2, type, t);
Transpose(y, x, Room(pipe, least), TransposeType(type), t);""",
                type=number, x=source, y=Out(result))

volume = random(half, (3, 20, 2, 15))  # N, C, D, H W
split = np.pad(volume, ((0, 13), (0, 12), (0, 0), (0, 0))).reshape(16, 2, 16, 2, 15)
for name, other in (("NDC1HWC0", split[:3].transpose(0, 3, 1, 4, 2)),
                    ("FRACTAL_Z_3D", split.transpose(3, 1, 4, 0, 2))):
    cases.check(f"TransData to {name} and back", f"""
static constexpr TransDataConfig there = {{DataFormat::NCDHW, DataFormat::{name}}};
static constexpr TransDataConfig back = {{DataFormat::{name}, DataFormat::NCDHW}};
auto plain = MakeLayout(MakeShape(3, 20, 2, 3, 5), MakeStride());
auto other = MakeLayout(MakeShape{other.shape}, MakeStride());
GetTransDataMaxMinTmpSize(platform, ge::Shape({{3, 20, 2, 3, 5}}), {{}}, ge::DT_FLOAT16,
    there, most, least);
TransData<there>(y, x, Room(pipe, least),
    TransDataParams<decltype(plain), decltype(other)>{{plain, other}});
TransData<back>(z, y, TransDataParams<decltype(other), decltype(plain)>{{other, plain}});""",
                x=padded(volume, 16), y=Out(other), z=Out(padding_masked(padded(volume, 16), 15)))

cases.check("a tiling takes as many rows as fit, in eights", """
SoftMaxTiling t; SoftMaxTilingFunc(ge::Shape({20, 40}), 4, 4096, t);
fields.SetValue(0, t.splitM); fields.SetValue(1, t.rangeM); fields.SetValue(2, t.tailM);""",
            fields=Out(np.int32([8, 2, 4])))  # 9 rows of 8 + 40 + 64 floats fit

out = dict(x=random(single, 256), y=Scratch(single, 256))
cases.fault("Broadcast needs a source of one row or column",
            "uint32_t from[] = {2, 8}, to[] = {4, 8}; Broadcast<float, 2, 0>(y, x, to, from);",
            "api_limit", "cannot make [4, 8] of [2, 8]", **out)
cases.fault("Broadcast down needs rows of whole blocks",
            "uint32_t from[] = {1, 5}, to[] = {4, 5}; Broadcast<float, 2, 0>(y, x, to, from);",
            "misaligned", **out)
cases.fault("a column cannot be spread in place",
            "uint32_t from[] = {4, 1}, to[] = {4, 8}; Broadcast<float, 2, 1>(y, y, to, from);",
            "api_limit", "overlaps its source", **out)
cases.fault("a reduction stays within its source", "Sum(y, x, {5, 64, 64});",
            "out_of_bounds", **out)
cases.fault("TopK cannot find more than there are",
            "TopK(y, y.ReinterpretCast<int32_t>()[128], x, {}, {}, 40, {}, {1, 32, 32});",
            "api_limit", "40 of 32", **out)
cases.fault("Pad stops at the next block", "Pad(y, x, {4, 4, 0}, {8, 13, 13});", "api_limit",
            "next block", **out)
cases.refuse("ReduceSum by a pattern takes no halves",
             "uint32_t s[] = {1, 8}; ReduceSum<half, AR>(x, x, s, true);", "ReduceSum takes only",
             slow=True, x=random(half, 16))
cases.main()
