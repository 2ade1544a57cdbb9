# The plans of the rewrites in rewrites/cores/ and rewrites/retile/.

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
rewrite.retile.change_older:
  en: "{change} The listed chips that lack DataCopyPad keep DataCopy under an #else, which is not simulated; they still need whole 32 B blocks."
  zh: "{change}所列芯片中不支持 DataCopyPad 的，在 #else 分支中保留 DataCopy；该分支不会被仿真，且长度仍须是 32 B 的整数倍。"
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
rewrite.cores.waves:
  en: "Up to {limit} blocks run in waves on {cores} vector cores. Each wave starts anew, and cores are idle in the last."
  zh: "最多 {limit} 个 block 在 {cores} 个向量核上分批运行；每一批都要重新启动，最后一批还会有核空闲。"
rewrite.cores.change_regrouped:
  en: "{change} Each core's share is rounded up, so that its outputs start where a line of memory does."
  zh: "{change}每核任务量向上取整，使各核的输出都从内存行的边界开始。"
rewrite.cores.change_guarded:
  en: "{change} Where an item's scalar stores do not fill whole cache lines, the count stays at {limit}."
  zh: "{change}若一份任务的标量写入不能填满整条缓存行，则仍用 {limit} 个核。"

rewrite.least_work.title:
  en: "Start only as many cores as the input pays for"
  zh: "按输入规模决定启动的核数"
rewrite.least_work.read:
  en: "Every core adds to the time that a launch takes to start, and the count does not weigh that against the size of the input."
  zh: "每多启动一个核，头开销就多一分，而现有的核数没有结合输入规模来权衡这部分开销。"
rewrite.least_work.observed:
  en: "A case with a blockDim of {used} takes {launch_us} us to start, for {core_us} us of work on each core. Another count balances the two better."
  zh: "某用例的 blockDim 为 {used}，启动耗时 {launch_us} us，每个核工作 {core_us} us。换一个核数能更好地平衡两者。"
rewrite.least_work.change:
  en: "Bound `{cores}` by the square root of the number of elements over {length}, where one more core costs as much to start as it saves."
  zh: "把 `{cores}` 限制在“元素个数除以 {length}”的平方根以内：到了这个核数，再多启动一个核的开销就抵消了它省下的时间。"
rewrite.least_work.change_threshold:
  en: "{change} That also decides when one core is enough, instead of `{test}`."
  zh: "{change}何时只用一个核也由该值决定，不再取决于 `{test}`。"
rewrite.least_work.risk:
  en: "Low: the tiling runs as it would on a chip with fewer cores. The best value rests on what a core costs to start, which a card should confirm."
  zh: "低：切分逻辑与在核数较少的芯片上运行时相同。最佳取值取决于每个核的启动开销，宜在真实卡上确认。"

rewrite.align.title:
  en: "Start each core's share on a 512 B line"
  zh: "让每核数据从 512 B 边界开始"
rewrite.align.read:
  en: "`{share}` is no multiple of 512 B, so cores start inside a line of GM, and their copies touch more lines than they need."
  zh: "`{share}` 不是 512 B 的整数倍，各核会从 GM 行的中间开始，搬运涉及的行数多于所需。"
rewrite.align.change:
  en: "Round `{share}` up to a multiple of {grain} elements."
  zh: "把 `{share}` 向上取整到 {grain} 个元素的整数倍。"
rewrite.align.change_uneven:
  en: "Have `{share}` deal out whole 512 B lines, if the total consists of those and every core gets one."
  zh: "当总量是 512 B 的整数倍且每个核都能分到一行时，让 `{share}` 按整行分配。"
rewrite.align.risk_uneven:
  en: "Low: the total is rounded as before, and other lengths are split as before. Big and small cores differ by a line instead of a block."
  zh: "低：总量的取整方式不变，其他长度仍按原方式切分。大核与小核相差一行，而不再是一个块。"
rewrite.align.risk:
  en: "Low: the last share is clamped already. On a small input, fewer cores get work."
  zh: "低：最后一份数据原本就会截断。输入较小时，分到任务的核会变少。"
