"""A library function on rows takes about as long as its instructions do when a kernel calls them
itself. Else a change could look faster only for going from the one to the other."""
import numpy as np

from library import family
from operands import Scratch, random, single

cases = family()
THEN = "PipeBarrier<PIPE_ALL>();\n"

SIMPLE_SOFTMAX = """
SimpleSoftMax<float>(y, sum, max, x, SoftMaxTiling(), {m, n, m, n});
""" + THEN
BY_BLOCKS = """BinaryRepeatParams down(n / 8, n / 8, 1, n, n, 8);
for (uint32_t j = 0; j < n; j += 8) Sub(y[j], x[j], max, 64, m / 8, down);
Exp(y, y, m * n);
for (uint32_t j = 0; j < n; j += 8) Div(y[j], y[j], sum, 64, m / 8, down);
"""
BY_ROWS = """BinaryRepeatParams along(1, 1, 0, 8, 8, 0);
for (uint32_t i = 0; i < m; i++) Sub(y[i * n], x[i * n], max[i * 8], 64, n / 64, along);
Exp(y, y, m * n);
for (uint32_t i = 0; i < m; i++) Div(y[i * n], y[i * n], sum[i * 8], 64, n / 64, along);
"""
SUM_DOWN = """
uint32_t shape[] = {m, n}; ReduceSum<float, Pattern::Reduce::RA>(y, x, shape, true);
""" + THEN + """Add(y, x, x[m / 2 * n], m / 2 * n);
for (uint32_t rows = m / 4; rows > 0; rows /= 2) Add(y, y, y[rows * n], rows * n);
Adds(y, y, 0.0f, n);
"""
EXTRACT = """uint64_t kept; auto indices = y[m * n / 2].ReinterpretCast<uint32_t>();
Extract(y, indices, x, m * n / 64);
""" + THEN + """GatherMask(y, x, 1, false, 0, {1, m * n / 64, 8, 0}, kept);
GatherMask(y[m * n / 2], x, 2, false, 0, {1, m * n / 64, 8, 0}, kept);
"""
TRANSPOSE = """auto to = y.ReinterpretCast<half>(), from = x.ReinterpretCast<half>();
ConfusionTransposeTiling t; GetTransposeTilingInfo(ge::Shape({m, n}), 0, 2, 7, t);
Transpose(to, from, TransposeType::TRANSPOSE_ND2ND_ONLY, t);
""" + THEN + """for (uint32_t top = 0; top < m; top += 16) {
    LocalTensor<half> columns[16], rows[16];
    for (int i = 0; i < 16; i++) columns[i] = to[i * m + top], rows[i] = from[(top + i) * n];
    TransDataTo5HD(columns, rows, {false, false, n / 16, m, 1});
}"""


def takes_as_long(sites):
    library, *basic = [site["busy_us"] for site in sorted(sites, key=lambda site: site["line"])
                       if site["kind"] == "vector"]
    return 0.85 < library / sum(basic) < 1.25


def compare(name, code, rows, width):
    column = np.ones((rows, 8), single)
    cases.check(f"{name} of [{rows}, {width}] takes as long as its instructions", code,
                evidence=takes_as_long, m=np.uint32(rows), n=np.uint32(width), sum=column,
                max=column, x=random(single, (rows, width)), y=Scratch(single, rows * width))


compare("SimpleSoftMax", SIMPLE_SOFTMAX + BY_BLOCKS, 128, 128)
compare("SimpleSoftMax", SIMPLE_SOFTMAX + BY_BLOCKS, 128, 72)
compare("SimpleSoftMax", SIMPLE_SOFTMAX + BY_ROWS, 64, 256)
compare("ReduceSum downwards", SUM_DOWN, 16, 1024)
compare("Extract", EXTRACT, 64, 128)
compare("Transpose", TRANSPOSE, 64, 256)

cases.main()
