# The plans of the rewrites. A title is a commit's subject: imperative, under 60 characters.

rewrite.retile.title:
  en: "Size the tiles for UB and handle the tail"
  zh: "按 UB 容量重新切分并处理尾块"
rewrite.retile.title_cores:
  en: "Re-tile with a tail and use all vector cores"
  zh: "重新切分、处理尾块并用满向量核"
rewrite.retile.read:
  en: "`{split}` and its tiles only work for lengths that divide evenly, which ties down both the core count and the size of a copy."
  zh: "`{split}` 及其分块只适用于能整除的长度，核数和单次搬运量都因此受限。"
rewrite.retile.observed:
  en: "A slow case runs on {used} of {cores} vector cores and copies at most {copy} at a time. Neither can be chosen freely while `{split}` and its tiles must divide evenly."
  zh: "较慢的用例使用 {cores} 个向量核中的 {used} 个，单次最多搬运 {copy}。只要 `{split}` 及其分块仍要求整除，两者就都无法自由调整。"
rewrite.retile.change:
  en: "Round each core's share up to 512 B and clamp its end; work in tiles of {tile} elements (up to {ub} of UB); move the last, shorter tile with DataCopyPad."
  zh: "每核数据量向上对齐到 512 B 并截断末尾；每块 {tile} 个元素（最多占用 {ub} UB）；较短的尾块用 DataCopyPad 搬运。"
rewrite.retile.change_cores:
  en: "{tiles} Take the core count from the platform instead of {limit}, with at least {least} elements for each core."
  zh: "{tiles}核数不再固定为 {limit}，改为从平台查询，且每核至少处理 {least} 个元素。"
rewrite.retile.risk:
  en: "Low: every element is computed as before. The last tile and cores without work are new paths, and checks that only demanded an even split are removed."
  zh: "低：每个元素的计算方式不变。尾块和无任务的核是新增路径；仅用于要求整除的检查会被删除。"

rewrite.cores.title:
  en: "Take the core count from the platform"
  zh: "从平台查询核数"
rewrite.cores.read:
  en: "The launch uses at most {limit} of {cores} vector cores, though the kernel can share its work among more."
  zh: "启动时最多使用 {cores} 个向量核中的 {limit} 个，而 kernel 可以把任务分给更多的核。"
rewrite.cores.observed:
  en: "The launch uses at most {limit} of {cores} vector cores. In a slow case a core works for {core_us} us, while memory could deliver all the data in {memory_us} us."
  zh: "启动时最多使用 {cores} 个向量核中的 {limit} 个。较慢的用例中单核耗时 {core_us} us，而按内存带宽搬完全部数据只需 {memory_us} us。"
rewrite.cores.change:
  en: "Replace the limit of {limit} cores by GetCoreNumAiv()."
  zh: "把 {limit} 核的上限改为 GetCoreNumAiv()。"
rewrite.cores.change_bounded:
  en: "Replace the limit of {limit} cores by GetCoreNumAiv(), with at least {least} work items for each core."
  zh: "把 {limit} 核的上限改为 GetCoreNumAiv()，且每核至少分到 {least} 份任务。"
rewrite.cores.change_busy:
  en: "{change} Shares are rounded up, so cores that would be left without work are not started."
  zh: "{change}每核任务量向上取整，因此不启动分不到任务的核。"
rewrite.cores.change_even:
  en: "{change} The kernel needs even shares, so take the most cores that give them, and {limit} as before if none do."
  zh: "{change}kernel 要求均分，因此取能均分任务的最大核数；若都不能均分，仍用 {limit} 个核。"
rewrite.cores.risk:
  en: "Medium: the split at {at} must hold for the new count, and every further core takes time to start, which small inputs feel."
  zh: "中：{at} 处的切分必须对新的核数成立；每多用一个核都会增加启动开销，小输入对此较敏感。"
