# How a review is shown.
findings.item: {en: "[{rule}] {title}, at {where}", zh: "[{rule}] {title}，位于 {where}"}
findings.item_nowhere: "[{rule}] {title}"
findings.gain:
  en: "Expected gain: {gain} for the whole operator ({basis})."
  zh: "预期收益：整个算子 {gain}（{basis}）。"
findings.gain_unknown: {en: "Expected gain: unknown.", zh: "预期收益：未知。"}
basis.none: {en: "simulated, an estimate", zh: "模拟，估计值"}
basis.what_if: {en: "simulated, by a what-if replay", zh: "模拟，按已修复的情形重放指令得出"}
basis.screened: {en: "simulated, by timing optim's own fix", zh: "模拟，对 optim 的修改计时得出"}
findings.fixable:
  en: "optim can fix it: `optim run {op} --only {rule}`."
  zh: "optim 可以自动修改：`optim run {op} --only {rule}`。"
findings.partly_fixable:
  en: "optim's own fix gains {gain} of that: `optim run {op} --only {rule}`."
  zh: "optim 的自动修改可获得其中的 {gain}：`optim run {op} --only {rule}`。"
findings.fix_untried:
  en: "optim has a fix to try: `optim run {op} --only {rule}`."
  zh: "optim 有可尝试的自动修改：`optim run {op} --only {rule}`。"
findings.fix_blocked:
  en: "optim has a fix, but cannot try it until the operator runs."
  zh: "optim 有对应的自动修改，但须等算子能够正常运行后才能尝试。"
findings.by_hand: {en: "optim cannot fix it for you.", zh: "optim 无法自动修改。"}
findings.page: {en: "More: `optim rules {rule}`, or {page}", zh: "详见 `optim rules {rule}` 或 {page}"}
findings.no_page: {en: "More: `optim rules {rule}`", zh: "详见 `optim rules {rule}`"}
findings.breaches:
  en: "optim refuses a change that adds one of these. What is already there blocks nothing."
  zh: "新增此类问题的修改会被 optim 拒绝；现有代码中的问题不影响优化。"
rules.negligible: {en: "Found, but negligible", zh: "有发现，但影响很小"}
rules.suppressed: {en: "Suppressed by a comment", zh: "已由注释屏蔽"}

heading.guards: {en: "Guards that the code already breaks", zh: "现有代码已违反的禁止项"}
heading.measured_bottleneck: {en: "Measured on a card. Bottleneck: {kind}", zh: "上板实测。瓶颈：{kind}"}
heading.simulated_bottleneck: {en: "Simulated ({soc})", zh: "模拟结果（{soc}）"}
heading.unranked: {en: "Problems found", zh: "发现的问题"}
heading.negligible: {en: "Negligible findings", zh: "影响很小的问题"}
heading.suppressed: {en: "Suppressed findings", zh: "已屏蔽的问题"}
heading.rule_states: {en: "The other rules", zh: "其余规则"}
title.profiled_review: {en: "{op}: review, with a card's profile", zh: "{op} 优化排查报告（含上板性能数据）"}

review.fallback:
  en: "The operator could not be simulated, so only its source was read: {why}"
  zh: "该算子无法模拟运行，因此只审查了源码：{why}"
review.static:
  en: "Nothing was simulated, so gains are unknown. Findings are in the order in which they usually matter."
  zh: "未做模拟运行，收益未知；问题按通常的重要程度排序。"
review.failing:
  en: "A case fails, so the figures are of those that ran to their end. Mend this first: {why}"
  zh: "有用例未通过，以下数据只包含运行完毕的用例。请先解决此问题：{why}"
review.measured:
  en: "From {path}: {kernel}. Launches: {launches}; median: {median} us; blocks: {blocks}."
  zh: "数据来自 {path}：{kernel}。调用 {launches} 次，耗时中位数 {median} us，Block 数 {blocks}。"
review.profile_warnings:
  en: "Warnings about the profile: {count}. `optim profile --from {path}` lists them."
  zh: "性能数据有 {count} 条警告，可用 `optim profile --from {path}` 查看。"
review.not_profiled:
  en: "{path} has no launch of this operator, so nothing here is measured."
  zh: "{path} 中没有该算子的调用，因此本报告不含实测数据。"
review.nothing_shown: {en: "Nothing worth changing was found.", zh: "未发现值得修改的问题。"}
review.hidden:
  en: "Not shown: {negligible} negligible, {suppressed} suppressed. `--all` shows them."
  zh: "未显示：影响很小的 {negligible} 项，已屏蔽的 {suppressed} 项。加 `--all` 可查看。"
findings.waiver: {en: "Reason given: {reason}", zh: "屏蔽理由：{reason}"}
review.pages: {en: "The rules' pages are below {folder}.", zh: "规则文档位于 {folder} 之下。"}

project.progress: {en: "Reviewing {op} ({number} of {count})", zh: "正在排查 {op}（第 {number} 个，共 {count} 个）"}
project.title:
  en: "Operators reviewed: {reviewed} of {count}. Findings: {findings}"
  zh: "已排查 {reviewed} 个算子（共 {count} 个），发现 {findings} 个问题"
project.failure: {en: "{op} was not reviewed: {why}", zh: "未能排查 {op}：{why}"}
project.column.op: {en: "Operator", zh: "算子"}
project.column.how: {en: "Review", zh: "排查方式"}
project.column.count: {en: "Findings", zh: "问题数"}
project.column.guards: {en: "Guards", zh: "禁止项"}
project.column.unknown: {en: "Cannot tell", zh: "无法判断"}
project.column.first: {en: "First finding", zh: "首要问题"}
project.column.gain: {en: "Its gain (simulated)", zh: "其收益（模拟）"}
project.how.simulated: {en: "simulated", zh: "模拟"}
project.how.near_limit: {en: "simulated, near the limit", zh: "模拟，已接近极限"}
project.how.static: {en: "source only", zh: "仅源码"}
project.how.failed: {en: "not reviewed", zh: "未能排查"}
