# Runs whose times are measured, and `optim confirm`.
backend.card: {en: "a card is present", zh: "本机有 NPU 卡"}
backend.configured: {en: "a card is configured", zh: "已配置 NPU 卡"}
backend.command: {en: "no card found, and optim.yaml has a command", zh: "未发现 NPU 卡，optim.yaml 中配置了命令"}
backend.program: {en: "optim does not run a stand-alone program on a card", zh: "optim 不在实卡上运行独立程序"}
backend.trace: {en: "a review reads the simulator's trace", zh: "排查需要模拟器的执行轨迹"}
backend.resumed: {en: "as the run began", zh: "沿用本次运行开始时的后端"}
progress.measuring_backend: {en: "Back end: {backend}, on {soc} ({why})", zh: "后端：{backend}，芯片 {soc}（{why}）"}
progress.unscreened: {en: "Going on without the simulator: {why}", zh: "不使用模拟器继续：{why}"}
progress.real_build: {en: "Building {op} with the project's own build", zh: "正在用项目自身的构建流程编译 {op}"}
progress.time: {en: "Timing", zh: "正在计时"}
progress.time_baseline: {en: "Timing the baseline", zh: "正在测量基线"}
progress.time_result: {en: "Timing the result against the baseline", zh: "正在交错测量结果与基线"}
stale.environment: {en: "torch or torch_npu changed", zh: "torch 或 torch_npu 已变"}
stale.timing: {en: "the timing settings changed", zh: "计时设置已变"}

gate.measured_faster:
  en: "The mean is {speedup}x (99% interval {low} to {high}). {faster} of {count} cases are faster and {slower} slower."
  zh: "平均 {speedup}x（99% 置信区间 {low} 至 {high}）。{count} 个用例中 {faster} 个更快，{slower} 个更慢。"
gate.measured_no_gain:
  en: "The mean is {speedup}x (99% interval {low} to {high}), with {faster} of {count} cases faster and {slower} slower. Keeping takes a lower bound above 1, and more cases faster than slower."
  zh: "平均 {speedup}x（99% 置信区间 {low} 至 {high}），{count} 个用例中 {faster} 个更快，{slower} 个更慢。保留要求置信下限大于 1，且更快的用例多于更慢的。"
gate.loss_in_doubt:
  en: "That may be noise, but it is beyond the limits. More sweeps would settle it."
  zh: "这可能是噪声，但已超过阈值。增加 sweeps 可以确认。"
gate.fails_timed: {en: "It fails when it is timed, in {why}", zh: "计时过程中失败：{why}"}
gate.retracted:
  en: "It was kept, and failed in a later measurement, in {why}"
  zh: "本轮曾被保留，但在之后的测量中失败：{why}"
gate.not_repeated:
  en: "It was kept, but the last measurement puts the result at {speedup}x of the baseline, which is no gain."
  zh: "本轮曾被保留，但最后一次测量中结果相对基线仅为 {speedup}x，没有收益。"
gate.on_retracted:
  en: "It rests on a round that has failed since."
  zh: "它所基于的轮次在之后的测量中失败。"
reason.proposer_failed: {en: "not tried", zh: "未尝试"}
rounds.simulated: {en: "{speedup}, simulated.", zh: "{speedup}（模拟）。"}
rounds.replays: {en: "Round {round} of run {run}", zh: "第 {run} 次运行的第 {round} 轮"}
word.unknown_chip: {en: "chip unknown", zh: "芯片未知"}
label.origin: {en: "Origin", zh: "来源"}
label.simulated: {en: "Simulated", zh: "模拟结果"}

confirm.conflict:
  en: "It builds on a round that did not hold, in {files}."
  zh: "它依赖于未通过复核的轮次（{files}）。"
confirm.failed_before:
  en: "It was wrong in run {run}, and no later pass cancels that: {why}"
  zh: "它在第 {run} 次运行中出错，之后即使通过也不能抵消：{why}"
confirm.nothing: {en: "Run {run} kept nothing and offers nothing, so there is nothing to confirm.", zh: "第 {run} 次运行没有保留或留待上卡判定的修改，无需复核。"}
confirm.still_applied:
  en: "Your working tree has the result of run {run}, with rounds that did not hold. `optim apply {op}` takes those out."
  zh: "工作区中已有第 {run} 次运行的结果，其中包含未通过复核的轮次。执行 `optim apply {op}` 可将其撤除。"
