id: G9
stage: guards
title: {en: Output not fully written or access out of range, zh: 输出未写满或访问越界}
why:
  en: "An output that is not fully written, or an access beyond a tensor, can pass a test by luck. A run shows it as the fault unwritten_output, uninitialized, input_modified, or out_of_bounds in GM."
  zh: "输出没有写满或访问越过张量边界，都可能侥幸通过测试。运行时表现为 unwritten_output、uninitialized、input_modified 或 GM 上的 out_of_bounds 故障。"
not_when:
  - {en: "The overrun is in UB, which is G10.", zh: "越界发生在 UB 中，属于 G10。"}
faults:
  - {kind: unwritten_output}
  - {kind: uninitialized}
  - {kind: input_modified}
  - {kind: out_of_bounds}
advice:
  en: Cover the remainder of the split and of the last tile, move tails with DataCopyPad, and fill a buffer before you read it.
  zh: 处理好核间切分和最后一个 tile 的余数，尾块用 DataCopyPad 搬运，读取 buffer 前先写入。
source: asc-devkit, the API pages on DataCopy and AllocTensor
examples:
  match:
    - {why: a remainder that no core takes, fault: {kind: unwritten_output, cause: "output"}}
    - {why: a tail that is rounded up, fault: {kind: out_of_bounds, cause: "GM write of x"}}
  no_match:
    - {why: an overrun in UB, fault: {kind: out_of_bounds, cause: "UB write"}}
