id: "1.7"
stage: tiling
title: {en: Split on too short an axis, zh: 切分所用的轴太短}
check: short_axis
reads_host: true
why:
  en: A split by rows or batches can use no more cores than there are rows. With few long rows, most of the chip is idle.
  zh: 按行或按 batch 切分时，能用上的核数不会超过行数。行少而长时，芯片的大部分核都处于空闲。
not_when:
  - {en: The rows are too short to pay for combining their parts across cores., zh: 行太短，跨核合并结果的开销得不偿失。}
  - {en: A fixed limit holds the launch back (1.1)., zh: 核数受限于写死的上限（见 1.1）。}
fix: mechanical
priority: 60
messages:
  few_rows:
    en: "Case {case} has work items for only {used} of {available} cores, and each works for {core_us} us. The gain leaves out the cost of combining the parts of a row."
    zh: "用例 {case} 的任务只够分给 {available} 个核中的 {used} 个，每个核耗时 {core_us} us。预期收益未计入合并同一行各段结果的开销。"
advice:
  en: When there are fewer rows than cores, split each row too. If a row is reduced, let each core store its partial result in the workspace, and combine them after one SyncAll.
  zh: 行数少于核数时，把每一行也切开。若需要对行做归约，让各核把部分结果写入 workspace，经一次 SyncAll 后再合并。
source:
  - Ascend/agent-skills, ascendc-operator-code-gen (its row template launches min(rows, cores))
examples:
  given:
    host: |
      void op(at::Tensor x) {
          int64_t rows = x.numel() / x.size(-1);
          uint32_t blockDim = std::min<int64_t>(rows, platform->GetCoreNumAiv());
          EXEC_KERNEL_CMD(op, blockDim, x, rows);
      }
    kernel: |
      __global__ __aicore__ void op(GM_ADDR x, int64_t rows) {
          for (int64_t row = GetBlockIdx(); row < rows; row += GetBlockNum())
              for (int64_t tile = 0; tile < 64; tile++)
                  DataCopy(local, xGm[(row * 64 + tile) * 4096], 4096);
      }
    run:
      {time_us: 61, launch_us: 1, core_us: 60, block_dim: 4, cores_busy: 4,
       sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 256, bytes: 4194304}]}
    what_if: {cores: 7}
  match:
    - {why: four long rows, run: {}, speedup: [6.9, 7.1], at: blockDim =}
    - why: cores that start and find no row
      edit: ["std::min<int64_t>(rows, platform->GetCoreNumAiv())", "platform->GetCoreNumAiv()"]
      run: {block_dim: 48}
    - why: one row, with a fallback for none
      edit: ["EXEC_KERNEL_CMD", "if (blockDim == 0) blockDim = 1; EXEC_KERNEL_CMD"]
      run: {block_dim: 1, cores_busy: 1}
  no_match:
    - {why: only a case shows the rows, verdict: unknown}
    - {why: short rows, run: {time_us: 7, core_us: 6}, verdict: clean}
    - {why: a row for every core, run: {block_dim: 48, cores_busy: 48}, verdict: clean}
    - {why: a fixed limit, edit: ["platform->GetCoreNumAiv()", "4"], run: {}}
