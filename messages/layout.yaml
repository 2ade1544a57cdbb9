# Titles, headings, columns and small words of the reports.
join.sentences: {en: " ", zh: ""}
join.list: {en: ", ", zh: "、"}
join.label: {en: ": ", zh: "："}
join.stop: {en: ". ", zh: "。"}
clock.simulated: {en: "simulated", zh: "模拟"}
clock.measured: {en: "measured", zh: "实测"}
word.unknown: {en: "unknown", zh: "未知"}
word.not_tested: {en: "not tested", zh: "未测试"}
word.not_run: {en: "not run", zh: "未测试"}
word.pass: {en: "pass", zh: "通过"}
word.fail: {en: "fail", zh: "失败"}
word.skip: {en: "skip", zh: "跳过"}

headline.faster: {en: "{op}: {speedup} faster ({clock}, {soc})", zh: "{op} 性能优化报告：加速 {speedup}（{clock}，{soc}）"}
headline.probable:
  en: "{op}: {speedup} faster, a probable gain ({clock}, {soc})"
  zh: "{op} 性能优化报告：可能加速 {speedup}（{clock}，{soc}）"
headline.nothing: {en: "{op}: nothing worth keeping ({clock}, {soc})", zh: "{op} 性能优化报告：没有值得保留的修改（{clock}，{soc}）"}
headline.offered:
  en: "{op}: nothing kept, and a card must decide the rest ({clock}, {soc})"
  zh: "{op} 性能优化报告：未保留修改，其余需上卡判定（{clock}，{soc}）"
headline.unfinished: {en: "{op}: not finished ({clock}, {soc})", zh: "{op} 性能优化报告：尚未完成（{clock}，{soc}）"}
title.baseline: {en: "{op}: baseline ({clock}, {soc})", zh: "{op} 基线性能报告（{clock}，{soc}）"}
title.simulator: {en: "{op}: performance ({clock}, {soc})", zh: "{op} 性能评估结果（{clock}，{soc}）"}
title.precision: {en: "{op}: precision ({clock}, {soc})", zh: "{op} 精度验证报告（{clock}，{soc}）"}
title.review: {en: "{op}: review ({clock}, {soc})", zh: "{op} 优化排查报告（{clock}，{soc}）"}
title.static_review: {en: "{op}: review of the source only", zh: "{op} 优化排查报告（仅源码）"}
title.bench: {en: "{op}: time per case ({clock}, {soc})", zh: "{op} 各用例耗时（{clock}，{soc}）"}
title.profile: {en: "{op}: where the time goes ({clock}, {soc})", zh: "{op} 耗时分析（{clock}，{soc}）"}
title.verify_passed:
  en: "{op}: passed ({clock}, on {cores} and {other} cores)"
  zh: "{op}：通过（{clock}，{cores} 核与 {other} 核）"
title.verify_failed:
  en: "{op}: FAILED ({clock}, on {cores} and {other} cores)"
  zh: "{op}：未通过（{clock}，{cores} 核与 {other} 核）"

