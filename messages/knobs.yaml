# The plans of the knob search (rewrites/knobs/). A "bare" constant is a literal without a name.
knobs.title.named:
  en: "Set {name} to {new}"
  zh: "将 {name} 改为 {new}"
knobs.title.bare:
  en: "Use {new} for {old} in {name}"
  zh: "将 {name} 中的 {old} 改为 {new}"
knobs.change.named:
  en: "{name} goes from {old} to {new} ({places})."
  zh: "{name} 由 {old} 改为 {new}（{places}）。"
knobs.change.bare:
  en: "The literal {old} in {name} becomes {new} ({places})."
  zh: "{name} 中的字面量 {old} 改为 {new}（{places}）。"
knobs.change.separator:
  en: " With it: "
  zh: "同时，"
knobs.why.fewer_copies:
  en: "A core makes {copies} copies of {bytes} on average and uses {used} of {ub} of UB. Larger tiles pay the fixed cost of a copy less often."
  zh: "每核搬运 {copies} 次，平均每次 {bytes}，UB 用了 {used}（共 {ub}）。加大分块可减少搬运次数，摊薄每次搬运的固定开销。"
knobs.why.overlap:
  en: "A core makes only {copies} copies, of {bytes} on average, so its pipes have little to overlap. With smaller tiles, computing starts sooner and runs beside the copies."
  zh: "每核只搬运 {copies} 次，平均每次 {bytes}，流水难以重叠。减小分块可让计算更早开始，并与搬运并行。"
knobs.why.more_cores:
  en: "Only {busy} of {cores} vector cores have work, and this constant holds the number down."
  zh: "{cores} 个向量核中只有 {busy} 个在工作，核数受该常量限制。"
knobs.why.fewer_cores:
  en: "Each of the {busy} busy cores has so little to do that starting it may cost more than it saves."
  zh: "参与计算的 {busy} 个核各自的工作量很小，启动开销可能大于并行带来的收益。"
knobs.why.unknown:
  en: "This constant sets the length of the copies. There is no trace to tell which length is best, so its neighbours are tried."
  zh: "该常量决定每次搬运的长度。目前没有执行轨迹可判断最佳长度，因此尝试相邻的取值。"
knobs.risk.tile:
  en: "Tails fall in other places, another shape or dtype may no longer fit UB, and a sum over tiles may round differently."
  zh: "尾块的位置会改变；其他形状或数据类型可能放不进 UB；跨分块求和的舍入结果可能不同。"
knobs.risk.cores:
  en: "The shares of the cores change, which can expose a wrong tail or two cores writing the same line."
  zh: "各核分到的数据范围会改变，可能暴露尾块处理错误，或多个核写同一缓存行的问题。"
knobs.why.unseen:
  en: "This constant reaches the tiling. The source does not show which value is best, so its neighbours are timed."
  zh: "该常量参与 tiling 计算。从源码看不出哪个取值最好，因此对相邻的取值逐一计时。"
knobs.why.stated:
  en: "optim.yaml lists these values to try."
  zh: "optim.yaml 中列出了这些待尝试的取值。"
knobs.why.rule:
  en: "Timed with each value, the small cases and the large ones are fastest with different ones."
  zh: "逐个取值计时后发现，小用例与大用例的最佳取值不同。"
knobs.title_rule.named:
  en: "Choose {name} by the input's size"
  zh: "按输入规模选择 {name}"
knobs.title_rule.bare:
  en: "Choose the {old} in {name} by size"
  zh: "按输入规模选择 {name} 中的 {old}"
knobs.change_rule:
  en: "In place of {old}, {name} has {small} for a first input of fewer than {threshold} elements, and else {large} ({places})."
  zh: "{name} 原为 {old}：现在第一个输入少于 {threshold} 个元素时取 {small}，否则取 {large}（{places}）。"

knobs.query.title:
  en: "Take the size of UB from the platform"
  zh: "改为向平台查询 UB 大小"
knobs.query.why:
  en: "The host cuts its tiles from a fixed {old}, so the buffers take {used} of {ub}. Larger tiles pay the fixed cost of a copy less often."
  zh: "主机侧按固定的 {old} 分块，缓冲区只用了 {used}（共 {ub}）。加大分块可摊薄每次搬运的固定开销。"
knobs.query.change:
  en: "The {old} at {at} becomes what GetCoreMemSize() answers, less {reserve}."
  zh: "{at} 处的 {old} 改为 GetCoreMemSize() 的返回值减去 {reserve}。"
