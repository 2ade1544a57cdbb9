id: "4.6"
stage: memory
title: {en: Loop-invariant load or fill, zh: 循环内重复搬入或填充相同数据}
check: invariant_load
fix: mechanical
priority: 45
relies_on_absence: true
why:
  en: Weights, biases and constants do not change from one tile to the next. Loading or filling them in every turn takes a pipe's time, and makes the turn wait for it.
  zh: 权重、偏置和常量不会随 tile 变化。每轮都重新搬入或填充，既占用流水时间，又让这一轮等它完成。
not_when:
  - {en: The buffer is overwritten in between., zh: 两次之间该缓冲区被改写过。}
  - {en: It is the slot of a queue through which other data rotates., zh: 该缓冲区属于还要轮流存放其他数据的队列。}
  - {en: "The bytes in GM may have changed, by a store or on another core.", zh: GM 中的数据可能已被本核的搬出或其他核改写。}
  - {en: Only the first turn does it., zh: 只有第一轮执行。}
thresholds:
  min_repeated_share: 0.4 # of a line's calls, that must find their bytes in UB already
messages:
  run_load:
    en: "In case {case}, {repeats} of these {calls} loads fetch what the buffer still holds: {size} in all."
    zh: "用例 {case} 中，此处 {calls} 次搬入有 {repeats} 次搬的是缓冲区里已有的数据，共 {size}。"
  run_fill:
    en: "In case {case}, {repeats} of these {calls} fills write what the buffer still holds: {size} in all."
    zh: "用例 {case} 中，此处 {calls} 次填充有 {repeats} 次写的是缓冲区里已有的值，共 {size}。"
  load:
    en: "Every turn of the loop at {loop} loads the same bytes of {name}, and nothing overwrites them in between."
    zh: "{loop} 的循环每轮都搬入 {name} 的同一段数据，而其间并没有代码改写它。"
  fill:
    en: "Every turn of the loop at {loop} fills {name} with the same value, and nothing overwrites it in between."
    zh: "{loop} 的循环每轮都用同一个值填充 {name}，而其间并没有代码改写它。"
advice:
  en: Load or fill it once before the loop, and keep the tensor until the loop ends. A queue then needs only one buffer.
  zh: 在循环之前搬入或填充一次，并保留该张量直到循环结束。这样对应的队列只需一块缓冲。
source:
  - hicann/cann-samples, rms_norm_quant_story (1.13x from loading the weights once, on Ascend 950)
