id: G10
stage: guards
title: {en: UB overflows or a buffer is overrun, zh: UB 溢出或 buffer 越界}
why:
  en: "The buffers must fit UB for every dtype and tiling key, and each access must stay in its own. A run shows a breach as the fault buffer_overflow, or out_of_bounds in UB."
  zh: "对每种数据类型和 tiling key，buffer 总量都不能超过 UB，且每次访问不能越出所在 buffer。运行时表现为 buffer_overflow 或 UB 上的 out_of_bounds 故障。"
not_when:
  - {en: "The overrun is in GM, which is G9.", zh: "越界发生在 GM 中，属于 G9。"}
faults:
  - {kind: buffer_overflow}
  - {kind: out_of_bounds, cause: '\b(UB|buffers?)\b'}
advice:
  en: Size the tiles for the widest dtype and every tiling key, and leave room for the scratch of library calls.
  zh: 按最宽的数据类型和每个 tiling key 确定 tile 大小，并为高阶 API 的临时空间留出余量。
source: asc-devkit, the API pages on InitBuffer and PopStackBuffer
examples:
  match:
    - {why: buffers that do not fit, fault: {kind: buffer_overflow}}
    - {why: an overrun into the next buffer, fault: {kind: out_of_bounds, cause: "UB write"}}
  no_match:
    - {why: an overrun in GM, fault: {kind: out_of_bounds, cause: "GM read of x"}}
