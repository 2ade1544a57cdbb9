id: G11
stage: guards
title: {en: Cores write the same bytes or the same 64 B line, zh: 多核写同一地址或同一 64 B cache line}
why:
  en: "A core writes back whole 64 B lines of its data cache, so two cores that store scalars into one line lose data at random, as do two that write the same bytes. A run shows it as the fault core_race."
  zh: "每个核以 64 B cache line 为单位写回数据。两个核向同一行写标量，或写同一地址，都会随机丢失数据。运行时表现为 core_race 故障。"
not_when:
  - {en: "The two writers are pipes of one core, which is G12.", zh: "两次写入来自同一个核的不同流水，属于 G12。"}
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