examples:
  given:
    kernel: |
      class Kernel {
          __aicore__ void Run(int rows) {
              for (int row = 0; row < rows; row++)
                  Row(row * n);
          }
          __aicore__ void Row(int at) {
              LocalTensor<float> x = xBuf.Get<float>();
              LocalTensor<float> w = weights.AllocTensor<float>();
              DataCopy(x, xGm[at], n);
              DataCopy(w, wGm, n);
              weights.EnQue(w);
              w = weights.DeQue<float>();
              Div(x, w, x, n);
              weights.FreeTensor(w);
          }
          int n;
          TBuf<TPosition::VECCALC> xBuf;
          TQue<TPosition::VECIN, 1> weights;
          GlobalTensor<float> xGm, wGm;
      };
    run:
      {time_us: 30, cores_busy: 1, sites: [{at: "(w, wGm", api: DataCopy, kind: copy_in, calls: 50}],
       habits: [{kind: reload, at: "(w, wGm", calls: 49, bytes: 401408}]}
    what_if: {rarer_lines: 1.13}
  match:
    - {why: the same weights for each row, at: "(w, wGm"}
    - {why: the same numerator for each row, edit: ["DataCopy(w, wGm", "Duplicate(w, 1.0f", "TQue<TPosition::VECIN, 1>", "TBuf<>"], at: Duplicate}
    - why: the last tile is shorter
      edit: ["DataCopy(w, wGm, n", "Duplicate(w, 1.0f, min(n, total - at)", "TQue<TPosition::VECIN, 1>", "TBuf<>"]
    - why: a helper only reads them
      edit: ["Div(x, w, x, n)", "Scale(x, w)", "int n;", "void Scale(LocalTensor<float> a, LocalTensor<float> b) { Mul(a, a, b, n); } int n;"]
    - {why: a run gives the gain, run: {}, at: "(w, wGm", speedup: [1.12, 1.14]}
    - why: the outermost loop that it could leave
      edit: ["for (int row", "for (int batch = 0; batch < rows; batch++)\nfor (int row"]
      says: ":3 loads"
    - {why: "minor without a run: a single block", edit: ["DataCopy(w, wGm, n)", "DataCopy(w, wGm, 8)"]}
    - why: "minor without a run: one load for a loop of tiles"
      edit: ["DataCopy(x, xGm[at], n);", "", "Div(x, w, x, n);", "for (int t = 0; t < n; t++) { DataCopy(x, xGm[at + t * n], n); Div(x, w, x, n); }"]
    - why: "minor without a run: a loop that only clears GM"
      edit: ["DataCopy(x, xGm[at], n);", "", "DataCopy(w, wGm", "Duplicate(w, 0.0f", "Div(x, w, x, n)", "DataCopy(xGm[at], w, n)", "TQue<TPosition::VECIN, 1>", "TBuf<>"]
  no_match:
    - {why: other weights for each row, edit: ["(w, wGm", "(w, wGm[at]"], verdict: unknown}
    - {why: the tensor is moved on, edit: ["DataCopy(w", "wGm.SetGlobalBuffer(base + at); DataCopy(w"], verdict: unknown}
    - {why: an offset in a member, edit: ["(w, wGm, n);", "(w, wGm[next], n); next += n;", "int n;", "int n, next;"], verdict: unknown}
    - {why: it is overwritten, edit: ["Div(x, w", "Div(w, w"], verdict: unknown}
    - {why: it is overwritten by another name, edit: ["Div(", "auto rest = w[8]; Exp(rest, x, n); Div("], verdict: unknown}
    - why: another dtype's branch overwrites it
      verdict: unknown
      edit: ["Div(x, w, x, n);", "\n#if ORIG_DTYPE_X == DT_FLOAT\nDiv(x, w, x, n);\n#else\nDiv(w, w, x, n);\n#endif\n"]
    - why: a derived class may overwrite it
      verdict: unknown
      edit: ["Div(x, w, x, n);", "static_cast<Derived *>(this)->Mix();", "class Kernel", "struct Wide { void Mix() { Exp(w, w, 8); } };\ntemplate <class Derived> class Kernel"]
    - {why: it is a reduction's scratch, edit: ["Div(x, w, x", "ReduceSum(x, x, w"], verdict: unknown}
    - why: other data rotates through the queue
      verdict: unknown
      edit: ["FreeTensor(w);", "FreeTensor(w); auto b = weights.AllocTensor<float>(); DataCopy(b, xGm[at], n);"]
    - {why: the loop stores to it, edit: ["weights.FreeTensor", "DataCopy(wGm, x, n); weights.FreeTensor"], verdict: unknown}
    - {why: another core may store to it, edit: ["weights.FreeTensor", "SyncAll(); weights.FreeTensor"], verdict: unknown}
    - {why: only the first turn loads, edit: ["DataCopy(w", "if (at == 0) DataCopy(w"], verdict: unknown}
    - {why: a loop of one turn, edit: ["row < rows", "row < 1"], verdict: unknown}
    - why: a constant that Muls could take is rule 3.7
      verdict: unknown
      edit: ["DataCopy(w, wGm", "Duplicate(w, 2.0f", "Div(", "Mul(", "TQue<TPosition::VECIN, 1>", "TBuf<>"]
    - {why: a fill of a queue's slot, edit: ["DataCopy(w, wGm", "Duplicate(w, 1.0f"], verdict: unknown}
    - why: a helper overwrites them
      verdict: unknown
      edit: ["Div(x, w, x, n)", "Scale(x, w)", "int n;", "void Scale(LocalTensor<float> a, LocalTensor<float> b) { Mul(b, a, b, n); } int n;"]
    - why: a repeat now and then
      run: {habits: [{kind: reload, at: "(w, wGm", calls: 2, bytes: 16384}]}
      verdict: clean
