# The sentences of the summary and of the review.
opening.rounds: {en: "{kept} of {count} rounds kept.", zh: "共 {count} 轮，保留 {kept} 轮。"}
opening.no_card: {en: "Not yet measured on a card.", zh: "尚未在实卡上测量。"}
opening.faults:
  en: "The operator has faults or wrong results, on cases where the baseline has them too. `optim verify {op}` lists them."
  zh: "在基线同样有问题的用例上，算子存在故障或错误结果，可用 `optim verify {op}` 查看。"
opening.one_chip:
  en: "On {other} cores the baseline is wrong on, or refuses, {count} of these cases, so there they are not checked."
  zh: "在 {other} 核上，基线对其中 {count} 个用例出错或拒绝，因此这些用例未在该核数下检查。"
opening.newly_taken:
  en: "It now takes {count} generated cases that the baseline refused. They show no fault, but only a reference can check their values."
  zh: "算子现在接受了 {count} 个基线拒绝的生成用例。它们没有故障，但其数值只有参考实现才能检查。"
opening.apply: {en: "Take it: `optim apply {op}`", zh: "采用：`optim apply {op}`"}
opening.merge:
  en: "Take it: `optim apply {op}`, or `git merge {branch}`"
  zh: "采用：`optim apply {op}`，或 `git merge {branch}`"

findings.none: {en: "No rule found anything.", zh: "所有规则均未发现问题。"}
findings.state: {en: "State: {state}.", zh: "处理状态：{state}。"}
state.fixed: {en: "fixed in round {round}", zh: "已在第 {round} 轮解决"}
state.eased: {en: "eased in round {round}", zh: "已在第 {round} 轮缓解"}
state.gone: {en: "no longer reported", zh: "结果中不再报告"}
state.reverted: {en: "open; round {round} reverted", zh: "未解决，第 {round} 轮已回退"}
state.open: {en: "open", zh: "未解决"}
state.new: {en: "open; new in the result", zh: "未解决，优化后新出现"}
rules.clean: {en: "Checked and clean", zh: "检查通过"}
rules.not_applicable: {en: "Not applicable", zh: "不适用"}
rules.unknown: {en: "Cannot tell", zh: "无法判断"}

hypothesis.fact:
  en: "Fact ({clock}): the baseline's largest cost is {limit}."
  zh: "事实（{clock}）：基线最大的开销是{limit}。"
hypothesis.inference:
  en: "Inference: the findings above name the likely causes. Their gains are estimates until a round has tested them, and they do not multiply."
  zh: "推断：上述问题是可能的原因。其收益在经某一轮验证之前只是估计，且不能相乘。"
hypothesis.uncertainty:
  en: "Uncertainty: the times come from a model of the chip. It does not see the vendor compiler's work on scalar code, or what earlier kernels left in L2, so a gain below 10% is only probable."
  zh: "不确定性：耗时来自芯片模型。模型看不到厂商编译器对标量代码的优化，也看不到前序算子留在 L2 中的数据，因此低于 10% 的收益只能算“可能”。"
plan.gate:
  en: "One change a round, the most promising first. A change is kept if it breaks no guard, builds, is right on {cores} and on {other} cores wherever the baseline is, adds no fault, gains {least}% on average, and slows no case by both {percent}% and {time} us."
  zh: "每轮只做一项修改，预期收益大的优先。保留条件：不违反禁止项；编译通过；在 {cores} 核与 {other} 核上，凡基线正确之处均正确；不引入故障；平均收益不低于 {least}%；没有用例同时变慢 {percent}% 和 {time} us 以上。"

conditions.chip:
  en: "Chip: {soc}, {cores} vector cores, {ub} of UB each. Back end: {backend} ({why})."
  zh: "芯片：{soc}，{cores} 个 Vector 核，每核 UB {ub}。后端：{backend}（{why}）。"
conditions.sources: {en: "Sources: `{branch}`, commit {commit}.", zh: "源码：`{branch}`，提交 {commit}。"}
conditions.edited:
  en: "Sources: `{branch}`, commit {commit}, which is HEAD with your uncommitted edits."
  zh: "源码：`{branch}`，提交 {commit}，即 HEAD 加上尚未提交的修改。"
