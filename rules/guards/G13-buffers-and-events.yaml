id: G13
stage: guards
title: {en: Buffers or events are exhausted or unbalanced, zh: buffer 或 event 超限、未配对}
why:
  en: "A core has few queue buffers and event ids, and a wait that nothing answers never ends. A run shows a breach as a deadlock within a core, or as the fault api_limit of a queue or flag."
  zh: "每个核的队列 buffer 和 event id 数量有限，得不到响应的等待永远不会结束。运行时表现为核内的 deadlock，或队列、同步事件的 api_limit 故障。"
not_when:
  - {en: "The wait is for another core, which is G14.", zh: "等待的对象是其他核，属于 G14。"}
faults:
  - {kind: deadlock, cause: 'queue|\bWaitFlag'}
  - {kind: api_limit, cause: 'queue|TPipe|event id|a flag joins|second set|no wait|shared id|is given a tensor'}
advice:
  en: Keep to 8 queue buffers for a position and 64 in all, and pair each AllocTensor, EnQue and SetFlag on every path.
  zh: 每个 position 最多 8 块队列 buffer、总共最多 64 块；每条路径上的 AllocTensor、EnQue、SetFlag 都要配对。
source: asc-devkit, the API pages on TQue, InitBuffer and SetFlag
examples:
  match:
    - {why: an empty queue, fault: {kind: deadlock, cause: "finds its queue empty"}}
    - {why: a flag that is set twice, fault: {kind: api_limit, cause: "second set"}}
  no_match:
    - {why: a core that misses a barrier, fault: {kind: deadlock, cause: "Every core must reach SyncAll."}}
