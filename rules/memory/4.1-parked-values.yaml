id: "4.1"
stage: memory
title: {en: An intermediate result goes through GM, zh: 中间结果经 GM 中转}
check: parked_values
fix: agent
priority: 70
why:
  en: A value that is stored only to be loaded again costs two copies and a wait between them. Steps that are chained in UB need one load and one store in all.
  zh: 先写出再读回的中间结果要多付出两次搬运以及其间的等待。在 UB 内连续计算，总共只需一次搬入和一次搬出。
not_when:
  - {en: The values pass between cores or launches., zh: 数据需要跨核或跨 kernel 传递。}
  - {en: "They do not fit UB. An output that is written twice is reported even so, since its first version can be worked out again.", zh: 数据放不进 UB。但同一输出被写两遍时仍会报告，因为第一遍的值可以重新算出。}
  - {en: "They come from the cube unit, whose results reach the vector unit through GM on Atlas A2.", zh: 数据来自 Cube 单元；在 Atlas A2 上，其结果只能经 GM 传给 Vector 单元。}
  - {en: They are a few statistics beside the main data., zh: 只是主体数据之外的少量统计值。}
thresholds:
  min_share: 0.1 # of the heaviest copy's bytes, the least that must make the trip
  min_bytes: 256 # without a run, a shorter copy is taken for a statistic
messages:
  run:
    en: "{api} loads back {bytes} in case {case} that the same core has just stored at line {line}."
    zh: "用例 {case} 中，{api} 读回了同一个核刚在第 {line} 行写出的 {bytes} 数据。"
  replaced:
    en: "{api} stores {bytes} in case {case} that the same core loads back and then overwrites: too much to keep in UB, but no result."
    zh: "用例 {case} 中，{api} 写出的 {bytes} 数据随后被同一个核读回并覆盖：这些数据放不进 UB，但并不是最终结果。"
  trip:
    en: "{api} loads {tensor} back, which the same core has just stored at line {line}."
    zh: "{api} 读回了 {tensor}，而它是同一个核刚在第 {line} 行写出的。"
advice:
  en: Keep the tile in UB from one step to the next, and store only the result. If it does not fit, join the passes, or work it out again from the input in the later one.
  zh: 让 tile 在各步计算之间留在 UB 中，只写出最终结果。若放不下，可合并多遍计算，或在后一遍中由输入重新算出。
source:
  - Ascend/agent-skills, ascendc-operator-performance-optim (2 copies for a chain of n steps, in place of 2n)
examples:
  given:
    kernel: |
      class Kernel {
          __aicore__ void Process(int n) {
              for (int i = 0; i < n; i++) {
                  Exp(local, local, 1024);
                  Park(i);
                  Fetch(i);
                  Abs(local, local, 1024);
              }
          }
          __aicore__ void Park(int tile) { DataCopy(yGm[tile * 1024], local, 1024); }
          __aicore__ void Fetch(int turn) { int at = turn * 1024; DataCopy(local, yGm[at], 1024); }
          GlobalTensor<float> xGm, yGm;
          LocalTensor<float> local;
      };
    what_if: {rarer_lines: 1.8}
    run:
      {time_us: 50, cores_busy: 8,
       sites: [{at: "void Park", api: DataCopy, kind: copy_out, calls: 800, bytes: 3276800},
               {at: "void Fetch", api: DataCopy, kind: copy_in, calls: 800, bytes: 3276800}],
       habits: [{kind: parked, at: "void Fetch", other: "void Park", calls: 800, bytes: 3276800}]}
  match:
    - {why: a tile is stored and loaded in one turn, at: "void Fetch"}
    - {why: the run shows it, run: {}, at: "void Fetch", speedup: [1.79, 1.81]}
    - why: an output too long for UB that is written twice
      run: {habits: [{kind: replaced, at: "void Park", other: "void Park", bytes: 1638400}]}
      at: "void Park"
  no_match:
    - {why: an update in place, edit: ["Park(i);", "", "Abs(local, local, 1024);", "Park(i);"], verdict: unknown}
    - {why: another tile, edit: ["Fetch(i)", "Fetch(i + 1)"], verdict: unknown}
    - {why: an offset that has moved on, edit: ["Park(i);", "Park(n); n++;", "Fetch(i)", "Fetch(n)"], verdict: unknown}
    - why: another tensor
      edit: ["yGm[at]", "xGm[at]", "for (", "xGm.SetGlobalBuffer(x); yGm.SetGlobalBuffer(y); for ("]
      verdict: clean
    - {why: one or the other, edit: ["Park(i);", "if (n > 4) Park(i); else"], verdict: unknown}
    - {why: other cores come between, edit: ["Park(i);", "Park(i); SyncAll();"], verdict: unknown}
    - {why: an atomic sum, edit: ["Park(i);", "SetAtomicAdd<float>(); Park(i); SetAtomicNone();"], verdict: unknown}
    - {why: two passes that may not fit UB, edit: ["Park(i);", "Park(i); } for (int i = 0; i < n; i++) {"], verdict: unknown}
    - {why: other tiles come between, edit: ["Park(i);", "Park(i); for (int j = 0; j < n; j++) DataCopy(local, xGm[j * 1024], 1024);"], verdict: unknown}
    - {why: a matmul's result, edit: ["Park(i);", "mm.IterateAll(yGm[i * 1024]);"], verdict: unknown}
    - {why: one block of statistics, edit: ["1024", "8"], verdict: unknown}
    - {why: a run in which nothing that fits UB comes back, run: {habits: []}, verdict: clean}
