"""Transpose and TransDataTo5HD."""
import numpy as np

from family import Family
from lanes import name_of
from operands import Out, Scratch, bfloat16, blank, half, random, single

cases = Family("""
// Row i of the source starts `pitch` elements after the one before. The results lie side by side.
template <class T>
void Blocks(LocalTensor<T> z, LocalTensor<T> x, int pitch, TransDataTo5HDParams params)
{
    uint64_t to[16], from[16];
    for (int i = 0; i < 16; i++) {
        to[i] = z[i * 32 / sizeof(T)].GetPhyAddr();
        from[i] = x[i * pitch].GetPhyAddr();
    }
    TransDataTo5HD<T>(to, from, params);
}
""")

for dtype in half, single:
    block = 32 // np.dtype(dtype).itemsize
    x = random(dtype, (16, 3 * block))
    cases.check(f"TransDataTo5HD transposes 16 rows of {name_of(dtype)}",
                "Blocks(z, x, pitch, {false, false, 3, 16, 1});", x=x, pitch=3 * block, z=Out(x.T))
    z = blank(dtype, 18 * block)
    z[2 * block:] = x[:, block:2 * block].T.ravel()
    cases.check(f"one repeat of {name_of(dtype)} starts a stride on",
                "Blocks(z, x, pitch, {false, false, 1, 2, 1});", x=x, pitch=3 * block, z=Out(z))

x = random(np.int8, (16, 32))
for to_high in False, True:
    for from_high in False, True:
        z = blank(np.int8, 512).reshape(16, 2, 16)
        z[:, int(to_high)] = x.reshape(16, 2, 16)[:, int(from_high)].T
        cases.check(f"bytes go from the high half ({from_high}) to the high half ({to_high})",
                    "Blocks(z, x, 32, {to_high, from_high, 1, 0, 0});", x=x, z=Out(z),
                    to_high=to_high, from_high=from_high)

x = random(half, (16, 16))
LISTS = """
LocalTensor<T> to[16], from[16];
for (int i = 0; i < 16; i++) { to[i] = z[i * 16]; from[i] = x[(15 - i) * 16]; }
TransDataTo5HD(to, from, {false, false, repeats, to_stride, 0}); // here"""
cases.check("the lists may be of tensors", LISTS, T=half, x=x, z=Out(x[::-1].T), repeats=1,
            to_stride=0)
cases.fault("each block stays in its buffer", LISTS, "out_of_bounds", T=half, x=x,
            z=Scratch(half, 256), repeats=1, to_stride=1)
cases.fault("the repeats of TransDataTo5HD fit 8 bits", LISTS, "api_limit", "become 2", T=half, x=x,
            z=Scratch(half, 256), repeats=258, to_stride=0)
cases.fault("A2 does not transpose bfloat16", LISTS, "api_limit", "not bfloat16", T=bfloat16,
            x=random(bfloat16, 256), z=Scratch(bfloat16, 256), repeats=1, to_stride=0)

IN_UB = """
for (int i = 0; i < 16; i++) {
    to.SetValue(i, z[i * 16].GetPhyAddr());
    from.SetValue(i, x[i * 16].GetPhyAddr());
}
for (int i = 0; i < calls; i++) TransDataTo5HD<half>(to, from, {}); // here"""
lists = {"to": Scratch(np.uint64, 16), "from": Scratch(np.uint64, 16)}
cases.check("the lists may be in UB", IN_UB, x=x, z=Out(x.T), calls=1, **lists)
cases.fault("lists in UB serve once", IN_UB, "out_of_bounds", x=x, z=Out(x.T), calls=2, **lists)

cases.check("Transpose works in place", "Transpose(x, x);", x=Out(x.T, before=x))
cases.check("Transpose takes its square as parameters too",
            "Transpose(z, x, work, {0, 0, 16, 16, TransposeType::TRANSPOSE_ND2ND_B16});", x=x,
            z=Out(x.T), work=Scratch(np.uint8, 32))
cases.fault("a square has 16-bit elements", "Transpose(x, x);", "api_limit", "16-bit",
            x=random(single, 256))

IMAGES = "Transpose(z, x, work, {2, channels, 4, width, TransposeType(type)});"
TO_NHWC, TO_NCHW = 11, 12
for dtype in np.int8, half, single:
    for channels in 1, 3:
        first = random(dtype, (2, channels, 32))
        last = first.transpose(0, 2, 1).copy()
        for kind, x, z in (TO_NHWC, first, last), (TO_NCHW, last, first):
            cases.check(f"{channels} channels of {name_of(dtype)} move in mode {kind}", IMAGES, x=x,
                        z=Out(z), work=Scratch(np.uint8, 7168), channels=channels, width=8,
                        type=kind)
for name, kind, room, width in [("images need their work tensor", "out_of_bounds", 2528, 8),
                                ("a channel is whole blocks", "misaligned", 2560, 7)]:
    cases.fault(name, IMAGES, kind, x=first, z=Scratch(single, 192), work=Scratch(np.uint8, room),
                channels=3, width=width, type=TO_NHWC)
cases.main()
