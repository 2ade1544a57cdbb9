id: "2.6"
stage: datacopy
title: {en: One short row at a time, zh: 每次迭代只处理一个短行}
check: short_rows
fix: agent
priority: 60
why:
  en: A loop that takes one row a turn pays the latency of its copies, its waits and its vector calls for every row, and leaves most of UB empty when rows are short.
  zh: 每次迭代只处理一行时，搬运延迟、同步和矢量指令的固定开销都按行计；行较短时，UB 大部分是空闲的。
not_when:
  - {en: A row is longer than 8 KiB., zh: 单行超过 8 KiB。}
  - {en: An index picks each row., zh: 每一行由索引选取。}
  - {en: A core has only a few rows., zh: 单核只分到很少几行。}
  - {en: UB has no room for a second row., zh: UB 放不下第二行。}
thresholds:
  short_bytes: 8193 # rows of this size or more are long enough
  good_bytes: 32768 # the gain is that of batches of this size, or as large as UB allows
  min_calls_per_core: 4 # with fewer rows, the core's whole share is small
messages:
  run:
    en: "Each turn of the loop takes one row of {size}: {api} runs {calls} times in case {case}, while UB has room for several rows."
    zh: "循环每次只处理一行（{size}）：{api} 在用例 {case} 中共执行 {calls} 次，而 UB 可以同时容纳多行。"
  row:
    en: "{api} loads one row on each turn of a loop, which is slow for inputs whose rows are 8 KiB or less."
    zh: "{api} 在循环中每次只载入一行；输入的行长不超过 8 KiB 时效率很低。"
advice:
  en: Load as many rows as fit UB with one copy, work on them together (the repeat count of a vector call can run over rows), and store them with one copy.
  zh: 用一次搬运载入 UB 能容纳的多行，成批计算（矢量指令的 repeat 可以按行迭代），再用一次搬运写回。
source:
  - asc-devkit, data_copy (565 us at 128 B, 234 us at 8 KiB)
  - cann-samples, rms_norm_quant_story (1.11x from several rows a turn, on an Ascend 950)
examples:
  given:
    host: |
      void Launch(at::Tensor x) {
          int64_t columns = x.size(-1);
          int64_t rows = x.numel() / columns;
          EXEC_KERNEL_CMD(scale_rows, blockDim, x, rows, columns);
      }
    kernel: |
      __global__ __aicore__ void scale_rows(GM_ADDR x, int64_t rows, int64_t columns) {
          GlobalTensor<float> xGm;
          LocalTensor<float> local;
          for (int64_t row = 0; row < rows; row++) {
              DataCopyExtParams oneRow{1, uint32_t(columns * sizeof(float)), 0, 0, 0};
              DataCopyPad(local, xGm[row * columns], oneRow, pad);
              Relu(local, local, columns);
          }
      }
    what_if: {larger_tiles: 3}
    run:
      {time_us: 31, cores_busy: 8, ub_peak_bytes: 2048,
       sites: [{at: DataCopyPad, api: DataCopyPad, kind: copy_in, calls: 800, bursts: 800, bytes: 409600}]}
  match:
    - {why: "minor without a run: rows whose length only a case tells", at: DataCopyPad}
    - {why: rows of 512 B, run: {}, at: DataCopyPad, speedup: [2.9, 3.1]}
    - {why: a row that is rounded up to blocks, edit: ["x.size(-1)", "(x.size(-1) + 7) / 8 * 8"], run: {}}
    - {why: a row of several axes, edit: ["x.size(-1)", "x.size(2) * x.size(3)"], run: {}}
  no_match:
    - {why: weights that are as long as a row, edit: ["xGm[row * columns]", "xGm"], verdict: clean}
    - {why: a tile and no row, edit: ["x.size(-1)", "128"], run: {}, verdict: clean}
    - why: long rows
      run: {sites: [{at: DataCopyPad, api: DataCopyPad, kind: copy_in, calls: 800, bytes: 9830400}]}
    - {why: rows picked by an index, edit: ["row * columns", "index.GetValue(row) * columns"], run: {}}
    - why: two rows for a core
      run: {sites: [{at: DataCopyPad, api: DataCopyPad, kind: copy_in, calls: 16, bytes: 8192}]}
    - {why: a full UB, run: {ub_peak_bytes: 196352}}
