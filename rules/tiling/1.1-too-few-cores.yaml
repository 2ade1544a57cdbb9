id: "1.1"
stage: tiling
title: {en: Too few cores, zh: 使用的核数过少}
check: too_few_cores
reads_host: true
why:
  en: Cores work in parallel, so a kernel on a few of them takes that many times longer, until memory bandwidth becomes the limit.
  zh: 各核并行工作，只用少数几个核时耗时会成倍增加，直到内存带宽成为瓶颈为止。
not_when:
  - {en: The case takes a few microseconds (1.6)., zh: 用例只需几微秒（见 1.6）。}
  - {en: There are no more work items than busy cores (1.7)., zh: 任务数不多于已在工作的核数（见 1.7）。}
  - {en: The kernel ignores its core index (1.4)., zh: kernel 不使用核号（见 1.4）。}
  - {en: "The launch has cube work and uses the cube cores, or a matmul's tiling sets the count (1.8).", zh: 含 Cube 计算且已用满 Cube 核，或核数由 Matmul 的 tiling 决定（见 1.8）。}
fix: knob
priority: 85
thresholds:
  enough_share: 0.8 # without a run, this share of the chip's cores passes: 40 of 48
messages:
  idle:
    en: "The launch stops at {used} of {available} cores. In case {case} a core works for {core_us} us, while the data could move in {floor_us} us."
    zh: "只启动了 {available} 个核中的 {used} 个。用例 {case} 中单核耗时 {core_us} us，而按带宽搬完数据只需 {floor_us} us。"
  literal:
    en: "blockDim is at most {used}, whatever the input, on a chip with {available} cores."
    zh: "无论输入多大，blockDim 最多为 {used}，而芯片有 {available} 个核。"
  cube_count:
    en: "The core count comes from GetCoreNumAic(), which gives {used}, but the kernel has only vector work and could use {available} vector cores."
    zh: "核数取自 GetCoreNumAic()，其值为 {used}；而 kernel 只有 Vector 计算，可以使用 {available} 个 Vector 核。"
  one_axis:
    en: "The kernel splits only one axis, {axis} at {place}. Where that is longer than {used}, raising the limit is enough; where it is not, flatten a second axis into the split as well (1.7)."
    zh: "kernel 只切分一个轴，即 {place} 的 {axis}。该轴长度超过 {used} 时，提高核数上限即可；否则还需把另一个轴合并进来一起切分（见 1.7）。"
advice:
  en: Ask the platform for its core count, and launch the smaller of that and the number of work items. Keep the tiles as long as they are, and give the last core its true remainder.
  zh: 通过平台接口获取核数，取核数与任务数中的较小者作为 blockDim。保持 tile 长度不变，并让尾核只处理实际剩余的数据。
source:
  - Ascend/agent-skills, ascendc-operator-performance-optim
  - asc-devkit, add_high_performance (22.5x from 1 to 48 cores)
