id: "1.8"
stage: tiling
title: {en: Matmul left at a sample's settings, zh: Matmul 沿用样例的 tiling 配置}
why:
  en: The introductory matmul samples fix two cores and a base block, and operators that grow from them keep both. In the vendor's tuning example, a larger base block is 3.0 times as fast, and 24 cube cores are 19.9 times as fast as one.
  zh: Matmul 入门样例把核数固定为 2 并写死了基本块，由样例改写的算子往往原样保留。官方调优样例中，增大基本块带来 3.0 倍加速，24 个 Cube 核相对单核带来 19.9 倍加速。
not_when:
  - {en: "The shape is fixed, and too small to gain from more cores or larger blocks.", zh: shape 固定且很小，增加核数或增大基本块都没有收益。}
  - {en: The setting is in a branch for another chip., zh: 该配置位于其他芯片的分支中。}
  - {en: The tiling is for one core and the kernel shares out the products itself., zh: tiling 只针对单核，核间分配由 kernel 自行完成。}
check: sample_settings
reads_host: true
fix: agent
priority: 90
thresholds:
  enough_cores_share: 0.8 # of the chip's cube cores
  good_block_side: 128 # an output with no more such blocks than cores has no use for more cores
  least_core_work: 33554432 # multiplications; fewer take a cube core under 5 us
  small_block_elements: 4096 # a base block up to 64 by 64 is small
messages:
  cores:
    en: "SetDim fixes the matmul's split at {cores}, whatever its shape; the chip has {available} cube cores."
    zh: "SetDim 把矩阵乘固定切成 {cores} 份，与 shape 无关；而芯片有 {available} 个 Cube 核。"
  block:
    en: "SetFixSplit fixes the base block at {m} by {n}, so the cube unit does little work for each byte that it loads."
    zh: "SetFixSplit 把基本块固定为 {m}×{n}，Cube 单元每搬入一个字节所做的计算很少。"
advice:
  en: Pass the platform's core count to SetDim, and derive blockDim from the tiling's usedCoreNum. Drop SetFixSplit or try 128 by 256, and try the MDL template on large matrices.
  zh: 把平台查询到的核数传给 SetDim，并由 tiling 的 usedCoreNum 推出 blockDim。去掉 SetFixSplit 或改为 128×256；大矩阵可再尝试 MDL 模板。
source:
  - asc-devkit, the example matmul_high_performance
examples:
  given:
    host: |
      int Tile(Context *context, Platform platform, int m, int n, int k) {
          MultiCoreMatmulTiling cube(platform);
          cube.SetDim(2);
          cube.SetShape(m, n, k);
          cube.SetFixSplit(128, 256, -1);
          cube.GetTiling(data);
          context->SetBlockDim(1);
      }
    kernel: |
      __global__ __aicore__ void op() { mm.SetTensorA(a); mm.IterateAll(c); }
  match:
    - {why: two cores for any shape, at: SetDim}
    - {why: a large fixed shape, edit: ["(m, n, k)", "(1024, 640, 256)"], at: SetDim}
    - {why: a small base block, edit: ["SetDim(2)", "SetDim(platform.GetCoreNumAiv())", "128, 256", "64, 64"], at: SetFixSplit}
  no_match:
    - {why: the platform's count, edit: ["SetDim(2)", "SetDim(platform.GetCoreNumAiv())"], verdict: clean}
    - {why: one block covers the output, edit: ["(m, n, k)", "(64, 64, 256)", "128, 256", "64, 64"], verdict: clean}
    - {why: a few us of work, edit: ["(m, n, k)", "(512, 512, 128)"], verdict: clean}
    - why: the branch of another chip
      edit: ["cube.SetDim(2);", "if (platform.GetSocVersion() == SocVersion::ASCEND310P) cube.SetDim(2);"]
    - {why: each core has products of its own, edit: ["SetDim(2)", "SetDim(1)", "SetBlockDim(1)", "SetBlockDim(platform.GetCoreNumAic())"]}
    - {why: the side of a shape, edit: ["cube.SetDim(2)", "shape->SetDim(2, m)"]}
    - {why: the tiling is made elsewhere, host: "", verdict: unknown}
    - {why: no cube work, kernel: "__global__ __aicore__ void op() { Add(z, x, y, n); }", verdict: not_applicable}
