"""The element-wise vector operations."""
import numpy as np

from family import Family
from operands import Global, Out, half, random

cases = Family()
x, y = random(half, 200), random(half, 200)
cases.check("Add rounds to nearest", "Add(z, x, y, n);", x=x, y=y, z=Out(x + y), n=200,
            evidence=lambda sites: [site["api"] for site in sites] == ["Add"])
cases.check("cores share a tensor", "z.SetValue(GetBlockIdx() * 32, T(x(0)));", blocks=2, T=half,
            x=Global(x), z=Global(Out(np.where(np.arange(64) % 32, y[:64], x[0]), before=y)))
cases.fault("an operand starts on a block", "Abs(x, x[17], 8);", "misaligned", x=x)
cases.refuse("A2 cannot add bytes", "Add(x, x, x, 32);", "takes only", x=random(np.int8, 32))
cases.main()
