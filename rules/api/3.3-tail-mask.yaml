id: "3.3"
stage: api
title: {en: Hand-made main and tail masks, zh: 手动拆分主块与尾块的掩码}
why:
  en: With a mask and repeats, a length that is not a whole number of repeats takes two instructions, a division, a branch and two settings of the mask. In counter mode one instruction takes the number of elements. On Atlas A2, every call that is given a count runs in that mode.
  zh: 使用掩码加迭代次数时，长度不是整数次迭代就需要两条指令、一次除法、一个分支和两次掩码设置。Counter 模式下一条指令直接接收元素个数；在 Atlas A2 上，所有传入元素个数的接口都工作在该模式。
not_when:
  - {en: The call already takes a count of elements., zh: 调用传入的已经是元素个数。}
  - {en: "Its strides or its bit mask carry meaning, as in a broadcast.", zh: 步长或逐位掩码另有用途，例如用于广播。}
check: tail_mask
fix: mechanical
priority: 15
messages:
  pair:
    en: "{api} is issued for the whole repeats here, and again for the remainder at line {line}, though its operands are contiguous."
    zh: "{api} 的操作数是连续的，却在此处处理整数次迭代，又在第 {line} 行单独处理剩余部分。"
  run:
    en: "This {api} does only the remainder of the call before it, {calls} times in case {case}, though their operands are contiguous."
    zh: "此处的 {api} 只处理上一次调用的剩余部分（用例 {case} 中共 {calls} 次），而两者的操作数是连续的。"
advice:
  en: Make one call with the count of elements, such as Add(z, x, y, count). It sets counter mode and restores the mask itself.
  zh: 改为一次传入元素个数的调用，例如 Add(z, x, y, count)。该接口会自行设置 Counter 模式并恢复掩码。
source:
  - Ascend/agent-skills, ascendc-operator-performance-optim
  - asc-devkit, the operator practice guide, on counter mode (less scalar and vector time; no figure is in the text)
examples:
  given:
    kernel: |
      __aicore__ void Run(LocalTensor<half> x, LocalTensor<half> y, LocalTensor<half> z, int n) {
          BinaryRepeatParams strides;
          int repeats = n / 128, done = repeats * 128, tail = n % 128;
          Add(z, x, y, 128, repeats, strides);
          if (tail > 0) {
              Add(z[done], x[done], y[done], tail, 1, strides);
          }
      }
    run: {time_us: 10, sites: [{at: "Add(z[done]", api: Add, kind: vector, calls: 500, bytes: 24000}]}
    what_if: {free_lines: 1.08}
  match:
    - {why: whole repeats and a remainder, at: "Add(z, x"}
    - {why: strides that are spelt out, edit: ["strides;", "strides{1, 1, 1, 8, 8, 8};"]}
    - why: masks that are set beforehand
      edit: ["Add(z, x, y, 128", "SetVectorMask<half>(128); Add<half, false>(z, x, y, MASK_PLACEHOLDER",
             "Add(z[done], x[done], y[done], tail", "SetVectorMask<half>(tail); Add<half, false>(z[done], x[done], y[done], MASK_PLACEHOLDER"]
    - {why: a remainder that ran, run: {}, speedup: [1.07, 1.09]}
  no_match:
    - {why: counts, edit: ["128, repeats, strides", "done", "tail, 1, strides", "tail"], verdict: clean}
    - {why: a broadcast, edit: ["strides;", "strides{1, 1, 0, 8, 8, 0};"]}
    - {why: strides that are set later, edit: ["strides;", "strides; strides.src1RepStride = 0;"]}
    - {why: other tensors, edit: ["x[done], y[done]", "y[done], x[done]"]}
    - {why: lengths that never leave a remainder, run: {sites: []}}
    - {why: no vector call, edit: ["Add(", "Other("], verdict: not_applicable}
