"""Tensors, lists of them, and the functions of the scalar unit."""
import numpy as np

from family import Family
from operands import Global, Out, Scratch, half, int4, random, single, to_bfloat16

cases = Family("""
constexpr auto tile = MakeLayout(MakeShape(MakeShape(2, 3), 4), MakeStride(MakeStride(1, 8), 2));
static_assert(tile(MakeCoord(MakeCoord(1, 2), 3)) == 1 + 2 * 8 + 3 * 2);
static_assert(tile(MakeCoord(5, 3)) == tile(23) && is_layout_v<Std::remove_cv_t<decltype(tile)>>);
static_assert(Std::is_same_v<Std::tuple_element<1, Std::tuple<int, half>>::type, half>);
static_assert(Std::is_floating_point_v<half> && SupportType<half, float, half>());
#if DT_FLOAT16 != 1 || DT_BF16 != 27 || FORMAT_ND != 2
#error the numbers are the graph engine's
#endif
""")
x, y = random(single, 64), random(single, 64)

cases.check("operators on whole tensors are the vector calls",
            "a = x + y; b = x - y; c = x * y; d = x / y;", x=x, y=y,
            **{name: Out(z, size=64) for name, z in zip("abcd", [x + y, x - y, x * y, x / y])})
cases.check("comparing whole tensors gives a bit for each element", "a = x < y; b = x != x;",
            x=x, y=y, a=Out(np.packbits(x < y, bitorder="little")), b=Out(np.zeros(8, np.uint8)))
i, j = random(np.int32, 64), random(np.int32, 64)
cases.check("bit operators cover all of a 32-bit tensor", "a = i & j; b = i | j;", i=i, j=j,
            a=Out(i & j, size=64), b=Out(i | j, size=64))
cases.fault("an operator's fault is at its line", "x.SetSize(72);\nx = y + y; // here",
            "out_of_bounds", x=x, y=y)

pairs = random(np.uint8, 32)
nibbles = np.stack([(pairs << 4).view(np.int8) >> 4, pairs.view(np.int8) >> 4], 1).ravel()
cases.check("int4 elements are signed halves of bytes, the lower first", """
for (uint32_t i = 0; i < x.GetSize(); i++) {
    z.SetValue(i, x.GetValue(i));
    copy.SetValue(i, g[i / 2 * 2].GetValue(i % 2));
    out.SetValue(i, x[i / 2 * 2].GetValue(i % 2));
}""", x=pairs.view(int4), g=Global(pairs.view(int4)), z=Out(nibbles), copy=Out(pairs.view(int4)),
            out=Global(Out(pairs.view(int4))))

cases.check("a shape stays with copies and views of its tensor", """
x.SetShapeInfo(ShapeInfo(ASCENDC_SHAPE(2, 4, 16), DataFormat::NZ));
ShapeInfo info = x[8].GetShapeInfo();
z.SetValue(0, info.shapeDim); z.SetValue(1, info.originalShape[1]);
z.SetValue(2, GetShapeSize(info)); z.SetValue(3, info.dataFormat == DataFormat::NZ);
z.SetValue(4, z.GetShapeInfo().shapeDim);""", x=x, z=Out(np.int32([2, 16, 64, 1, 0])))

cases.check("a list gives each tensor's shape and data", """
uint64_t words[] = {56, 2, 4, 16, 1ULL << 32 | 2, 8, 8,
                    (uint64_t)x.GetPhyAddr(), (uint64_t)y.GetPhyAddr()}, sizes[2];
for (int i = 0; i < 9; i++)
    table.SetValue(i, words[i]);
ListTensorDesc list(table.GetPhyAddr());
TensorDesc<float> desc;
desc.SetShapeAddr(sizes);
list.GetDesc(desc, 1);
table.SetValue(7, 0); table.SetValue(8, 0);
z.SetValue(0, list.GetSize()); z.SetValue(1, desc.GetDim()); z.SetValue(2, desc.GetShape(1));
z.SetValue(3, desc.GetDataObj().GetValue(5));""", x=Global(x), y=Global(y),
            table=Global(Out(np.uint64([56, 2, 4, 16, 1 << 32 | 2, 8, 8, 0, 0]))),
            z=Out(single([2, 2, 8, y[5]])))

for word in [0, 1, 2**64 - 1, 2**63, 0x0100000000000020, 0xFFF0000000000F0F]:
    bits = f"{word:064b}"
    same = len(bits) - len(bits.lstrip(bits[0])) - 1
    cases.check(f"the bits of {word:#x} are counted and found", """
int64_t found[] = {GetBitCount<1>(word), ScalarGetCountOfValue<0>(word), GetSFFValue<1>(word),
                   ScalarGetSFFValue<0>(word), CountLeadingZero(word),
                   CountBitsCntSameAsSignBit(word)};
for (int i = 0; i < 6; i++)
    z.SetValue(i, found[i]);""", word=np.uint64(word),
                z=Out(np.int64([bits.count("1"), bits.count("0"), bits[::-1].find("1"),
                                bits[::-1].find("0"), 64 - word.bit_length(),
                                same if same < 63 else -1])))

