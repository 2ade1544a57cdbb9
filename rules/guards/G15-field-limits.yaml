id: G15
stage: guards
title: {en: An argument is beyond what its instruction takes, zh: 参数超出指令字段的范围}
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
