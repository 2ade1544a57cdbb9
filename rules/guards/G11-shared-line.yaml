id: G11
stage: guards
title: {en: Cores write the same bytes or the same 64 B line, zh: 多核写同一地址或同一 64 B cache line}
faults:
  - {kind: core_race}
advice:
  en: Give each core whole 64 B lines of its own, or collect the values in UB and copy them out.
  zh: 让每个核独占完整的 64 B cache line，或先在 UB 中汇总再整体搬出。
source: asc-devkit, the API page on GlobalTensor SetValue
examples:
  match:
    - {why: scalar stores into one line, fault: {kind: core_race, cause: "shared line"}}
  no_match:
    - {why: two pipes of one core, fault: {kind: pipe_hazard}}
