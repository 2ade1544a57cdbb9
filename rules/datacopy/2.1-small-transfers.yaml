id: "2.1"
stage: datacopy
title: {en: Small transfers, zh: 单次搬运量过小}
check: small_copies
fix: knob
priority: 70
why:
  en: Every copy pays the same latency, and every tile the same waits, however little they move. Copies near their full speed from about 16 KiB.
  zh: 无论搬多少数据，每次搬运都有固定的延迟，每个 tile 都有固定的同步开销。单次约 16 KiB 以上才能接近峰值带宽。
not_when:
  - {en: "The copy is of a tail, a parameter, indices or a result, beside the main data.", zh: 搬运的是尾块、参数、索引或结果，而不是主体数据。}
  - {en: An index picks each piece., zh: 每一段的地址由索引决定。}
  - {en: "A core's whole share is a few copies, so that longer ones would leave cores idle.", zh: 单核总共只有几次搬运，再加大就会让部分核空闲。}
  - {en: UB has no room for tiles twice as long., zh: UB 放不下两倍长的 tile。}
  - {en: "Another rule names the cause: a fixed number of tiles (1.5), a loop of copies (2.3), short rows (2.6).", zh: 原因已由其他规则指出：tile 个数固定（1.5）、循环搬运（2.3）、行太短（2.6）。}
thresholds:
  urgent_bytes: 2048 # without a run, only copies below this are reported
  short_bytes: 16384 # the knee: longer copies gain little
  good_bytes: 32768 # the gain is that of copies of this size, or as long as UB allows
  min_calls_per_core: 4 # with fewer, the core's whole share is small
messages:
  run:
    en: "{api} moves only {size} at a time, {calls} times in case {case}; copies near their full speed from about 16 KiB."
    zh: "{api} 每次只搬运 {size}，在用例 {case} 中共执行 {calls} 次；单次约 16 KiB 以上才能接近峰值带宽。"
  fixed:
    en: "{api} moves at most {size} on each turn of a loop; copies near their full speed from about 16 KiB."
    zh: "{api} 在循环中每次最多只搬运 {size}；单次约 16 KiB 以上才能接近峰值带宽。"
advice:
  en: Make the tile longer, or move several rows with one strided copy.
  zh: 增大 tile 长度，或用一次带间隔的搬运同时搬多行。
source:
  - Ascend/agent-skills, ascendc-operator-performance-optim
  - asc-devkit, data_copy (565 us at 128 B, 234 us at 8 KiB, 216 us at 128 KiB)
  - asc-devkit, add_high_performance (12% less time at 32 KiB than at 8 KiB)
examples:
  given:
    kernel: |
      __aicore__ void Run(GlobalTensor<float> xGm, LocalTensor<float> local, int n) {
          for (int i = 0; i < n; i++) {
              DataCopy(local, xGm[i * 64], 64);
              Relu(local, local, 64);
          }
      }
    what_if: {larger_tiles: 6}
    run:
      {time_us: 31, cores_busy: 8, ub_peak_bytes: 512,
       sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 800, bursts: 800, bytes: 204800,
                max_bytes: 256, busy_us: 1.2}]}
  match:
    - {why: 256 B on every turn, at: DataCopy}
    - {why: a tile that is shorter at the end, edit: ["], 64)", "], n - i < 64 ? n - i : 64)"]}
    - why: a length that is set field by field
      edit: ["DataCopy(local, xGm[i * 64], 64)",
             "DataCopyExtParams p; p.blockCount = 1; p.blockLen = 256; DataCopyPad(local, xGm[i * 64], p, pad)"]
    - {why: hundreds of short copies, run: {}, speedup: [5.9, 6.1]}
    - {why: a UB that is mostly taken by something else, run: {ub_peak_bytes: 150000}}
    - why: 8 KiB is still short of the knee
      what_if: 1.15
      run:
        ub_peak_bytes: 24576
        sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 800, bursts: 800, bytes: 6553600}]
  no_match:
    - {why: long copies, edit: ["], 64)", "], 8192)"], verdict: clean}
    - {why: a length that the source does not show, edit: ["], 64)", "], n)"], verdict: unknown}
    - {why: a parameter that is loaded once, edit: ["for (int i = 0; i < n; i++)", "int i = 0;"]}
    - {why: a parameter next to the main data, edit: ["Relu(local, local, 64)", "DataCopy(local, xGm, 8192)"]}
    - {why: rows picked by an index, edit: ["i * 64", "index.GetValue(i) * 64"], run: {}}
    - {why: a kernel that is bound by its arithmetic, run: {}, what_if: 1.001, verdict: clean}
    - {why: two turns in all, edit: ["i < n", "i < 2"]}
    - why: a core whose whole share is small
      run: {sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 16, bytes: 4096}]}
    - {why: a full UB, run: {ub_peak_bytes: 196352}}
    - why: a loop that takes its time over single elements
      verdict: unknown
      edit: ["64);\n    }", "64);\n for (int j = 0; j < n; j++) local.SetValue(j, xGm.GetValue(j)); }"]
    - {why: a loop that only copies, edit: ["Relu(local, local, 64);", "", "DataCopy(local,", "DataCopy(local[i * 64],"]}
    - {why: the caller's rows, edit: ["], 64)", "], shape.GetDim(1))"], run: {}}
    - {why: no copies, edit: ["DataCopy(local, xGm[i * 64], 64);", ""], verdict: not_applicable}