confirm.branch_stays:
  en: "Do not merge `{branch}`, which does not have this result: {why}"
  zh: "请勿合并 `{branch}`，该分支未更新为本次结果：{why}"
apply.replaced:
  en: "Applied run {run} ({speedup}, {clock}) to the working tree, in place of the result that it judged again. Nothing is staged or committed."
  zh: "已将第 {run} 次运行的结果（{speedup}，{clock}）写入工作区，替换了复核前的结果，未暂存也未提交。"
apply.withdrawn:
  en: "No round held in run {run}, so they are all taken out of the working tree. Nothing is staged or committed."
  zh: "第 {run} 次运行中没有轮次通过复核，已将它们全部从工作区撤除，未暂存也未提交。"
opening.regime: {en: "Times are of {regime}.", zh: "计时方式：{regime}。"}
findings.simulated:
  en: "The figures in these findings are simulated, and their gains are estimates."
  zh: "以下排查发现中的数据均为模拟值，预期收益为估计值。"
findings.static:
  en: "These findings come from the source alone."
  zh: "以下排查发现仅来自源码审查。"
opening.confirms:
  en: "{kept} of the {count} rounds that run {run} kept or offered in the simulator hold."
  zh: "第 {run} 次运行在模拟器中保留或留待上卡判定的共 {count} 轮，其中 {kept} 轮通过复核。"
opening.confirmed:
  en: "Run {run} has measured it since, and its result is the one to take: `optim log {op} --run {run}`."
  zh: "第 {run} 次运行已对其实测复核，请以该结果为准：`optim log {op} --run {run}`。"
opening.confirm: {en: "Check it on a card: `optim confirm {op}`", zh: "在实卡上复核：`optim confirm {op}`"}
opening.offered:
  en: "Rounds that may be faster, but rest on constants that are not calibrated: {count}. Let a card judge the run: `optim confirm {op}`"
  zh: "另有 {count} 轮可能更快，但其收益依赖未校准的常数。请在实卡上判定：`optim confirm {op}`"
opening.flaky:
  en: "The baseline is right on only one of its two calls on {count} of these cases."
  zh: "基线在其中 {count} 个用例的两次调用中只有一次正确。"
apply.confirmed:
  en: "Run {run} was judged again by measurement, so that result is taken."
  zh: "第 {run} 次运行已经过实测复核，因此采用复核后的结果。"
stop.confirmed: {en: "Every round that run {run} kept or offered has been judged.", zh: "第 {run} 次运行保留或留待上卡判定的各轮均已复核。"}
stop.confirm_interrupted:
  en: "This run is not finished. `optim confirm {op}` goes on with it."
  zh: "本次复核尚未完成，可用 `optim confirm {op}` 继续。"

precision.on_card: {en: "Each was called {calls} times on the card.", zh: "每个用例在实卡上调用 {calls} 次。"}
precision.screened:
  en: "The simulator looked for faults on {count}."
  zh: "模拟器在 {count} 个用例上检查了故障。"
precision.in_simulator: {en: "They ran in the simulator, not on a card.", zh: "这些用例在模拟器中运行，未在实卡上运行。"}
precision.none: {en: "None of optim's precision cases ran.", zh: "未运行 optim 的精度用例。"}
precision.unscreened: {en: "The simulator did not look for faults: {why}", zh: "模拟器未检查故障：{why}"}
precision.own_tests:
  en: "The project's own tests (`{source}`): {passed} passed, {failed} failed, {skipped} skipped."
  zh: "项目自带的测试（`{source}`）：通过 {passed}，失败 {failed}，跳过 {skipped}。"
precision.own_test: {en: "Own test {name}: {status}. {message}", zh: "自带测试 {name}：{status}。{message}"}
precision.of_card:
  en: "The code is that of `{branch}`. Each case was called {calls} times on the card, with fresh device memory poisoned."
  zh: "被测代码为 `{branch}`。每个用例在实卡上调用 {calls} 次，新分配的设备内存均预先填入毒值。"
not_run.simulator_faults:
  en: "races, hazards and accesses out of bounds that do not show in the outputs, and the other number of cores. The simulator does not take this code."
  zh: "不体现在输出中的竞争、流水冲突与越界访问，以及另一种核数。模拟器无法运行这份代码。"
