id: "3.6"
stage: api
title: {en: Element loop over UB, zh: 逐元素遍历 UB}
why:
  en: The scalar unit takes about 11 cycles to read or write one element of UB, where a vector call handles 256 B a cycle. A vector call on one element is no better, since it pays the whole latency of an instruction. An Add is 179 times faster with vector calls than with a loop of GetValue and SetValue.
  zh: 标量单元读写 UB 中的一个元素约需 11 个周期，而矢量指令每周期可处理 256 B。只处理一个元素的矢量调用同样低效，因为每次都要付出完整的指令延迟。Add 改用矢量指令后，比 GetValue 和 SetValue 循环快 179 倍。
not_when:
  - {en: There is one access for a row or a tile., zh: 每行或每个 tile 只访问一次。}
  - {en: The loop covers a tail of less than a block., zh: 循环只处理不足一个 block 的尾部。}
  - {en: It moves elements between offsets that are not 32 B aligned., zh: 在未按 32 B 对齐的偏移之间搬移元素。}
  - {en: The vector unit lacks the dtype., zh: 矢量单元不支持该数据类型。}
  - {en: "It is a scatter, a search or a scan.", zh: 循环是 scatter、查找或前缀扫描。}
  - {en: "It also reaches GM, which is rule 2.5.", zh: 循环同时访问 GM，这属于规则 2.5。}
check: element_loop
fix: agent
priority: 90
messages:
  run:
    en: "{api} works on UB one element at a time: {calls} times in case {case}, which keeps a core busy for {busy_us} of {time_us} us."
    zh: "{api} 逐个元素访问 UB：用例 {case} 中共 {calls} 次，单核因此耗时 {busy_us} us（总耗时 {time_us} us）。"
  run_narrow:
    en: "{api} is called {calls} times in case {case}, on no more than {size} each, where one repeat takes 256 B."
    zh: "用例 {case} 中 {api} 被调用 {calls} 次，每次最多只处理 {size}，而一次迭代可处理 256 B。"
  loop:
    en: "The loop at line {line} goes over {tensor} in UB one element at a time, on the scalar unit."
    zh: "第 {line} 行的循环通过标量单元逐个元素遍历 UB 中的 {tensor}。"
  narrow:
    en: "The loop at line {line} calls {api} on one block at most in each turn, where one repeat takes eight."
    zh: "第 {line} 行的循环每轮调用 {api} 最多只处理一个 block，而一次迭代可处理八个。"
advice:
  en: Work on the whole tile with vector calls. Duplicate fills, Cast converts, Compare and Select replace a branch, Gather permutes, and the reductions find sums and maxima.
  zh: 用矢量指令处理整个 tile：填充用 Duplicate，类型转换用 Cast，分支用 Compare 加 Select，重排用 Gather，求和与求最值用归约指令。
source:
  - asc-devkit, add_high_performance (179x from a scalar loop to vector calls)
