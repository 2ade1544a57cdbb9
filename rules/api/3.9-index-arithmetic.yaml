id: "3.9"
stage: api
title: {en: Heavy index arithmetic, zh: 下标计算开销大}
why:
  en: A division by a variable is among the scalar unit's slowest instructions, and the calls that need its result wait for it. That counts only where the scalar unit is the limit, so without a run the finding is minor. The simulator's cost of a division is not calibrated.
  zh: 除数为变量的除法是标量单元最慢的指令之一，依赖其结果的调用都要等待。只有标量单元是瓶颈时才有影响，因此未运行时只作为次要问题。仿真器中除法的开销未经校准。
not_when:
  - {en: The divisor is a constant., zh: 除数是常量。}
  - {en: The dividend does not change in the loop., zh: 被除数在循环中不变。}
  - {en: Rule 2.5 or 3.6 applies to the loop., zh: 该循环已属于规则 2.5 或 3.6。}
check: index_arithmetic
fix: agent
priority: 10
minor: true
thresholds:
  min_divisions: 2 # in one turn; a quotient and its remainder count as two
  min_turns_per_core: 32 # a shorter loop is not worth a replay
messages:
  run:
    en: "The loop at line {line} has {count} divisions or remainders by a variable, and makes {turns} turns in case {case}."
    zh: "第 {line} 行的循环含有 {count} 处除数为变量的除法或取余，用例 {case} 中共执行 {turns} 轮。"
  loop:
    en: "The innermost loop at line {line} has {count} divisions or remainders by a variable."
    zh: "第 {line} 行的最内层循环含有 {count} 处除数为变量的除法或取余。"
advice:
  en: Divide once before the loop, and then step the indices with a carry, or write a loop for each axis.
  zh: 在循环前只做一次除法，之后以进位方式递增各下标，或为每个轴各写一层循环。
source:
  - hicann/cann-samples, scalar_story (3% to 27% from less scalar work, on Ascend 950)
examples:
  given:
    kernel: |
      __aicore__ void Run(GlobalTensor<float> xGm, LocalTensor<float> x, int n, int width, int pitch) {
          for (int i = 0; i < n; i++) {
              int row = i / width, column = i % width;
              DataCopy(x[i * 16], xGm[row * pitch + column * 16], 16);
          }
      }
    run: {time_us: 100, cores_busy: 8, sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 8000, bytes: 512000}]}
    what_if: {scaled: 1.2}
  match:
    - {why: a quotient and a remainder, at: int row}
    - {why: a loop of many turns, run: {}, speedup: [1.19, 1.21], says: 8000 turns}
  no_match:
    - {why: a constant divisor, edit: ["/ width", "/ 24", "% width", "% 24"], verdict: clean}
    - {why: a steady dividend, edit: ["i / width", "n / width", "i % width", "n % width"]}
    - why: an element loop
      edit: ["DataCopy(x[i * 16], xGm[row * pitch + column * 16], 16)", "x.SetValue(i, xGm.GetValue(row * pitch + column))"]
    - {why: a loop that did not run, run: {sites: []}}