not_run.card_precision:
  en: "optim's precision cases on a card. There, only your `check` command, if you gave one, looks at the results."
  zh: "在实卡上运行 optim 的精度用例。实卡上的结果仅由你的 `check` 命令（如已配置）检查。"
not_run.library_hash:
  en: "which code your commands timed, and by which clock. optim takes their word."
  zh: "你的命令实际测量的是哪份代码、使用哪种时钟。optim 直接采信其输出。"
not_run.own_tests:
  en: "those of the project's own tests that skip themselves. A skip is no pass."
  zh: "项目自带测试中被跳过的部分。跳过不算通过。"

method.profiler:
  en: "Method: device time from torch_npu.profiler, as the union of a call's kernel intervals; {regime}. The median of {samples} samples in {sweeps} sweeps, each after {warmup} warm-ups, on the same inputs, with L2 evicted before every sample. Sides take turns, forward and then in reverse. Host time is shown, and never used."
  zh: "方法：device 时间取自 torch_npu.profiler，为单次调用各 kernel 区间的并集；{regime}。分 {sweeps} 趟共采样 {samples} 次取中位数，每趟先预热 {warmup} 次，输入相同，每次采样前驱逐 L2。各实现先正序再逆序交错测量。Host 时间仅供参考，不参与判定。"
method.command:
  en: "Method: the times that your `measure` command prints, asked for as {regime} after {warmup} warm-ups. The median of {samples} samples or more, in at least {sweeps} sweeps. Sides take turns, forward and then in reverse."
  zh: "方法：耗时取自你的 `measure` 命令的输出，要求其采用 {regime}方式、预热 {warmup} 次后测量。至少分 {sweeps} 趟、采样 {samples} 次以上取中位数。各实现先正序再逆序交错测量。"
method.eager: {en: "eager launches", zh: "eager 下发"}
method.graph: {en: "replays of a captured graph", zh: "graph 回放"}
conditions.measuring:
  en: "Back end: {backend} ({why}), of optim {version}."
  zh: "后端：{backend}（{why}），optim {version}。"
conditions.card: {en: "Card: {soc}, device {device}. Environment: {place}.", zh: "实卡：{soc}，设备 {device}。环境：{place}。"}
conditions.card_versions:
  en: "Versions: CANN {cann}; driver {driver}; torch {torch}; torch_npu {torch_npu}; Python {python}."
  zh: "版本：CANN {cann}；驱动 {driver}；torch {torch}；torch_npu {torch_npu}；Python {python}。"
conditions.variables: {en: "Variables: `{list}`", zh: "环境变量：`{list}`"}
conditions.commands: {en: "Commands: `{commands}`", zh: "命令：`{commands}`"}
plan.measured_gate:
  en: "One change a round, the most promising first. A change is kept if it breaks no guard, builds, is right wherever the baseline is, adds no fault, has a mean gain whose 99% lower bound is above 1, and slows no case by both {percent}% and {time} us. The simulator screens, and the measurement decides."
  zh: "每轮只做一项修改，预期收益大的优先。保留条件：不违反禁止项；编译通过；凡基线正确之处均正确；不引入故障；平均加速的 99% 置信下限大于 1；没有用例同时变慢 {percent}% 和 {time} us 以上。模拟器负责筛选，以实测为准。"
hypothesis.measured: {en: "Fact (measured): {fact}", zh: "事实（实测）：{fact}"}

times.measured: {en: "Times are measured medians, for one call.", zh: "耗时均为单次调用的实测中位数。"}
times.together:
  en: "These were taken together at the end, so the baseline's may differ from its first measurement."
  zh: "这些数据在最后一并交错测得，因此基线耗时可能与首次测量不同。"
times.on_card: {en: "{op}, measured on {soc}.", zh: "{op}，在 {soc} 上实测。"}
times.no_reference: {en: "The reference has no time for case {case}: {why}", zh: "标杆在用例 {case} 上没有耗时：{why}"}
times.measured_pipes:
  en: "Shares are the profiler's, for each case's longest launch. Pipes overlap, so they do not add up."
  zh: "占比取自 profiler，对应各用例中耗时最长的 kernel。各流水相互重叠，占比不能相加。"
totals.interval: {en: "The 99% confidence interval is {low}x to {high}x.", zh: "99% 置信区间为 {low}x 至 {high}x。"}
totals.doubtful:
  en: "The 99% confidence interval is {low}x to {high}x, so this last measurement does not bear the gain out."
  zh: "99% 置信区间为 {low}x 至 {high}x，最后这次测量未能证实该收益。"
