id: G6
stage: guards
title: {en: Repeat count above 255, zh: repeatTime 超过 255}
why:
  en: "The instruction has 8 bits for its repeat count, so a larger count wraps round and work is skipped. The count is taken from constants, or from a run."
  zh: "指令的 repeat 次数只有 8 位，超出后会回绕，导致漏算。该次数取自源码中的常量或实际运行。"
not_when:
  - {en: "The call takes an element count.", zh: "接口以元素个数为参数。"}
  - {en: "It is ReduceSum, ReduceMax or ReduceMin, which take any count.", zh: "接口是 ReduceSum、ReduceMax 或 ReduceMin，它们不受此限制。"}
check: repeat_limit
thresholds:
  max_repeat: 255
messages:
  too_many:
    en: "{api} is given {repeats} repeats, but the hardware counts only to {limit}, and would skip work in silence."
    zh: "{api} 的 repeatTime 为 {repeats}，而硬件最多支持 {limit}，超出的部分会被静默漏算。"
advice:
  en: Use the form that takes an element count, or split the call into runs of at most 255 repeats.
  zh: 改用按元素个数计算的接口，或把调用拆成每次不超过 255 个 repeat。
source:
  - Ascend/agent-skills, ascendc-operator-performance-optim
  - asc-devkit, the API pages on repeat counts
examples:
  given:
    kernel: |
      constexpr int TILE = 8192;
      __aicore__ void Compute(LocalTensor<float> y, LocalTensor<float> x, int n) {
          uint8_t repeats = TILE / 64;
          Add(y, x, x, 64, repeats, {1, 1, 1, 8, 8, 8});
      }
  match:
    - {why: "a doubled tile, narrowed to 8 bits", edit: ["8192", "16384"], at: Add}
    - {why: a cast does not help, edit: ["64, repeats,", "64, static_cast<uint8_t>(300),"]}
    - {why: strides given one by one, edit: ["Add(", "WholeReduceSum(y, x, 64, 512, 1, 1, 8); Add("]}
    - {why: an old breach grows, before: ["8192", "16384"], edit: ["16384", "32768"]}
    - why: a count that only the run shows
      edit: ["TILE / 64", "n / 64"]
      run_before: {}
      run: {sites: [{at: Add, api: Add, kind: vector, max_repeat: 256}]}
  no_match:
    - {why: exactly 255, edit: ["8192", "16320"]}
    - {why: the form with an element count, edit: ["64, repeats, {1, 1, 1, 8, 8, 8}", "32768"]}
    - {why: a count that is clamped, edit: ["uint8_t repeats = TILE / 64;", "int repeats = 512; if (repeats > 255) repeats = 255;"]}
    - {why: a generous cap on the length, edit: ["TILE / 64", "(n < 65536 ? n : 65536) / 64"]}
    - {why: ReduceSum takes any count, edit: ["Add(", "ReduceSum(y, x, y, 64, 512, 8); Add("]}
