id: "2.3"
stage: datacopy
title: {en: Loop of copies instead of one strided copy, zh: 用循环搬运代替了一次带间隔的搬运}
check: copy_loop
fix: mechanical
priority: 65
why:
  en: One copy can move thousands of rows at a fixed pitch. A loop pays for an instruction, and for its scalar work, on every row.
  zh: 一条搬运指令就能按固定间隔搬运数千行；改用循环，则每一行都要付出一次指令下发和标量计算的开销。
not_when:
  - {en: The addresses come from an index tensor., zh: 地址来自索引张量。}
  - {en: The rows overlap., zh: 各行之间有重叠。}
  - {en: The loop also computes or synchronises., zh: 循环体内还有计算或同步。}
  - {en: "There are only a few rows, or each is long enough to move at full speed.", zh: 行数很少，或每行已长到可以全速搬运。}
  - {en: "The loop stands in for a single copy, where that cannot take the stride.", zh: 循环只是单次搬运无法表达该间隔时的后备分支。}
thresholds:
  min_rows: 4 # without a run, a loop with fewer turns is left alone
  long_bytes: 16384 # and so are rows of this size or more
messages:
  run:
    en: "A loop issues {api} row by row, at steady steps: {calls} copies of {size} in case {case}, which hold the pipe for {busy_us} of {time_us} us."
    zh: "循环以固定步长逐行调用 {api}：用例 {case} 中共 {calls} 次、每次 {size}，占用流水 {busy_us} us（总耗时 {time_us} us）。"
  loop:
    en: "The loop at line {line} does nothing but {api}, and both addresses move by a fixed step."
    zh: "第 {line} 行的循环只执行 {api}，且源地址与目的地址都按固定步长递增。"
advice:
  en: Move all the rows with one DataCopyPad, with the row count as blockCount (at most 4095). Its strides are the gaps between rows, in bytes in GM and in 32 B blocks in UB.
  zh: 用一次 DataCopyPad 搬运所有行，以行数作为 blockCount（不超过 4095）。stride 是行与行之间的间隔，GM 侧以字节为单位，UB 侧以 32 B 为单位。
source:
  - Ascend/agent-skills, ascendc-operator-performance-optim
  - asc-devkit, data_copy (2.4x for 64 rows of 128 B)
examples:
  given:
    kernel: |
      __aicore__ void Load(GlobalTensor<float> xGm, LocalTensor<float> local, int rows, int pitch) {
          for (int i = 0; i < rows; i++) {
              int offset = i * pitch;
              DataCopy(local[i * 32], xGm[offset], 32);
          }
      }
    what_if: {merged_calls: 2.4}
    run:
      {time_us: 14, cores_busy: 8,
       sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 8192, bursts: 8192,
                stepped_calls: 8184, bytes: 1048576, busy_us: 11.6}]}
  match:
    - {why: both offsets follow the counter, at: DataCopy}
    - {why: a running offset, edit: ["int offset = i * pitch;", "offset += pitch;", "for (", "int offset = 0; for ("]}
    - {why: short rows that hold the pipe, run: {}, speedup: [2, 3.5]}
  no_match:
    - {why: addresses from an index tensor, edit: ["i * pitch", "index.GetValue(i) * pitch"]}
    - {why: an index that happens to be regular, edit: ["i * pitch", "index.GetValue(i) * pitch"], run: {}}
    - {why: rows that overlap, edit: ["i * pitch", "i * 8"]}
    - {why: a step that changes, edit: ["i * pitch", "i * i"]}
    - {why: a copy that is strided already, edit: ["], 32)", "], {rows, 4, 4, 0})"]}
    - {why: the body computes, edit: ["32);", "32); Relu(local, local, 32);"]}
    - {why: the body synchronises, edit: ["32);", "32); PipeBarrier<PIPE_ALL>();"]}
    - {why: one place is written again and again, edit: ["local[i * 32]", "local"]}
    - {why: a fallback, edit: ["for (", "if (pitch < 65536) DataCopy(local, xGm, {rows, 4, pitch, 0}); else for ("]}
    - {why: two rows, edit: ["i < rows", "i < 2"]}
    - {why: rows long enough to run at full speed, edit: ["], 32)", "], 8192)", "i * 32", "i * 8192"]}
    - {why: a run in which merging gains nothing, run: {}, what_if: 1.001, verdict: clean}
