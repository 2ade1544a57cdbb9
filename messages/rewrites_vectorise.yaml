# The plan of the vectoriser.

rewrite.vectorise.title:
  en: "Replace the element loops by copies and vector calls"
  zh: "用批量搬运和向量指令替换逐元素循环"
rewrite.vectorise.read:
  en: "The loops at {loops} read and write one element at a time on the scalar unit, where a vector call does 64 in a cycle."
  zh: "{loops} 处的循环在标量单元上逐个读写元素，而向量指令每个周期可处理 64 个。"
rewrite.vectorise.observed:
  en: "The loops at {loops} read and write one element at a time on the scalar unit, for up to {share}% of a core's time. A vector call does 64 elements in a cycle."
  zh: "{loops} 处的循环在标量单元上逐个读写元素，最多占单核耗时的 {share}%。向量指令每个周期可处理 64 个元素。"
rewrite.vectorise.change:
  en: "Run the loops at {loops} on tiles of {length} elements ({ub} of UB), with DataCopyPad and vector calls."
  zh: "把 {loops} 处的循环改为每次处理 {length} 个元素（占用 {ub} UB），使用 DataCopyPad 和向量指令。"
rewrite.vectorise.change_in_place:
  en: "Replace the loops at {loops} by vector calls on the kernel's own tensors."
  zh: "把 {loops} 处的循环替换为直接作用于 kernel 已有张量的向量指令。"
rewrite.vectorise.change_short:
  en: "{change} Fewer than {least} elements keep the old loop."
  zh: "{change}元素少于 {least} 个时仍走原循环。"
rewrite.vectorise.change_full:
  en: "{change} The old loops also remain for shapes that leave no room for the tiles."
  zh: "{change}对于 UB 放不下这些分块的 shape，仍走原循环。"
rewrite.vectorise.risk:
  en: "Medium: each element goes through the same steps as before, but the moves and their flags are new. The scalar unit and the vector calls are ordered by the compiler's automatic synchronisation."
  zh: "中：每个元素的计算步骤不变，但搬运及其同步标志是新增的。标量单元与向量指令之间的顺序依赖编译器的自动同步。"
rewrite.vectorise.risk_sums:
  en: "Medium: sums are added in another order, so their last bits may differ, and the moves and their flags are new. The scalar unit and the vector calls are ordered by the compiler's automatic synchronisation."
  zh: "中：求和顺序改变，结果的末几位可能不同；搬运及其同步标志是新增的。标量单元与向量指令之间的顺序依赖编译器的自动同步。"
rewrite.single_calls.title:
  en: "Replace element loops over UB by single calls"
  zh: "用单条指令替换 UB 上的逐元素循环"
rewrite.single_calls.risk:
  en: "Low: the calls store the same bits as the loops did. They are ordered against the scalar unit and other vector calls by the compiler's automatic synchronisation."
  zh: "低：这些指令写入的比特与原循环相同。它们与标量单元及其他向量指令之间的顺序依赖编译器的自动同步。"