examples:
  given:
    host: |
      void op(at::Tensor x) {
          int64_t rows = x.size(0);
          uint32_t blockDim = 8;
          EXEC_KERNEL_CMD(op, blockDim, x, rows);
      }
    kernel: |
      __global__ __aicore__ void op(GM_ADDR x, int64_t rows) {
          GlobalTensor<float> xGm;
          pipe.InitBuffer(queue, 1, 16384);
          for (int64_t row = GetBlockIdx(); row < rows; row += GetBlockNum())
              DataCopy(local, xGm[row * 4096], 4096);
      }
    run:
      {time_us: 101, launch_us: 1, core_us: 100, memory_us: 10, floor_us: 10, block_dim: 8,
       cores_busy: 8, sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 960, bytes: 15728640}]}
    what_if: {cores: 5}
  match:
    - {why: a literal core count, at: blockDim = 8}
    - {why: a low cap on the platform's count, edit: ["= 8", "= std::min(platform->GetCoreNumAiv(), 8u)"]}
    - {why: one core for rows that are split already, edit: ["= 8", "= 1", "local, xGm[row * 4096]", "xGm[row * 4096], local"]}
    - {why: a low cap on the rows, edit: ["= 8", "= rows < 16 ? rows : 16"]}
    - {why: the cube count for a vector kernel, edit: ["= 8", "= platform->GetCoreNumAic()"]}
    - why: only the batch is split
      edit: ["x.size(0);", "x.size(0), columns = x.size(1);"]
      says: splits only one axis, x.size(0)
    - why: "minor without a run: a core's whole share sits in UB"
      edit: ["for (int64_t row = GetBlockIdx(); row < rows; row += GetBlockNum())", "int64_t share = rows / 8;", "row * 4096], 4096", "GetBlockIdx() * share], share"]
    - why: "minor without a run: the core moves a pointer, and the loop still covers everything"
      edit: ["= 8", "= 1", "row = GetBlockIdx()", "row = 0", "row += GetBlockNum()", "row++", "DataCopy(local, xGm[row * 4096], 4096)", "xGm.SetValue(row, 1)", "pipe.", "xGm.SetGlobalBuffer(x + GetBlockIdx() * rows); pipe."]
    - why: one core, whose index picks the length of its share
      edit: ["= 8", "= 1", "row = GetBlockIdx(); row < rows", "row = 0; row < share", "row += GetBlockNum()", "row++", "DataCopy(local, xGm[row * 4096], 4096)", "xGm.SetValue(row, 1)",
             "pipe.", "int64_t share = GetBlockIdx() == 0 ? rows : rows - 1; xGm.SetGlobalBuffer(x + GetBlockIdx() * rows); pipe."]
    - {why: long work on few cores, run: {}, speedup: [4.9, 5.1], at: blockDim = 8}
    - why: a low cap that the case runs into
      edit: ["= 8", "= std::min<int64_t>({platform->GetCoreNumAiv(), 8, rows})"]
      run: {}
    - why: a case runs into the cube count
      edit: ["= 8", "= platform->GetCoreNumAic()"]
      run: {block_dim: 24, cores_busy: 24}
    - why: the caller asks for few cores
      edit: ["Tensor x)", "Tensor x, int64_t cores)", "= 8", "= std::min(cores, rows)"]
      run: {}
    - why: the split and the count are in a header that is not at hand
      edit: ["GetBlockIdx()", "FirstRow()", "= 8", "= CoresFor(rows)"]
      run: {}
    - why: one tile for each core, as long as its share
      edit: ["x, rows);", "x, rows / blockDim);", "1, 16384", "1, rows * 256"]
      run: {sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 8, bytes: 131072}]}
    - why: one copy for each core, beside work that is done element by element
      run:
        mean_core_us: 100
        sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 8, bytes: 32768},
                {at: "for (", api: GetValue, kind: scalar_gm, calls: 131072, busy_us: 95}]
  no_match:
    - why: a size that only a helper without callers would set
      verdict: unknown
      edit: ["void op(at::Tensor x) {", "int64_t size; void Set(int64_t n) { size = n; } void op(at::Tensor x) {", "x.size(0)", "size"]
    - {why: the platform is asked, edit: ["= 8", "= platform->GetCoreNumAiv()"], verdict: clean}
    - {why: a card shows a short kernel, card: {time_us: 3}, verdict: clean}
    - {why: nearly all cores, edit: ["= 8", "= 40"], verdict: clean}
    - why: a low count on one path only
      edit: ["= 8", "= rows < 64 ? 8 : platform->GetCoreNumAiv()"]
    - {why: a fallback of one core, edit: ["= 8", "= std::max<int64_t>(rows / 64, 1)"], verdict: unknown}
    - why: the count is a size that the host insists on
      verdict: unknown
      edit: ["uint32_t blockDim = 8;", "constexpr uint32_t ROWS = 8; TORCH_CHECK(x.size(1) == ROWS); uint32_t blockDim = ROWS;"]
    - why: a field's default, whose real value the source does not show
      verdict: unknown
      edit: ["void op(at::Tensor x)", "struct Info { uint32_t cores = 8; }; void op(at::Tensor x, Info *info)", "blockDim = 8", "blockDim = info->cores"]
    - {why: one core and no outputs of a turn's own, edit: ["= 8", "= 1"], verdict: unknown}
    - {why: the source fixes a small input, edit: ["x.size(0)", "8"], verdict: clean}
    - why: fewer rows than cores
      edit: ["= 8", "= std::min<int64_t>(platform->GetCoreNumAiv(), rows)"]
      run: {}
    - why: one row for each core, and no more
      run: {sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 8, bytes: 131072}]}
    - {why: a case of a few microseconds, run: {time_us: 3, core_us: 2, memory_us: 0.1, floor_us: 0.1}}
    - {why: bandwidth is the limit already, run: {}, what_if: 1, verdict: clean}
    - {why: the kernel ignores its core index, edit: ["GetBlockIdx()", "0", "= 8", "= 1"], verdict: not_applicable}
    - {why: cube work counts cube cores, edit: ["= 8", "= 24", "DataCopy(local", "Mmad(c, a, b, p); DataCopy(local"], verdict: clean}
    - why: a matmul's tiling sets the count
      edit: ["uint32_t blockDim", "MultiCoreMatmulTiling cube; cube.SetDim(2); uint32_t blockDim", "DataCopy(local", "mm.IterateAll(z); DataCopy(local"]
      verdict: not_applicable