examples:
  given:
    kernel: |
      __aicore__ void Run(LocalTensor<float> x, LocalTensor<float> z, GlobalTensor<float> zGm, int n, int k) {
          DataCopy(x, zGm, n);
          float sum = 0;
          for (int i = 0; i < n; i++) {
              z.SetValue(i, x.GetValue(i) * 2);
          }
          DataCopy(zGm, z, n);
      }
    run:
      {time_us: 101, mean_core_us: 100, cores_busy: 8,
       sites: [{at: GetValue, api: GetValue, kind: scalar_ub, dtype: float32, calls: 80000, bytes: 320000, busy_us: 90}]}
    what_if: {vectorised: 40}
  match:
    - {why: arithmetic on each element, at: GetValue}
    - {why: the call operator, edit: ["z.SetValue(i, x.GetValue(i) * 2)", "z(i) = x(i) * 2"]}
    - {why: a sum, edit: ["z.SetValue(i, x.GetValue(i) * 2)", "sum += x.GetValue(i)"]}
    - {why: a fill for each row, edit: ["x.GetValue(i) * 2", "0", "for (", "while (k--) for ("]}
    - why: a vector call on one element
      edit: ["z.SetValue(i, x.GetValue(i) * 2)", "Exp(z[i * 8], x[i * 8], 1)"]
      says: calls Exp
    - {why: most of the time goes there, run: {}, speedup: [39, 41]}
    - why: narrow calls in a run
      edit: ["z.SetValue(i, x.GetValue(i) * 2)", "Exp(z[i * 8], x[i * 8], k)"]
      run: {sites: [{at: Exp, api: Exp, kind: vector, dtype: float32, calls: 80000, bytes: 320000, max_bytes: 4}]}
      says: no more than 4 B
    - why: "minor without a run: the rows of a small square matrix"
      edit: ["for (", "for (int r = 0; r < n; r++) for (", "z.SetValue(i, x.GetValue(i) * 2)", "sum += x.GetValue(r * n + i)"]
    - why: a long row leads before the rows of such a matrix
      edit: ["float sum = 0;", "float sum = 0; for (int r = 0; r < k; r++) for (int c = 0; c < k; c++) sum += z(r * k + c);"]
      at: GetValue
    - why: "minor without a run: what the vector path leaves"
      edit: ["for (", "if (k) { Muls(z, x, 2.0f, n); return; } for ("]
  no_match:
    - why: one access for a row
      edit: ["z.SetValue(i, x.GetValue(i) * 2)", "Muls(z[i * k], z[i * k], x.GetValue(i), k)"]
      verdict: clean
    - {why: a tail, edit: ["int i = 0", "int i = n / 8 * 8"]}
    - {why: padding, edit: ["int i = 0; i < n", "int i = n; i < (n + 7) / 8 * 8", "x.GetValue(i) * 2", "0"], verdict: clean}
    - {why: what vector calls have left, edit: ["int i = 0", "int i = k"], verdict: unknown}
    - {why: a table, edit: ["x.GetValue(i) * 2", "i * 0.5f"], verdict: unknown}
    - {why: a special case, edit: ["for (", "if (k) Muls(z, x, 2.0f, n); else for ("], verdict: unknown}
    - {why: a shape, edit: ["float sum = 0", "float shape[9]", "z.SetValue(i, x.GetValue(i) * 2)", "shape[i] = x.GetValue(i)"], verdict: unknown}
    - {why: steps towards one number, edit: ["z.SetValue(i, x.GetValue(i) * 2)", "Mul(z, z, x, 1)"]}
    - {why: a window whose length is data, edit: ["i < n", "i < int(z.GetValue(k))"]}
    - {why: a histogram, edit: ["float sum = 0", "int bins[9]", "z.SetValue(i, x.GetValue(i) * 2)", "bins[int(x.GetValue(i))]++"]}
    - {why: a move to an unaligned place, edit: ["(i, x.GetValue(i) * 2)", "(k + i, x.GetValue(i))"]}
    - {why: 64-bit integers, edit: ["Tensor<float>", "Tensor<int64_t>"]}
    - {why: a scatter, edit: ["(i, x.GetValue(i) * 2)", "(int(x.GetValue(i)), 1)"]}
    - {why: a search, edit: ["z.SetValue(i, x.GetValue(i) * 2)", "if (x.GetValue(i) > 0) break"]}
    - {why: a running sum, edit: ["z.SetValue(i, x.GetValue(i) * 2)", "sum += x.GetValue(i); z.SetValue(i, sum)"]}
    - {why: a recurrence, edit: ["x.GetValue(i) * 2", "z.GetValue(i - 1) * 2"]}
    - {why: a loop that reaches GM, edit: ["z.SetValue", "zGm.SetValue"]}
    - why: 64-bit integers in a run
      run: {sites: [{at: GetValue, api: GetValue, kind: scalar_ub, dtype: int64, calls: 80000, busy_us: 90}]}
