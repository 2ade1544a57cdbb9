# Rounds: their plans, and what the gate made of them.
patch.title: {en: "Apply {file}", zh: "应用 {file}"}
patch.hypothesis: {en: "The patch's author expects it to be faster.", zh: "补丁作者预期该修改更快。"}
patch.change: {en: "The diff in {file}, as it is.", zh: "{file} 中的改动，未作调整。"}
patch.risk: {en: "Unknown: optim did not write this change.", zh: "未知：该修改不是 optim 生成的。"}

gate.guard: {en: "{guard}: {message} {advice}", zh: "{guard}：{message}{advice}"}
gate.faster:
  en: "{faster} of {count} cases are faster and {slower} slower."
  zh: "{count} 个用例中 {faster} 个更快，{slower} 个更慢。"
gate.no_gain:
  en: "The mean is {speedup}x, with {faster} of {count} cases faster and {slower} slower. Keeping takes a gain of {least}%, and more cases faster than slower."
  zh: "平均 {speedup}x，{count} 个用例中 {faster} 个更快，{slower} 个更慢。保留要求收益不低于 {least}%，且更快的用例多于更慢的。"
gate.regression:
  en: "Case {case} goes from {before} to {after} us."
  zh: "用例 {case} 由 {before} us 变为 {after} us。"

decision.kept: {en: "kept", zh: "保留"}
decision.probable: {en: "kept (probable gain)", zh: "保留（可能有收益）"}
decision.reverted: {en: "reverted: {reason}", zh: "回退：{reason}"}
decision.open: {en: "not judged yet", zh: "尚未判定"}
reason.faster: {en: "faster", zh: "更快"}
reason.no_gain: {en: "no gain", zh: "未提升"}
reason.regression: {en: "regression", zh: "性能回退"}
reason.guard: {en: "guard", zh: "违反禁止项"}
reason.build: {en: "build", zh: "编译失败"}
reason.fault: {en: "fault", zh: "故障"}
reason.precision: {en: "precision", zh: "精度不符"}
reason.needs_card: {en: "needs a card", zh: "需上卡判定"}
reason.unsupported: {en: "unsupported", zh: "模拟器不支持"}

label.goal: {en: "Goal", zh: "优化目标"}
label.hypothesis: {en: "Hypothesis", zh: "假设"}
label.files: {en: "Files", zh: "修改文件"}
label.change: {en: "Change", zh: "代码修改"}
label.expected: {en: "Expected gain", zh: "预期效果"}
label.risk: {en: "Risk", zh: "风险评估"}
label.way_back: {en: "Way back", zh: "回退办法"}
label.precision: {en: "Precision", zh: "精度结果"}
label.performance: {en: "Performance", zh: "性能结果"}
label.decision: {en: "Decision", zh: "决策"}
label.branch: {en: "Branch", zh: "分支"}
label.summary: {en: "Summary", zh: "汇总报告"}
label.not_tested: {en: "Not tested", zh: "未测试"}

rounds.line: {en: "Round {round} {decision}{result}. {title}", zh: "第 {round} 轮{decision}{result}。{title}"}
rounds.line_result: {en: ", {speedup} {clock}", zh: "，{speedup}（{clock}）"}
rounds.expected:
  en: "{speedup}, simulated; the best of {count} screened."
  zh: "{speedup}（模拟），为 {count} 个候选中最优。"
rounds.way_back:
  en: "`{branch}` is the code without this round."
  zh: "`{branch}` 即不含本轮修改的代码。"
rounds.speed: {en: "{speedup} ({clock}, {soc}).", zh: "{speedup}（{clock}，{soc}）。"}
rounds.branch: {en: "`{branch}` (attempt {attempt})", zh: "`{branch}`（第 {attempt} 次尝试）"}
rounds.note: {en: "Round {round} was {verdict}", zh: "第 {round} 轮{verdict}"}

stop.no_idea:
  en: "Stopped: optim has no rewrite left to try on this code."
  zh: "已停止：对当前代码，optim 已没有可尝试的改写。"
stop.no_idea_allowed:
  en: "Stopped: optim has no rewrite left for the rules that `--only` and `--skip` allow."
  zh: "已停止：在 `--only` 和 `--skip` 允许的规则内，optim 已没有可尝试的改写。"
stop.none_sound:
  en: "Stopped: of {count} screened, no candidate builds and gives the same outputs without a new fault."
  zh: "已停止：筛选的 {count} 个候选均无法在不引入故障的前提下编译并给出相同结果。"
stop.no_gain:
  en: "Stopped: nothing else is worth a round. Of {count} screened, the best ({title}) gives {speedup} (simulated), and keeping takes a gain of {least}%."
  zh: "已停止：没有值得再试的修改。筛选的 {count} 个候选中最优者（{title}）为 {speedup}（模拟），而保留要求 {least}%。"
stop.uneven:
  en: "Stopped: of {count} screened, the best ({title}) gives {speedup} on average (simulated), but slows some cases down too much to be kept."
  zh: "已停止：筛选的 {count} 个候选中最优者（{title}）平均为 {speedup}（模拟），但部分用例变慢过多，不能保留。"
stop.rounds: {en: "Stopped at the limit of {count} rounds.", zh: "已达到 {count} 轮上限。"}
stop.gain: {en: "Stopped at the first kept round, as asked.", zh: "已按要求在首个保留的轮次后停止。"}
stop.try:
  en: "Another `optim try {op}` adds a round to this run."
  zh: "再次执行 `optim try {op}` 会在本次运行中追加一轮。"
stop.interrupted:
  en: "This run is not finished. `optim run {op} --resume` goes on with it."
  zh: "本次运行尚未完成，可用 `optim run {op} --resume` 继续。"
stop.try_interrupted:
  en: "The last try was interrupted. Run `optim try {op}` again."
  zh: "上一次尝试被中断，请重新执行 `optim try {op}`。"

try.total:
  en: "Run {run} is now {speedup} faster than its baseline ({clock}). Take it: `optim apply {op}`"
  zh: "第 {run} 次运行相对基线已加速 {speedup}（{clock}）。采用：`optim apply {op}`"
apply.done:
  en: "Applied run {run} ({speedup}, {clock}) to the working tree. Nothing is staged or committed."
  zh: "已将第 {run} 次运行的结果（{speedup}，{clock}）写入工作区，未暂存也未提交。"
apply.changed:
  en: "The project has changed since that run, so the gate has not seen this code. Check it with `optim verify {op}`."
  zh: "项目在该次运行之后有过改动，合并后的代码未经检查，请执行 `optim verify {op}`。"
apply.already: {en: "The working tree already has the result of run {run}.", zh: "工作区已包含第 {run} 次运行的结果。"}
apply.nothing: {en: "Run {run} kept nothing, so there is nothing to apply.", zh: "第 {run} 次运行没有保留任何修改，无需应用。"}
