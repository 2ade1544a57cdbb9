id: "2.5"
stage: datacopy
title: {en: Element-wise GM access, zh: 逐元素访问 GM}
why:
  en: GetValue, SetValue and raw pointers reach GM through the scalar unit, which fetches 64 B at a time and waits for each fetch. The copy engines and the vector unit stand idle meanwhile. An Add of two large tensors is 179 times faster with vector calls than with a scalar loop.
  zh: GetValue、SetValue 和裸指针都通过标量单元访问 GM，每次只取 64 B 且必须等待返回，其间搬运单元和矢量单元都在空闲。两个大张量的 Add 改用矢量指令后，比标量循环快 179 倍。
not_when:
  - {en: "There is one access for a row, a tile or a launch.", zh: 每行、每个 tile 或每次启动只访问一次。}
  - {en: "The loop reads a shape, a tiling struct or the tail after the whole blocks.", zh: 循环读取的是 shape、tiling 结构体或整块之后的尾部。}
  - {en: The loop is a search., zh: 循环是一次查找。}
check: element_access
fix: agent
priority: 95
messages:
  run:
    en: "{api} reaches GM one element at a time: {calls} times in case {case}, which keeps a core busy for {busy_us} of {time_us} us."
    zh: "{api} 逐个元素访问 GM：用例 {case} 中共 {calls} 次，单核因此耗时 {busy_us} us（总耗时 {time_us} us）。"
  read:
    en: "The loop at line {line} reads {tensor} from GM one element at a time, on the scalar unit."
    zh: "第 {line} 行的循环通过标量单元逐个元素读取 GM 上的 {tensor}。"
  write:
    en: "The loop at line {line} writes {tensor} to GM one element at a time, on the scalar unit."
    zh: "第 {line} 行的循环通过标量单元逐个元素写入 GM 上的 {tensor}。"
advice:
  en: Move a tile into UB with DataCopyPad, work on it with vector calls, and copy the result out. Order the copies with a queue or with flags.
  zh: 用 DataCopyPad 把一个 tile 搬入 UB，用矢量指令计算后再整体搬出，并用队列或同步标志保证先后顺序。
source:
  - asc-devkit, add_high_performance (179x from a scalar loop to vector calls)