conditions.cases:
  en: "Workload: {count} cases from {file} (SHA-256 {digest}), contiguous and 512 B aligned, with seed {seed}."
  zh: "工作负载：{file} 中的 {count} 个用例（SHA-256 {digest}），内存连续且 512 B 对齐，随机种子 {seed}。"
conditions.reference: {en: "Reference: {file}, in {python}.", zh: "参考实现：{file}，{python}。"}
conditions.no_reference:
  en: "Reference: none. Expected values are the baseline's own, without the elements that depend on uninitialised memory."
  zh: "参考实现：无。期望值取自基线自身的输出，不含依赖未初始化内存的元素。"
conditions.tolerances: {en: "Tolerances (T): {list}.", zh: "误差阈值（T）：{list}。"}
conditions.versions:
  en: "Versions: optim {version}; {compiler}; CANN and torch_npu unknown, and not used."
  zh: "版本：optim {version}；{compiler}；CANN 与 torch_npu 未知（未使用）。"
conditions.flags: {en: "Compiler flags: `{flags}`", zh: "编译参数：`{flags}`"}
conditions.command: {en: "Command: `{command}`", zh: "运行命令：`{command}`"}

times.caption:
  en: "Times are simulated, for one call. The floor is the time that the operator's inputs and outputs need at the chip's bandwidth."
  zh: "耗时均为单次调用的模拟值。带宽下限是按芯片带宽搬运算子输入与输出所需的时间。"
times.pipes:
  en: "Each pipe's share is its busy time on the slowest core, over the whole call. Pipes overlap, so shares do not add up."
  zh: "各流水的占比为其在最慢的核上的忙碌时间除以整次调用的耗时。各流水相互重叠，占比不能相加。"
times.of: {en: "The code is that of `{branch}`, commit {commit}.", zh: "被测代码为 `{branch}`，提交 {commit}。"}
totals.mean:
  en: "Mean speed-up: {speedup} ({clock}; geometric mean over the cases)."
  zh: "平均提升：{speedup}（{clock}，各用例的几何平均）。"
verification.commands: {en: "To check the result again, from the project root:", zh: "在项目根目录下复核结果："}

limit.scalar: {en: "the scalar unit", zh: "标量单元"}
limit.vector: {en: "the vector unit", zh: "向量计算"}
limit.mte2: {en: "copying in (MTE2)", zh: "搬入（MTE2）"}
limit.mte3: {en: "copying out (MTE3)", zh: "搬出（MTE3）"}
limit.memory: {en: "memory bandwidth", zh: "内存带宽"}
limit.launch: {en: "the launch", zh: "启动开销"}
limit.host: {en: "the host code's tensor calls", zh: "主机侧的张量操作"}
insight.bottleneck:
  en: "{limit} in {cases} of {count} cases ({share}% of their time; busy cores: {cores})"
  zh: "{limit}（{count} 个用例中的 {cases} 个，占其耗时的 {share}%；工作核数 {cores}）"
insight.limit: {en: "The largest cost is {limit}.", zh: "最大的开销是{limit}。"}
insight.moved:
  en: "The largest cost was {before}. Now it is {after}."
  zh: "优化前最大的开销是{before}；现在是{after}。"
insight.floor:
  en: "It is {floor} above the bandwidth floor, or {both} counting the launch as part of the floor."
  zh: "耗时为带宽下限的 {floor}；把启动开销计入下限则为 {both}。"
insight.near_limit:
  en: "It is near the limit: {floor} above the bandwidth floor, or {both} counting the launch as part of the floor."
  zh: "已接近极限：耗时为带宽下限的 {floor}；把启动开销计入下限则为 {both}。"
insight.near_launch:
  en: "For cases of this size it is near the limit: {floor} above the bandwidth floor, but {both} counting the launch as part of the floor."
  zh: "就这种规模的用例而言已接近极限：耗时为带宽下限的 {floor}，但把启动开销计入下限则为 {both}。"
insight.no_floor: {en: "It moves no data, so it has no bandwidth floor.", zh: "算子没有搬运数据，因此没有带宽下限。"}
insight.loss:
  en: "Largest loss left: {title} (rule {rule}, {where}, about {gain})."
  zh: "剩余最大的损失：{title}（规则 {rule}，{where}，约 {gain}）。"
