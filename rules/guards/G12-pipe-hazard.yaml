id: G12
stage: guards
title: {en: Pipes use the same memory with no order, zh: 流水之间访问同一内存却未同步}
why:
  en: "The pipes of a core run side by side. Without a queue or a flag between them, one may read memory before another has written it. A run shows it as the fault pipe_hazard."
  zh: "核内各条流水并行执行。二者之间没有队列或同步事件时，一条流水可能在另一条写完之前就读取数据。运行时表现为 pipe_hazard 故障。"
not_when:
  - {en: "The compiler orders the two itself, as it does two vector calls.", zh: "编译器会自动保证二者的顺序，如两次矢量计算之间。"}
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
