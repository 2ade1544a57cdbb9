id: "3.8"
stage: api
title: {en: Scalar round trip for each row or tile, zh: 每行或每个 tile 都回读标量}
why:
  en: To read a reduction's result, the scalar unit waits until the vector unit has finished. It issues nothing meanwhile, not even the next load, so the pipes take turns. A softmax that keeps its maxima and sums in UB is about 1.4 times faster.
  zh: 标量单元要读取归约结果，就必须等矢量单元执行完毕，其间无法发射任何指令，连下一次搬入也不行，各流水只能轮流工作。softmax 把最大值与总和留在 UB 中之后约快 1.4 倍。
not_when:
  - {en: It happens once in a launch., zh: 每次启动只发生一次。}
  - {en: Many rows are reduced before their results are read., zh: 先归约完多行，再统一读取结果。}
  - {en: "The result decides what runs next, or its index is wanted.", zh: 结果决定后续执行哪条路径，或需要结果的下标。}
check: round_trip
fix: agent
priority: 55
thresholds:
  min_trips_per_core: 3 # fewer belong to the launch, not to its rows
messages:
  run:
    en: "{api} waits for a reduction's result {calls} times in case {case}, and the scalar unit issues nothing meanwhile."
    zh: "用例 {case} 中 {api} 共等待归约结果 {calls} 次，其间标量单元无法发射任何指令。"
  loop:
    en: "In every turn of the loop, the scalar unit waits here for the result of {api} at line {line}, and issues nothing meanwhile."
    zh: "循环的每一轮，标量单元都在此等待第 {line} 行 {api} 的结果，其间无法发射任何指令。"
advice:
  en: Keep the results in UB. Reduce several rows at once with WholeReduce calls, spread the results with Brcb, and apply them with a stride of 0. For a total over tiles, accumulate with Add or Max and reduce once at the end.
  zh: 把结果留在 UB 中：用 WholeReduce 一次归约多行，用 Brcb 展开结果，再以 0 步长参与计算。若是跨 tile 求总量，先用 Add 或 Max 累积，最后只归约一次。
source:
  - cann-samples, softmax_membase_story (1.46x and 1.43x from keeping the statistics in UB)
examples:
  given:
    kernel: |
      __aicore__ void Run(LocalTensor<float> x, LocalTensor<float> sum, LocalTensor<float> work, int rows, int n) {
          for (int row = 0; row < rows; row++) {
              ReduceSum(sum, x[row * n], work, n);
              float total = sum.GetValue(0);
              Muls(x[row * n], x[row * n], 1 / total, n);
          }
      }
    run:
      {time_us: 100, cores_busy: 8,
       sites: [{at: ReduceSum, api: ReduceSum, kind: vector, calls: 800, bytes: 3200000},
               {at: GetValue, api: GetValue, kind: scalar_ub, calls: 800, bytes: 3200}]}
    what_if: {kept_in_ub: 1.4}
  match:
    - {why: a sum for each row, at: GetValue}
    - {why: a wait for each row, run: {}, speedup: [1.39, 1.41]}
    - why: "minor without a run: a count for the scalar unit"
      edit: ["float total = sum.GetValue(0)", "int total = (int)sum.GetValue(0)"]
  no_match:
    - {why: once in a launch, edit: ["for (int row = 0; row < rows; row++)", "int row = 0;"], verdict: clean}
    - {why: another tensor, edit: ["sum.GetValue", "work.GetValue"], verdict: clean}
    - why: rows that are reduced together
      verdict: unknown
      edit: ["ReduceSum(sum, x[row * n], work, n);", "", "for (", "WholeReduceSum(sum, x, n, rows, 1, 1, 8); for ("]
    - {why: a result that steers, edit: ["Muls(", "if (total > 0) Muls("], verdict: clean}
    - {why: the place of a maximum, edit: ["ReduceSum(sum, x[row * n], work, n", "ReduceMax(sum, x[row * n], work, n, true"]}
    - why: once for each core
      run: {sites: [{at: GetValue, api: GetValue, kind: scalar_ub, calls: 8, bytes: 32}]}
    - {why: no reduction, edit: [ReduceSum, Mul], verdict: not_applicable}
