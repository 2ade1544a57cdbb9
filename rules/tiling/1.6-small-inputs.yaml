id: "1.6"
stage: tiling
title: {en: Wrong core count for small inputs, zh: 小输入时核数不合适}
check: small_inputs
reads_host: true
why:
  en: Each core adds to the time that a launch takes to start. On a small input that can cost more than the core saves; yet an input that fits one tile can hold enough arithmetic for several cores.
  zh: 每多启动一个核，头开销就多一分。输入较小时，这部分开销可能超过该核带来的收益；反过来，一个 tile 就能放下的输入，其计算量也可能值得分给多个核。
not_when:
  - {en: The case is long and uses every core., zh: 用例耗时较长，且已用满所有核。}
  - {en: A fixed limit holds a long case back (1.1)., zh: 耗时较长的用例受限于写死的核数（见 1.1）。}
  - {en: No other count saves a quarter of a microsecond in a replay., zh: 回放显示换用其他核数节省不到 0.25 微秒。}
fix: knob
priority: 20
minor: true
messages:
  too_many:
    en: "Case {case} spends {launch_us} us starting {used} cores, for {core_us} us of work on each. It is faster on {better}."
    zh: "用例 {case} 启动 {used} 个核花费 {launch_us} us，而每个核只工作 {core_us} us。改用 {better} 个核更快。"
  too_few:
    en: "Case {case} gets a blockDim of {used}, but a core works for {core_us} us after a launch of {launch_us} us. It is faster on {better} cores."
    zh: "用例 {case} 的 blockDim 只有 {used}；但启动只需 {launch_us} us，单核却要工作 {core_us} us。改用 {better} 个核更快。"
  always_all:
    en: "All {used} cores are started, however small the input is."
    zh: "无论输入多小，都会启动全部 {used} 个核。"
advice:
  en: Set a least amount of work for a core, and launch the smaller of the platform's count and the work divided by it. Find the amount by measuring; it is lower for heavy arithmetic.
  zh: 为每个核设定最小工作量，取平台核数与“总量 / 最小工作量”中的较小者作为 blockDim。该值需实测确定；计算越重，取值越小。
source:
  - asc-devkit, 设置合适的核数和算子Kernel类型
  - ZJUSCT/HPC101, Lab 3.5 (an empty kernel takes 0.67 us on 2 cores, 2.25 us on 40)
examples:
  given:
    host: |
      void op(at::Tensor x) {
          int64_t length = x.numel();
          uint32_t blockDim = platform->GetCoreNumAiv();
          EXEC_KERNEL_CMD(op, blockDim, x, length);
      }
    kernel: |
      __global__ __aicore__ void op(GM_ADDR x, int64_t length) {
          int64_t share = length / GetBlockNum();
          DataCopy(local, xGm[GetBlockIdx() * share], share);
      }
    run:
      {time_us: 3.2, launch_us: 2.4, core_us: 0.8, block_dim: 48, cores_busy: 48,
       sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 48, bytes: 6144}]}
    what_if: {cores: 1.6}
  match:
    - {why: the input's size is never looked at, at: GetCoreNumAiv}
    - {why: the launch is longer than the work, run: {}, speedup: [1.59, 1.61]}
    - why: one core for all that fits a tile
      edit: ["platform->GetCoreNumAiv()", "length <= 16384 ? 1 : platform->GetCoreNumAiv()"]
      run: {time_us: 13, launch_us: 1, core_us: 12, block_dim: 1, cores_busy: 1}
  no_match:
    - {why: a least amount for a core, edit: ["platform->GetCoreNumAiv()", "std::min(platform->GetCoreNumAiv(), length / 4096)"], verdict: unknown}
    - {why: a long case on every core, run: {time_us: 100, core_us: 97}, verdict: clean}
    - {why: a fixed limit, edit: ["platform->GetCoreNumAiv()", "8"], run: {time_us: 100, core_us: 99, block_dim: 8, cores_busy: 8}}
    - {why: a saving within a launch's noise, run: {}, what_if: 1.05, verdict: clean}
    - {why: the count is the best one, run: {}, what_if: 0.9, verdict: clean}
