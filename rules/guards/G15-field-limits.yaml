id: G15
stage: guards
title: {en: An argument is beyond what its instruction takes, zh: 参数超出指令字段的范围}
why:
  en: "An instruction keeps only the low bits of an argument that is too large, such as a blockCount above 4095. A run shows it as the fault api_limit."
  zh: "参数超出字段范围时（如 blockCount 大于 4095），指令只保留其低位。运行时表现为 api_limit 故障。"
not_when:
  - {en: "The limit is one of queues, barriers or tiling data, which are G13, G14 and G18.", zh: "超限的是队列、核间同步或 tiling 数据，分别属于 G13、G14、G18。"}
faults:
  - {kind: api_limit}
advice:
  en: Split the call, or use the form with wider fields, such as DataCopyExtParams. The fault names the limit.
  zh: 拆分调用，或改用字段更宽的接口（如 DataCopyExtParams）。具体上限见故障信息。
source: asc-devkit, the API pages on DataCopy, DataCopyPad and repeat forms
examples:
  match:
    - {why: too many rows, fault: {kind: api_limit, cause: "has a blockCount of"}}
  no_match:
    - {why: a flag that is set twice, fault: {kind: api_limit, cause: "second set"}}
