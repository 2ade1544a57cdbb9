id: "5.3"
stage: pipeline
title: {en: Synchronous Iterate, zh: 同步方式调用 Iterate}
why:
  en: In a kernel that uses both kinds of core, each synchronous Iterate is a message from the vector core to the cube core, and each waits while the other works. Asynchronously there is one message, and the cube core runs ahead. No timing is published.
  zh: MIX kernel 中，每次同步 Iterate 都要由 Vector 核向 Cube 核发一条消息，两者轮流等待。异步方式只发一条消息，Cube 核可以提前计算。官方未给出性能数据。
not_when:
  - {en: "The loop has no vector work to overlap, as in a kernel for the cube alone.", zh: 循环中没有可并行的矢量计算，如纯 Cube kernel。}
  - {en: There is only one block., zh: 只有一个基本块。}
check: sync_iterate
fix: agent
priority: 55
messages:
  loop:
    en: "{name} is iterated synchronously, so the cube core idles while the vector core works on each block."
    zh: "{name} 以同步方式迭代，Vector 核处理每个基本块时 Cube 核都在空等。"
advice:
  en: Call Iterate<false> and GetTensorC<false>, after SetWorkspace with room for the core's whole result. The host must reserve that workspace.
  zh: 先用 SetWorkspace 提供能容纳单核全部结果的空间，再调用 Iterate<false> 和 GetTensorC<false>。该 workspace 需在 host 侧申请。
source:
  - Ascend/agent-skills, ascendc-operator-performance-optim
  - asc-devkit, the operator practice guide
examples:
  given:
    kernel: |
      __aicore__ void Run(LocalTensor<float> block, GlobalTensor<float> out, int n) {
          while (mm.Iterate()) {
              mm.GetTensorC(block);
              Muls(block, block, 2.0f, n);
          }
      }
  match:
    - {why: the default, at: Iterate}
    - {why: spelt out, edit: ["mm.Iterate()", "mm.template Iterate<true>()"]}
    - {why: the work is a library routine, edit: ["Muls(block, block, 2.0f, n)", "RmsNorm(block, block, gamma, 0.1f, tiling)"]}
  no_match:
    - {why: asynchronous, edit: ["mm.Iterate()", "mm.template Iterate<false>()"], verdict: clean}
    - {why: nothing to overlap, edit: ["Muls(block, block, 2.0f, n);", "", "C(block)", "C(out)"], verdict: clean}
    - {why: one block of each product, edit: ["while (mm.Iterate()) {", "for (int i = 0; i < n; i++) { mm.SetTensorA(a[i]); mm.Iterate();"]}
    - {why: one block, edit: [while, if]}
    - {why: a mode that is set elsewhere, edit: ["mm.Iterate()", "mm.template Iterate<MODE>()"], verdict: unknown}
    - {why: the whole product at once, edit: ["mm.Iterate()", "mm.IterateAll(out)"], verdict: not_applicable}
