id: "1.3"
stage: tiling
title: {en: Uneven load, zh: 核间负载不均}
check: uneven_load
reads_host: true
why:
  en: A launch lasts as long as its slowest core. Work that is piled on a few cores, or a last wave of blocks that fills only some, leaves the others idle.
  zh: 一次启动的耗时取决于最慢的核。任务堆在少数核上，或最后一轮 block 只占用部分核，其余的核就只能空等。
not_when:
  - {en: Cores differ by one item that cannot be cut., zh: 各核之间只差一个不可再分的任务。}
  - {en: The amount of work depends on the data., zh: 工作量取决于数据内容。}
  - {en: The remainder is a few elements., zh: 余数只是少量元素。}
fix: knob
priority: 50
thresholds:
  max_over_mean: 1.15 # the slowest core's time over the mean
messages:
  slowest:
    en: "In case {case} the slowest core works for {core_us} us, and the average core for {mean_us} us."
    zh: "用例 {case} 中最慢的核耗时 {core_us} us，而各核平均只需 {mean_us} us。"
  waves_run:
    en: "Case {case} runs {blocks} blocks on {available} cores, so some cores take one more: the slowest works for {core_us} us, the average for {mean_us} us."
    zh: "用例 {case} 在 {available} 个核上运行 {blocks} 个 block，部分核要多跑一轮：最慢的核耗时 {core_us} us，平均 {mean_us} us。"
  waves:
    en: "blockDim goes up to {blocks} on a chip with {available} cores, so {idle} cores are idle during the last wave of blocks."
    zh: "blockDim 最大为 {blocks}，而芯片有 {available} 个核，最后一轮 block 运行时有 {idle} 个核空闲。"
  piled:
    en: "{total} is divided among the cores rounding down, and the last core takes the whole remainder, which can be many times a share."
    zh: "{total} 按向下取整分给各核，余数全部交给最后一个核，其工作量可能是其他核的许多倍。"
  measured:
    en: "In the card's profile the slowest core takes {ratio} times the mean."
    zh: "实卡 profile 显示，最慢的核耗时是平均值的 {ratio} 倍。"
advice:
  en: Launch no more blocks than the platform has cores, or else a number that fills its waves. Give each core total / cores items, and one more to the first total % cores of them. Over several passes, let the extra items go to different cores.
  zh: blockDim 不要超过平台的核数；若必须超过，应让各轮都接近占满。每个核分 total / cores 个任务，前 total % cores 个核各多分一个。分多轮处理时，让多出的任务轮流落到不同的核上。
source:
  - Ascend/agent-skills, ascendc-operator-performance-optim
examples:
  given:
    host: |
      void op(at::Tensor x) {
          int64_t rows = x.size(0);
          uint32_t blockDim = platform->GetCoreNumAiv();
          int64_t share = rows / blockDim;
          EXEC_KERNEL_CMD(op, blockDim, x, rows, share);
      }
    kernel: |
      __global__ __aicore__ void op(GM_ADDR x, int64_t rows, int64_t share) {
          GlobalTensor<float> xGm;
          int64_t first = GetBlockIdx() * share;
          int64_t count = GetBlockIdx() == GetBlockNum() - 1 ? rows - first : share;
          for (int64_t row = 0; row < count; row++)
              DataCopy(local, xGm[(first + row) * 4096], 4096);
      }
    run:
      {time_us: 52, launch_us: 2, core_us: 50, mean_core_us: 11, block_dim: 48, cores_busy: 48,
       sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 520, bytes: 8519680}]}
    what_if: {cores: 4}
  match:
    - {why: the last core takes the rows that are left, at: rows / blockDim}
    - {why: the same in a run, run: {}, speedup: [3.9, 4.1], at: rows / blockDim}
    - {why: another test for the last core, edit: ["== GetBlockNum() - 1", "+ 1 == GetBlockNum()"]}
    - {why: a second wave on a third of the cores, edit: ["platform->GetCoreNumAiv()", "64"], at: blockDim = 64}
    - {why: the same in a run, edit: ["platform->GetCoreNumAiv()", "64"], run: {block_dim: 64}, at: blockDim = 64}
    - why: no gain beyond what whole tiles allow
      run: {core_us: 4, mean_core_us: 1.0625, sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 51, bytes: 835584}]}
      speedup: [1.9, 2.1]
    - {why: a card shows it, edit: ["x.size(0)", "x.numel()"], card: {slowest_over_mean: 1.8}, says: 1.80 times}
    - why: a second wave in the second launch
      edit: ["x.size(0)", "x.numel()", "x, rows, share);", "x, rows, share);\nEXEC_KERNEL_CMD(op, 64, x, rows, share);"]
      at: op, 64
  no_match:
    - {why: a card shows equal cores, card: {slowest_over_mean: 1.02}, verdict: clean}
    - why: the remainder is dealt out
      edit: ["== GetBlockNum() - 1 ? rows - first", "< rows % GetBlockNum() ? share + 1"]
      verdict: clean
    - {why: shares are rounded up, edit: ["rows / blockDim", "(rows + blockDim - 1) / blockDim"], verdict: unknown}
    - {why: a remainder of elements, edit: ["x.size(0)", "x.numel()"], verdict: unknown}
    - {why: two full waves, edit: ["platform->GetCoreNumAiv()", "96", "x.size(0)", "x.numel()"], verdict: unknown}
    - {why: equal cores, run: {mean_core_us: 48}, verdict: clean}
    - why: one core has a second tile
      run: {core_us: 2, mean_core_us: 1.02, sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 49, bytes: 802816}]}
      verdict: clean
    - why: times that differ for no reason that the split shows
      edit: ["rows / blockDim", "(rows + blockDim - 1) / blockDim", "GetBlockIdx() == GetBlockNum() - 1 ? rows - first : share", "share"]
      run: {}
      verdict: unknown
    - {why: the data decides, edit: ["row < count", "row < xGm.GetValue(first)"], run: {}, verdict: unknown}
    - {why: one core, edit: ["platform->GetCoreNumAiv()", "1"], verdict: not_applicable}