reals = np.concatenate([single([0.5, 1.5, 2.5, -0.5, -2.5, 3e9, -3e9, 1, 65520, 1e-9]), x[:22]])
away = np.trunc(reals + np.copysign(0.5, reals.astype(float)))
for mode, whole in [("RINT", np.rint(reals)), ("FLOOR", np.floor(reals)), ("CEIL", np.ceil(reals)),
                    ("ROUND", away)]:
    cases.check(f"a scalar is cast to int32 by {mode}, and saturates", f"""
for (int i = 0; i < 32; i++)
    z.SetValue(i, ScalarCast<float, int32_t, RoundMode::CAST_{mode}>(x.GetValue(i)));""", x=reals,
                z=Out(np.clip(whole.astype(float), -2**31, 2**31 - 1).astype(np.int32)))
halves = np.arange(0x7C00, dtype=np.uint16).view(half).astype(float)
below = np.searchsorted(halves, np.abs(reals), "right") - 1
odd = (below | (halves[below] != np.abs(reals)) | np.signbit(reals) << 15).astype(np.uint16)
cases.check("a scalar is cast to an odd half, and to the nearest bfloat16", """
for (int i = 0; i < 32; i++) {
    z.SetValue(i, Cast<float, half, RoundMode::CAST_ODD>(x.GetValue(i)));
    b.SetValue(i, ToBfloat16(ToFloat(Cast(x.GetValue(i)))));
}""", x=reals, z=Out(odd.view(half)), b=Out(to_bfloat16(reals)))
cases.refuse("A2 cannot truncate a scalar", "ScalarCast<float, int32_t, RoundMode::CAST_TRUNC>(1);",
             "on A2 a scalar", slow=True)

cases.check("block_idx and block_num are the launch's, unless the kernel has its own", """
{ int block_num = 16; z.SetValue(block_idx * block_num, block_idx); }
z.SetValue(block_idx * 16 + 1, block_num);""", blocks=2,
            z=Global(Out(np.int32([0, 2] + [0] * 14 + [1, 2]), before=np.zeros(32, np.int32))))

POINTER = "#define UB(tensor) ((__ubuf__ float *)tensor.GetPhyAddr())\n"
cases.check("intrinsics and internal copies take pointers", POINTER + """
copy_gm_to_ubuf(UB(a), x.GetPhyAddr(), 0, 2, 1, 3, 0); pipe_barrier(PIPE_ALL);
DataCopyPadGm2UBImpl(UB(a[16]), x.GetPhyAddr(3), DataCopyExtParams(1, 32, 0, 0, 0),
                     DataCopyPadExtParams<float>()); pipe_barrier(PIPE_ALL);
DuplicateImpl(UB(a[24]), 2.0f, 8);
copy_ubuf_to_ubuf(UB(a[32]), UB(a), 0, 1, 1, 0, 0); pipe_barrier(PIPE_ALL);
DataCopyUB2GMImpl(z.GetPhyAddr(), UB(a), {1, 5, 0, 0});""", x=Global(x), a=Scratch(single, 40),
            z=Global(Out(np.concatenate([x[:8], x[32:40], x[3:11], np.full(8, 2, single), x[:8]]))))
whole = np.arange(64, dtype=single)
cases.check("vector intrinsics work under the core's mask", POINTER + """
set_vector_mask(0, 0xf);
vector_dup(UB(z), 5, 1, 1, 1, 8, 0);
vcadd(UB(sum), UB(x), 1, 1, 1, 8, false);""", x=whole, z=Out(np.full(4, 5, single), size=64),
            sum=Out(single([6])))
tile = np.arange(256, dtype=np.int16).reshape(16, 16)
cases.check("the internal transposition takes lists of pointers", """
int16_t *to[16], *from[16];
for (int i = 0; i < 16; i++)
    to[i] = (int16_t *)z.GetPhyAddr(16 * i), from[i] = (int16_t *)x.GetPhyAddr(16 * i);
TransDataTo5HDImpl(to, from, TransDataTo5HDParams(false, false, 1, 0, 0));""",
            x=tile, z=Out(tile.T))

CLAIM = 'assert(n < 8, "%s is %+04ld, %.1f or %#x%%", "n", int64_t(n), half(n), n);'
cases.check("an assertion that holds does nothing", CLAIM, n=7)
cases.fault("a failed assertion stops the kernel with its formatted words", CLAIM, "crash",
            "`n < 8` does not hold: n is +012, 12.0 or 0xc%", n=12)
cases.fault("Trap stops the kernel", "Trap();", "crash", "Trap on core 0")
cases.fault("a dump stays within its tensor", "DumpTensor(x, 0, 9);", "out_of_bounds",
            x=x[:8])
cases.main()