heading.findings: {en: "Findings", zh: "排查发现"}
heading.problems: {en: "Problems found, by expected gain", zh: "发现的问题（按预期收益排序）"}
heading.clean: {en: "Rules without a finding", zh: "已确认无问题"}
heading.notes: {en: "Design and other notes", zh: "设计文档及其他说明"}
heading.hypothesis: {en: "Bottleneck hypothesis", zh: "瓶颈假设"}
heading.plan: {en: "Plan", zh: "优化计划"}
heading.baseline: {en: "Baseline", zh: "优化前基线"}
heading.current: {en: "Current state", zh: "现状"}
heading.history: {en: "Rounds", zh: "迭代历史"}
heading.round: {en: "Round {round}", zh: "第 {round} 轮"}
heading.final: {en: "Final comparison", zh: "最终性能对比"}
heading.final_short: {en: "Final comparison ({clock})", zh: "最终性能对比（{clock}）"}
heading.totals: {en: "Totals", zh: "汇总"}
heading.verification: {en: "Verification plan", zh: "验证计划"}
heading.conclusions: {en: "Conclusions", zh: "结论"}
heading.next: {en: "Next experiment", zh: "下一步"}
heading.files: {en: "Files", zh: "文件"}
heading.times: {en: "Time per case", zh: "性能对比"}
heading.pipes: {en: "Where the time goes", zh: "耗时分解"}
heading.hot_lines: {en: "Busiest lines", zh: "最耗时的代码行"}
heading.analysis: {en: "Analysis", zh: "简短分析"}
heading.conditions: {en: "Conditions", zh: "测量条件"}
heading.overview: {en: "Overview", zh: "总览"}
heading.standard: {en: "The standard", zh: "精度阈值标准"}
heading.shapes: {en: "Shapes", zh: "常规 Shape 测试结果"}
heading.boundary: {en: "Boundary values", zh: "边界值测试结果"}
heading.by_dtype: {en: "By dtype", zh: "按 dtype 汇总统计"}
heading.key_findings: {en: "Key findings", zh: "关键发现"}
heading.left_out: {en: "Cases left out", zh: "未计入的用例"}
heading.faults: {en: "Faults", zh: "故障"}
heading.failures: {en: "Failed cases", zh: "失败的用例"}

column.case: Case
column.shape: Shape
column.dtype: dtype
column.strides: {en: "Strides", zh: "Stride"}
column.baseline: {en: "Baseline (us)", zh: "基线 per-step(us)"}
column.optimized: {en: "Optimised (us)", zh: "优化后 per-step(us)"}
column.speedup: {en: "Speed-up", zh: "提升比"}
column.reference: {en: "Reference (us)", zh: "标杆 per-step(us)"}
column.versus_reference: {en: "vs reference", zh: "vs 标杆"}
column.floor: {en: "Floor (us)", zh: "带宽下限(us)"}
column.above_floor: {en: "Above floor", zh: "与下限之比"}
column.time: {en: "Time (us)", zh: "耗时(us)"}
column.before: {en: "Before (us)", zh: "修改前(us)"}
column.after: {en: "After (us)", zh: "修改后(us)"}
column.cores: {en: "Cores", zh: "核数"}
column.launch: {en: "Launch and host", zh: "启动与 Host"}
column.scalar: Scalar
column.vector: Vector
column.mte2: MTE2
column.mte3: MTE3
column.ub: {en: "UB peak", zh: "UB 峰值"}
column.copy: {en: "Per copy", zh: "单次搬运"}
column.where: {en: "Where", zh: "位置"}
column.api: {en: "Call", zh: "调用"}
column.calls: {en: "Times", zh: "次数"}
column.per_call: {en: "Per call", zh: "单次数据量"}
column.busy: {en: "Share of time", zh: "耗时占比"}
column.rule: {en: "Rule", zh: "规则"}
column.finding: {en: "Finding", zh: "问题"}
column.expected: {en: "Expected", zh: "预期收益"}
column.state: {en: "State", zh: "处理状态"}
column.round: {en: "Round", zh: "轮次"}
column.change: {en: "Change", zh: "优化目标"}
column.precision: {en: "Precision", zh: "精度结果"}
column.predicted: {en: "Predicted", zh: "预期效果"}
column.result: {en: "Result", zh: "性能结果"}
column.decision: {en: "Decision", zh: "决策"}
column.status: {en: "Status", zh: "结果"}
column.total: {en: "Cases", zh: "总用例数"}
column.passed: {en: "Passed", zh: "通过数"}
column.failed: {en: "Failed", zh: "失败数"}
column.pass_rate: {en: "Pass rate", zh: "通过率"}
column.tolerance: T
column.category: {en: "Kind", zh: "类别"}
column.values: {en: "Values", zh: "取值"}
column.why: {en: "Why", zh: "原因"}
column.mean_error: {en: "Mean e", zh: "平均 e"}
column.max_error: {en: "Max e", zh: "最大 e"}
column.mere: MERE
column.mare: MARE
