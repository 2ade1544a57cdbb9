id: "1.5"
stage: tiling
title: {en: "Tile count fixed, or UB under-used", zh: tile 数量写死，或 UB 利用率低}
check: small_tiles
reads_host: true
why:
  en: Every tile pays for its instructions, queue calls and copy latency. Longer tiles pay less often. A fixed number of tiles also makes their length follow the input, and not the UB.
  zh: 每个 tile 都要付出指令、队列调用和搬运延迟的固定开销，tile 越长，付出的次数越少。tile 数量写死时，tile 长度还会随输入变化，而不是由 UB 大小决定。
not_when:
  - {en: A core's share fits one tile., zh: 每个核的数据一个 tile 就能放下。}
  - {en: A high-level call takes its scratch from the free UB., zh: 高阶 API 会使用剩余的 UB 作为临时空间。}
  - {en: "The copies are short, and the tile count is not fixed (2.1, 2.6).", zh: 单次搬运很短，且 tile 数量没有写死（见 2.1、2.6）。}
  - {en: "The kernel works element by element (2.5, 3.6).", zh: kernel 逐元素处理（见 2.5、3.6）。}
fix: knob
priority: 55
thresholds:
  min_copy_bytes: 16384 # shorter copies are left to 2.1 and 2.6
  min_static_copy_bytes: 2048 # the same without a run
  max_ub_share: 0.5 # above this, the tiles cannot double
  max_static_ub_share: 0.125 # without a run, only this little is sure to matter
messages:
  fixed_count:
    en: "Each core's share is always cut into {count} tiles, so they are tiny for a small input and overflow the UB for a large one."
    zh: "每个核的数据总是切成 {count} 个 tile：输入小时 tile 过小，输入大时会超出 UB。"
  fixed_count_run:
    en: "The tile count is fixed, not the tile length. In case {case} a core works through {turns} tiles of {tile}, and uses {used} of {ub} of UB."
    zh: "写死的是 tile 数量而不是 tile 长度。用例 {case} 中每个核处理 {turns} 个 {tile} 的 tile，UB 只用了 {used}（共 {ub}）。"
  fixed_sizes:
    en: "The buffers have fixed sizes, which come to {used} of {ub} of UB, and a loop streams data through them."
    zh: "各缓冲区大小固定，合计只占 UB 的 {used}（共 {ub}），而数据要在循环中分批经过它们。"
  under_used:
    en: "In case {case} a core works through {turns} tiles of {tile}, and uses only {used} of {ub} of UB."
    zh: "用例 {case} 中每个核处理 {turns} 个 {tile} 的 tile，UB 只用了 {used}（共 {ub}）。"
advice:
  en: Derive the tile length from the UB size that the platform reports, or put several rows in a tile. Loop over as many tiles as the share needs, and move the last one with DataCopyPad.
  zh: 根据平台返回的 UB 大小计算 tile 长度，或在一个 tile 中放入多行。按实际数据量决定循环次数，尾块用 DataCopyPad 搬运。
source:
  - asc-devkit, add_high_performance (12% from 8 KiB to 32 KiB tiles)
  - asc-devkit, data_copy (565 us in 128 B copies, 234 us in 8 KiB copies)
examples:
  given:
    kernel: |
      __global__ __aicore__ void op(GM_ADDR x, uint32_t total, uint32_t given) {
          TPipe pipe;
          TQue<TPosition::VECIN, 1> queue;
          GlobalTensor<float> xGm;
          uint32_t share = total / GetBlockNum();
          uint32_t tileNum = 8;
          uint32_t tile = share / tileNum;
          pipe.InitBuffer(queue, 2, tile * sizeof(float));
          for (uint32_t i = 0; i < tileNum; i++) {
              LocalTensor<float> local = queue.AllocTensor<float>();
              DataCopy(local, xGm[i * tile], tile);
          }
      }
    run:
      {time_us: 31, launch_us: 1, core_us: 30, mean_core_us: 30, memory_us: 1, floor_us: 1,
       cores_busy: 8, ub_peak_bytes: 2048,
       sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 800, bursts: 800, bytes: 819200,
                max_bytes: 1024, busy_us: 1.2}],
       buffers: [{at: InitBuffer, is_queue: true, slots: 2, slot_bytes: 1024, turns: 100, copied_in: true}]}
    what_if: {larger_tiles: 6}
  match:
    - {why: the share is divided by a literal, at: share / tileNum}
    - {why: a small literal tile, edit: ["share / tileNum", "1024", "i < tileNum", "i < share / tile"], at: InitBuffer}
    - {why: a fixed count makes short tiles, run: {}, speedup: [5.9, 6.1], at: share / tileNum}
    - why: many tiles in a mostly empty UB
      edit: ["share / tileNum", "given"]
      run: {ub_peak_bytes: 32768, sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 800, bytes: 13107200}]}
      at: InitBuffer
  no_match:
    - {why: a large literal tile, edit: ["share / tileNum", "16384"], verdict: clean}
    - {why: the source does not show the tile, edit: ["share / tileNum", "given"], verdict: unknown}
    - {why: rounding to blocks is no tile count, edit: ["share / tileNum", "(given + 7) / 8 * 8"], verdict: unknown}
    - {why: the source fixes a small input, edit: ["share / tileNum", "1024"], verdict: unknown}
    - why: a loop over bits is no loop over tiles
      verdict: unknown
      edit: ["DataCopy(local, xGm[i * tile], tile)", "local.SetValue(i, 0)"]
    - {why: a row in a buffer of fixed size, edit: ["share / tileNum", "given", "tile * sizeof", "512 * sizeof"], verdict: unknown}
    - {why: the UB is full, run: {ub_peak_bytes: 150000}}
    - {why: short copies of a computed length, edit: ["share / tileNum", "given"], run: {}}
    - {why: short copies of a fixed length, edit: ["share / tileNum", "64", "i < tileNum", "i < share / tile"], verdict: unknown}
    - why: the share fits one tile
      run: {sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 8, bytes: 8192}]}
    - why: a high-level call takes its scratch from the free UB
      edit: ["share / tileNum", "1024", "i < tileNum", "i < share / tile", "DataCopy(", "Tanh(out, local, tile); DataCopy("]
      verdict: unknown
    - why: so does any other of the library
      edit: ["share / tileNum", "1024", "i < tileNum", "i < share / tile", "DataCopy(", "Asinh(out, local, tile); DataCopy("]
      verdict: unknown
    - why: the scalar unit does the work
      edit: ["tile], tile);", "tile], tile); for (uint32_t j = 0; j < tile; j++) local.SetValue(j, local.GetValue(j) * 2);"]
      verdict: not_applicable
