id: G13
stage: guards
title: {en: Buffers or events are exhausted or unbalanced, zh: buffer 或 event 超限、未配对}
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
