id: "1.4"
stage: tiling
title: {en: The kernel is not split between cores, zh: kernel 没有做多核切分}
check: no_split
why:
  en: A kernel that never reads its core index does all the work on one core. A higher blockDim alone would only repeat that work.
  zh: kernel 不读取核号时，全部工作都由一个核完成；只调大 blockDim，只会让各核重复同样的工作。
not_when:
  - {en: The split is in a library that the kernel includes., zh: 切分在 kernel 引用的库中完成。}
  - {en: "State crosses the turns of the outer loop: a scan, a recurrence, a sum over the whole tensor, or a scatter.", zh: 外层循环的各次迭代之间有依赖：前缀扫描、递推、对整个张量求和或 scatter。}
  - {en: The case takes a few microseconds., zh: 用例只需几微秒。}
fix: mechanical
priority: 90
relies_on_absence: true
messages:
  alone:
    en: "The work is not split by core index. In case {case} one core of {available} works through this whole loop, for {core_us} us, though each turn has outputs of its own."
    zh: "没有按核号切分任务。用例 {case} 中 {available} 个核里只有一个核跑完整个循环，耗时 {core_us} us，而各次迭代的输出互不相干。"
  one_core:
    en: "blockDim is {used} and the work is not split by core index, so one core of {available} runs this whole loop, though each turn has outputs of its own."
    zh: "blockDim 为 {used}，且没有按核号切分任务，{available} 个核里只有一个核跑完整个循环，而各次迭代的输出互不相干。"
  repeated:
    en: "blockDim is {used}, of {available} cores, but this loop is not split by core index, so the further cores save no time."
    zh: "blockDim 为 {used}（芯片有 {available} 个核），但该循环没有按核号切分，多出的核不能缩短耗时。"
advice:
  en: Give each core a range of this loop by GetBlockIdx(), and launch as many cores as the platform has. If the loop has few turns, share it together with the next one inside. Keep the cores' scalar stores in separate 64 B lines.
  zh: 用 GetBlockIdx() 给每个核分配该循环的一段，并按平台的核数启动。循环次数较少时，与内一层循环合并后再切分。各核的标量写入不要落在同一个 64 B cache line 内。
source:
  - asc-devkit, add_high_performance (22.5x from 1 to 48 cores)
examples:
  given:
    host: |
      void op(at::Tensor x) {
          int64_t rows = x.size(0);
          uint32_t blockDim = 1;
          EXEC_KERNEL_CMD(op, blockDim, x, rows);
      }
    kernel: |
      __global__ __aicore__ void op(GM_ADDR x, int64_t rows) {
          GlobalTensor<float> xGm, yGm;
          LocalTensor<float> in, out;
          float total = 0;
          for (int64_t row = 0; row < rows; row++) {
              DataCopy(in, xGm[row * 4096], 4096);
              Exp(out, in, 4096);
              DataCopy(yGm[row * 4096], out, 4096);
          }
      }
    run:
      {time_us: 801, launch_us: 1, core_us: 800, block_dim: 1, cores_busy: 1,
       sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 960, bytes: 15728640}]}
    what_if: {cores: 20}
  match:
    - {why: independent rows on one core, at: "for ("}
    - {why: the same in a run, run: {}, speedup: [19, 21], at: "for ("}
    - {why: every core does all rows, edit: ["blockDim = 1", "blockDim = 8"]}
    - {why: all cores but the first leave, edit: ["float total", "if (GetBlockIdx() != 0) return; float total"]}
    - {why: scalar stores, edit: ["DataCopy(yGm[row * 4096], out, 4096)", "yGm.SetValue(row, out.GetValue(0))"]}
    - {why: a result that is reused within a turn, edit: ["Exp(out, in, 4096);", "Exp(out, in, 4096); Add(out, out, in, 4096);"]}
    - {why: a later launch on one core, edit: ["blockDim = 1", "blockDim = 8", "x, rows);", "x, rows); EXEC_KERNEL_CMD(op, 1, x, rows);"], says: blockDim is 8}
    - why: another kernel has more cores
      edit: ["x, rows);", "x, rows); EXEC_KERNEL_CMD(mark, 8, x);", "__global__", "__global__ __aicore__ void mark(GM_ADDR x) {}\n__global__"]
      says: blockDim is 1 and
    - why: the loop that does the work and not one that prepares it
      edit: ["float total = 0;", "GlobalTensor<float> tableGm; for (int t = 0; t < 4; t++) tableGm.SetValue(t, 1);"]
      at: row < rows
    - why: "minor without a run: most of the work is in a loop that stores nothing"
      edit: ["float total = 0;", "for (int a = 0; a < rows; a++) for (int b = 0; b < rows; b++) in.SetValue(b, xGm.GetValue(a + b));"]
    - why: "minor without a run: one constant for each row"
      edit: ["DataCopy(in, xGm[row * 4096], 4096);", "", "DataCopy(yGm[row * 4096], out, 4096)", "yGm.SetValue(row, 0)"]
  no_match:
    - {why: the rows are split, edit: ["row = 0", "row = GetBlockIdx()"], verdict: clean}
    - {why: a computed count suggests a split elsewhere, edit: ["blockDim = 1", "blockDim = Cores(rows)"], verdict: unknown}
    - {why: a library gives the range, edit: ["blockDim = 1", "blockDim = 8", "row < rows", "row < ShareOf(rows).count"], verdict: unknown}
    - {why: a scan in UB, edit: ["Exp(out, in, 4096)", "Add(out, out, in, 4096)"], verdict: unknown}
    - {why: a running scalar, edit: ["Exp(out, in, 4096)", "total += in.GetValue(0); Adds(out, in, total, 4096)"], verdict: unknown}
    - {why: a recurrence through GM, edit: ["xGm[row * 4096]", "yGm[(row - 1) * 4096]"], verdict: unknown}
    - {why: a scatter, edit: ["yGm[row * 4096]", "yGm[xGm.GetValue(row)]"], verdict: unknown}
    - {why: the same in a run, edit: ["yGm[row * 4096]", "yGm[xGm.GetValue(row)]"], run: {}, verdict: unknown}
    - {why: the source fixes a small input, edit: ["x.size(0)", "2"], verdict: clean}
    - {why: a case of a few microseconds, run: {time_us: 3, core_us: 2}, verdict: clean}
