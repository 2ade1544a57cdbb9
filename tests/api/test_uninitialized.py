"""Data that nothing initialised is a fault where it reaches a result, and only there."""
import numpy as np

from family import Family
from operands import Global, Out, random, single

cases = Family("""
static LocalTensor<float> Fresh() {
    TBuf<TPosition::VECCALC> buffer;
    GetTPipePtr()->InitBuffer(buffer, 512);
    return buffer.Get<float>();
}""")
x = random(single, 64, 1, 4)
low = np.arange(64) < 16


def twins(name, code, mend, words, **operands):
    """`code` has the fault, and loses it if `mend` stands in place of the word MEND."""
    code = "auto t = Fresh();\n" + code
    cases.fault(name, code.replace("MEND", ""), "uninitialized", words, **operands)
    cases.check(f"mended: {name}", code.replace("MEND", mend), **operands)


twins("a sum that was never cleared", """MEND
Add(t, t, x, 64); // here
Adds(z, t, 0.0f, 64);""", "Duplicate(t, 0.0f, 64);", "reads UB that nothing has written",
      x=x, z=Out(x))
twins("multiplying by zero clears nothing", """MEND
Muls(z, t, 0.0f, 64); // here""", "Duplicate(t, 1.0f, 64);", "through DataCopy at op_kernel/rig.h",
      z=Out(0 * x))
twins("a maximum over more than was filled", """Adds(t, x, 0.0f, 16); MEND
ReduceMax(t[64], t, t[96], 64); // here
z(0) = t.GetValue(64);""", "Duplicate(t[16], 0.0f, 48);", "on core 0", x=x,
      z=Out(x[:16].max()))
twins("a comparison that NaN would pass", """MEND
z(0) = t.GetValue(3) > 1.0f ? 1.0f : 0.0f; // here""", "t(3) = 0;", "reaches the result 'after'",
      z=Out(single(0)))
twins("strides hide nothing", """MEND
Abs(t[64], t, 8, 2, {1, 1, 2, 2}); // here
Adds(z, t[64], 0.0f, 8);""", "Duplicate(t, 1.0f, 64);", "Fill it first", z=Out(np.ones(8, single)))
twins("padding without a value", """DataCopyPadExtParams<float> pad{false, 0, 3, 0}; MEND
DataCopyPad(t, g, {1, 20, 0, 0, 0}, pad); // here
PipeBarrier<PIPE_ALL>(); Adds(z, t, 0.0f, 8);""", "pad.isPad = true;", "pads a row without a value",
      g=Global(x), z=Out(np.where(np.arange(8) < 5, x[:8], 0)))
twins("a sum that is read from its register", """MEND
ReduceSum(t[64], t, t[96], 64); // here
z(0) = GetAccVal<float>();""", "Duplicate(t, 1.0f, 64);", "reads UB that", z=Out(single(64)))
twins("a comparison that stays in its register", """MEND
Compare(t, x, CMPMODE::GT, 64, {}); // here
Select<float, SELMODE::VSEL_CMPMASK_SPR>(z, x, y, 1, {});""",
      "Duplicate(t, 9.0f, 64);", "reads UB that", x=x, y=-x, z=Out(x))
twins("a struct whose start alone was filled", """Duplicate(t, 1.0f, 16); MEND
struct Row { float at[32]; };
*(Row *)z.GetPhyAddr() = *(Row *)t.GetPhyAddr(); // here""", "Duplicate(t, 1.0f, 32);",
      "reads UB that", z=Out(np.ones(32, single)))
cases.fault("what lies behind a tensor", """auto t = Fresh();
DataCopy(t, g, 8); // here
PipeBarrier<PIPE_ALL>(); Adds(z, t, 0.0f, 8);""", "uninitialized", "past the end of its tensor",
            g=Global(x[:5]), z=Out(x[:8]))

cases.check("a tail may be computed on and left behind",
            "auto t = Fresh(); Adds(t, x, 0.0f, 16); Abs(t, t, 64); Adds(z, t, 0.0f, 16);",
            x=x, z=Out(x[:16]))
cases.check("a selection may drop it", """auto t = Fresh(); Adds(t, x, 0.0f, 16);
Select(z, bits, t, 0.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);""", x=x,
            bits=np.packbits(low, bitorder="little"), z=Out(np.where(low, x, 0)))
cases.main()