insight.no_loss: {en: "No rule can show a further gain of {least}% or more.", zh: "没有规则能确认 {least}% 以上的剩余收益。"}
insight.hot_line:
  en: "The busiest line is the {api} at {where} ({share}% of the time)."
  zh: "最耗时的代码是 {where} 处的 {api}（占 {share}%）。"
insight.gains:
  en: "Of the {speedup}, round {round} gave most ({gain}). Cases gain from {worst} (case {worst_case}) to {best} (case {best_case})."
  zh: "总加速 {speedup}，其中第 {round} 轮贡献最大（{gain}）。各用例的提升从 {worst}（用例 {worst_case}）到 {best}（用例 {best_case}）。"
insight.one_gain:
  en: "The {speedup} comes from round {round}. Cases gain from {worst} (case {worst_case}) to {best} (case {best_case})."
  zh: "总加速 {speedup} 全部来自第 {round} 轮。各用例的提升从 {worst}（用例 {worst_case}）到 {best}（用例 {best_case}）。"
insight.exact:
  en: "All {count} precision cases give exactly the expected values."
  zh: "全部 {count} 个精度用例的结果与期望值完全一致。"
insight.imprecise:
  en: "The worst of {count} precision cases uses {share}% of the standard's error limit. The baseline misses that limit on {imprecise}, so there the limit is twice its error."
  zh: "{count} 个精度用例中，误差最大者达到标准阈值的 {share}%。基线在其中 {imprecise} 个用例上超出该阈值，这些用例的阈值取基线误差的两倍。"
insight.accuracy:
  en: "The worst of {count} precision cases uses {share}% of the standard's error limit."
  zh: "{count} 个精度用例中，误差最大者达到标准阈值的 {share}%。"

next.rounds:
  en: "The last round still paid, so run `optim apply {op}` and then `optim run {op}` again. Stop when no round gains {least}%."
  zh: "最后一轮仍有收益：请执行 `optim apply {op}`，再执行一次 `optim run {op}`。停止条件：没有一轮的收益达到 {least}%。"
next.try:
  en: "Change {where} by hand. {advice} Judge it with `optim try {op} --patch FILE`. Stop, and drop the patch, if a precision case fails or it gains under {least}%."
  zh: "手工修改 {where}。{advice}用 `optim try {op} --patch FILE` 判定。停止条件：任一精度用例失败或收益不足 {least}%，即放弃该补丁。"
next.apply_and_try:
  en: "Run `optim apply {op}`, then change {where} by hand. {advice} Judge it with `optim try {op} --patch FILE`. Stop, and drop the patch, if a precision case fails or it gains under {least}%."
  zh: "先执行 `optim apply {op}`，再手工修改 {where}。{advice}用 `optim try {op} --patch FILE` 判定。停止条件：任一精度用例失败或收益不足 {least}%，即放弃该补丁。"
next.restructure:
  en: "Rewrite that part by hand so that it runs less often or on more cores, and judge it with `optim try {op} --patch FILE`. Stop, and drop the patch, if a precision case fails or it gains under {least}%."
  zh: "手工改写这一部分，减少其执行次数或分到更多的核上，再用 `optim try {op} --patch FILE` 判定。停止条件：任一精度用例失败或收益不足 {least}%，即放弃该补丁。"
next.confirm:
  en: "Run `optim confirm {op}` where there is a card, or with `--ssh HOST`. It times each kept or offered round there, and drops any that fails a precision case or shows no gain."
  zh: "在有实卡的机器上（或加 `--ssh HOST`）执行 `optim confirm {op}`。它会逐轮实测，精度用例失败或未测出收益的轮次将被剔除。"
next.measure:
  en: "Time the cases of {file} on a card, with `optim bench {op} --backend npu`. Stop tuning if they come within 30% of the times here; a larger gap points to something that the simulator cannot see."
  zh: "用 `optim bench {op} --backend npu` 在实卡上测量 {file} 中的用例。停止条件：实测与此处耗时相差不超过 30%，即停止调优；差距更大则说明存在模拟器看不到的因素。"

files.branches: {en: "Branches: {branches}", zh: "分支：{branches}"}
files.private_branches: {en: "Branches: {branches}, through `{git}`", zh: "分支：{branches}，通过 `{git}` 访问"}
example.written:
  en: "Wrote a sample project to {folder}, with the operators {operators}. Try:"
  zh: "已在 {folder} 生成示例项目，包含算子 {operators}。可以试试："