examples:
  given:
    kernel: |
      __aicore__ void Run(GlobalTensor<float> xGm, LocalTensor<float> local, __gm__ float *raw, int n) {
          for (int i = 0; i < n; i++) {
              local.SetValue(i, xGm.GetValue(i));
          }
      }
    run:
      {time_us: 101, mean_core_us: 100, cores_busy: 8,
       sites: [{at: GetValue, api: GetValue, kind: scalar_gm, calls: 80000, bytes: 320000, busy_us: 90}]}
    what_if: {vectorised: 12}
  match:
    - {why: GetValue on a global tensor, at: GetValue, says: reads xGm}
    - {why: a raw pointer, edit: ["xGm.GetValue(i)", "raw[i]"]}
    - {why: a store, edit: ["local.SetValue(i, xGm.GetValue(i))", "xGm(i) = 0"], says: writes xGm}
    - why: a short window inside a long loop
      edit: ["for (int i = 0; i < n; i++)", "for (int o = 0; o < n; o++) for (int i = 0; i < 3; i++)"]
    - why: a vector call on the one element is no bulk work
      edit: ["local.SetValue(i, xGm.GetValue(i));", "local.SetValue(0, xGm.GetValue(i)); Exp(local, local, 1);"]
    - {why: most of the time goes there, run: {}, speedup: [11.9, 12.1]}
    - why: an unrolled loop in a helper does more than the store
      edit: ["__aicore__ void Run", "__aicore__ float Sum(__gm__ float *w, int n) { float s = 0; int k = 0; for (; k + 1 < n; k += 2) s += w[k] + w[k + 1]; return s; }\n__aicore__ void Run",
             "for (int i", "for (int j = 0; j < n; j++) local(j) = Sum(raw, n);\nExp(local, local, n);\nfor (int i", "local.SetValue(i, xGm.GetValue(i))", "xGm(i) = local(i)"]
      says: reads w
    - why: the branch that the mode picks
      edit: ["for (", "const int mode = 2; if (mode == 1) for (int j = 0; j < n; j++) local(j) = raw[j];\nelse for ("]
      says: reads xGm
    - why: a long loop does more than deeper short ones
      edit: ["for (int i = 0; i < n; i++) {", "for (int o = 0; o < n; o++) for (int a = 0; a < 2; a++) for (int b = 0; b < 2; b++) local(o) = raw[o + a + b];\nfor (int o = 0; o < n; o++) for (int i = 0; i < n; i++) {"]
      says: reads xGm
    - why: "minor without a run: a scattered update beside vector work"
      edit: ["for (", "Exp(local, local, n); for (", "local.SetValue(i, xGm.GetValue(i))", "int at = local.GetValue(i); xGm.SetValue(at, xGm.GetValue(at) + 1)"]
    - why: "minor without a run: a record's fields go to a slot that the data choose"
      edit: ["for (", "Exp(local, local, n); int slot = local.GetValue(0); for (", "local.SetValue(i, xGm.GetValue(i))", "float field = raw[i * n]; xGm.SetValue(slot * n + i, field)"]
    - why: a whole row goes to such a slot
      edit: ["for (", "Exp(local, local, n); int slot = local.GetValue(0); for (", "local.SetValue(i, xGm.GetValue(i))", "float field = raw[i]; xGm.SetValue(slot * n + i, field)"]
  no_match:
    - {why: a local tensor, edit: ["xGm.GetValue(i)", "local.GetValue(i)"]}
    - {why: one read for a launch, edit: ["for (int i = 0; i < n; i++)", "int i = 0;"]}
    - {why: one read for a row, edit: ["local.SetValue(i, xGm.GetValue(i))", "Adds(local, local, xGm.GetValue(i), n)"]}
    - {why: the same element every time, edit: ["xGm.GetValue(i)", "xGm.GetValue(0)"]}
    - why: lengths that are read beside the copies
      edit: ["Tensor<float> xGm", "Tensor<int32_t> xGm", "for (", "DataCopy(local, xGm, n); for ("]
      verdict: unknown
    - {why: a remainder, edit: ["i < n", "i < n % 64"]}
    - {why: one value for each core, edit: ["i < n", "i < GetBlockNum()"]}
    - {why: a diagonal, edit: ["local.SetValue(i, xGm.GetValue(i))", "xGm.SetValue(i * n + i, 1)"], verdict: unknown}
    - {why: a last tile, edit: ["for (", "if (n == 64) DataCopy(local, xGm, n); else for ("], verdict: unknown}
    - why: results that one core gathers
      verdict: unknown
      edit: ["for (", "DataCopy(local, xGm, n); if (GetBlockIdx() == 0) for ("]
    - {why: what the copies have left, edit: ["for (int i = 0", "int done = n & ~63; DataCopy(local, xGm, done); for (int i = done"], verdict: unknown}
    - why: one read for a row of a scalar loop
      verdict: unknown
      edit: ["for (", "DataCopy(local, xGm, n); for (", "local.SetValue(i, xGm.GetValue(i));", "float bias = xGm.GetValue(i); for (int j = 0; j < n; j++) local(j) = bias;"]
    - {why: a search, edit: ["for (int i = 0; i < n; i++)", "while (low < n)"]}
    - {why: the words of a tiling struct, edit: ["i < n", "i < sizeof(Tiling) / 4"]}
    - {why: the same with two counters, edit: ["i < n; i++", "i < sizeof(Tiling) / 4; i++, raw++"], verdict: clean}
    - why: indices that are written beside vector work
      edit: ["Tensor<float> xGm", "Tensor<int32_t> xGm", "for (", "Exp(local, local, n); for (", "local.SetValue(i, xGm.GetValue(i))", "xGm.SetValue(i, i)"]
      verdict: unknown
    - {why: the axes of a shape, edit: ["i < n", "i < 8"]}
    - {why: the tail after the whole blocks, edit: ["int i = 0", "int i = n / 8 * 8"]}
    - why: as many reads as copies
      run:
        sites: [{at: GetValue, api: GetValue, kind: scalar_gm, calls: 8000, busy_us: 50},
                {at: SetValue, api: DataCopy, kind: copy_in, calls: 8000, bytes: 8000000}]
