id: G12
stage: guards
title: {en: Pipes use the same memory with no order, zh: 流水之间访问同一内存却未同步}
faults:
  - {kind: pipe_hazard}
advice:
  en: Hand the tensor over through a queue, or put SetFlag and WaitFlag between the two pipes.
  zh: 通过队列传递该 tensor，或在两条流水之间加入 SetFlag 和 WaitFlag。
source: asc-devkit, the API pages on synchronisation within a core
examples:
  match:
    - {why: a load and a vector call, fault: {kind: pipe_hazard}}
  no_match:
    - {why: a wait that nothing sets, fault: {kind: deadlock}}