totals.reference:
  en: "Against the reference (its time over the operator's; geometric mean): {before} before, {after} now."
  zh: "vs 标杆平均比值（标杆耗时除以算子耗时，几何平均）：优化前 {before}，优化后 {after}。"
totals.no_reference: {en: "Against the reference: not tested.", zh: "vs 标杆平均比值：未测试。"}
insight.measured_pipe:
  en: "The busiest pipe on the card is {pipe} in {cases} of {count} cases ({share}% busy)."
  zh: "实卡上最忙的流水是{pipe}（{count} 个用例中的 {cases} 个，占比 {share}%）。"
insight.no_pipes: {en: "The measurement does not say which pipe is busiest.", zh: "测量结果未给出各流水的占比。"}
insight.noise:
  en: "Samples spread most on case {case}: the middle half covers {spread} of the median."
  zh: "用例 {case} 的样本波动最大：四分位距为中位数的 {spread}。"
insight.predicted:
  en: "The simulator predicted {predicted}, and the measurement gives {measured}."
  zh: "模拟器预测 {predicted}，实测 {measured}。"
next.take:
  en: "Take the result with `optim apply {op}`, and time it in your own model. Stop, and go back to `{baseline}`, if it gains nothing there."
  zh: "执行 `optim apply {op}` 采用结果，并在自己的模型中测量。停止条件：没有收益即回退到 `{baseline}`。"
next.patch:
  en: "Make one change by hand, and judge it with `optim try {op} --patch FILE`. Stop, and drop the patch, if a precision case fails or no gain is measured."
  zh: "手工做一项修改，再用 `optim try {op} --patch FILE` 判定。停止条件：任一精度用例失败或未测出收益，即放弃该补丁。"

# Other tools find the parts of the profiler report by their Chinese names.
title.profiler: {en: "性能评估结果 / Performance on the card", zh: "性能评估结果"}
title.card_verify_passed: {en: "{op}: passed (back end {backend}, {soc})", zh: "{op}：通过（后端 {backend}，{soc}）"}
title.card_verify_failed: {en: "{op}: FAILED (back end {backend}, {soc})", zh: "{op}：未通过（后端 {backend}，{soc}）"}
heading.predictions: {en: "Predicted beside measured", zh: "预测与实测对照"}
heading.upstream_times: {en: "性能对比 / Time per case", zh: "性能对比"}
heading.upstream_analysis: {en: "简短分析 / Analysis", zh: "简短分析"}
heading.all_cases: {en: "全量汇总 / All cases", zh: "全量汇总"}
heading.times_by_dtype: {en: "按数据类型汇总 / By dtype", zh: "按数据类型汇总"}
heading.samples: {en: "Samples", zh: "采样明细"}
column.median: {en: "Median (us)", zh: "中位数(us)"}
column.interval: {en: "99% interval", zh: "99% 置信区间"}
column.spread: {en: "Spread", zh: "波动"}
column.count: {en: "Samples", zh: "样本数"}
column.kernel_sum: {en: "Sum (us)", zh: "kernel 求和(us)"}
column.host: {en: "Host (us)", zh: "Host(us)"}
column.launches: {en: "Launches", zh: "kernel 数"}
column.measured: {en: "Measured", zh: "实测结果"}
column.simulated_baseline: {en: "Baseline, simulated (us)", zh: "基线模拟(us)"}
column.measured_baseline: {en: "measured", zh: "基线实测(us)"}
column.simulated_result: {en: "Result, simulated (us)", zh: "优化后模拟(us)"}
column.measured_result: {en: "measured", zh: "优化后实测(us)"}
column.upstream_dtype: DType
column.custom: {en: "自定义算子(us) / Operator", zh: "自定义算子(us)"}
column.native: {en: "标杆(us) / Reference", zh: "标杆(us)"}
column.ratio: {en: "加速比 / Speed-up", zh: "加速比"}
column.figure: {en: "Figure", zh: "指标"}
column.value: {en: "Value", zh: "值"}
column.case_count: {en: "Cases", zh: "用例数"}
column.mean_ratio: {en: "Mean speed-up (arithmetic)", zh: "平均加速比"}
column.wins: {en: "Operator faster", zh: "自定义算子更优"}
column.losses: {en: "Reference faster", zh: "标杆更优"}
