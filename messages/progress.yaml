# What optim says while it works.
backend.asked: {en: "as asked", zh: "按指定"}
backend.no_card: {en: "no card found", zh: "未发现 NPU 卡"}

progress.backend: {en: "Back end: {backend}, as {soc} ({why})", zh: "后端：{backend}，按 {soc}（{why}）"}
progress.build: {en: "Building {op}", zh: "正在编译 {op}"}
progress.generate: {en: "No cases yet: finding out what the operator takes", zh: "尚无用例：正在试探算子接受的输入"}
progress.generated:
  en: "Wrote {count} cases to {file}. Edit them to match your workload"
  zh: "已生成 {count} 个用例：{file}。请按实际负载修改"
progress.measure: {en: "Running {count} cases", zh: "正在运行 {count} 个用例"}
progress.verify: {en: "Checking precision and faults", zh: "正在检查精度与故障"}
progress.baseline: {en: "Checking the baseline for precision and faults", zh: "正在检查基线的精度与故障"}
progress.edits:
  en: "The baseline includes your uncommitted edits"
  zh: "基线包含尚未提交的修改"
progress.screen_fix: {en: "Rule {rule}: trying a fix", zh: "规则 {rule}：正在试用修复"}
progress.search: {en: "Round {round}: screening candidates", zh: "第 {round} 轮：正在筛选候选方案"}
progress.round_build: {en: "Round {round}: {title}", zh: "第 {round} 轮：{title}"}
progress.round_precision: {en: "Round {round}: checking precision and faults", zh: "第 {round} 轮：正在检查精度与故障"}
progress.round_performance: {en: "Round {round}: timing", zh: "第 {round} 轮：正在计时"}
progress.repair:
  en: "Round {round}: trying other values, since the gate said: {why}"
  zh: "第 {round} 轮：改用其他取值，因为检查未通过：{why}"
progress.continue: {en: "Going on with run {run}", zh: "继续第 {run} 次运行"}
progress.stale:
  en: "The baseline of run {run} is stale ({why}), so a new run measures it again"
  zh: "第 {run} 次运行的基线已过时（{why}），将新建一次运行重新测量"
progress.unstacked:
  en: "The patch does not fit on the result of run {run}, so it is tried on the working tree"
  zh: "补丁无法叠加到第 {run} 次运行的结果上，改为基于工作区尝试"
progress.saved: {en: "The earlier {file} is kept as {copy}", zh: "原有的 {file} 已另存为 {copy}"}

stale.sources: {en: "the sources changed", zh: "源码已变"}
stale.cases: {en: "the cases changed", zh: "用例已变"}
stale.reference: {en: "the reference changed", zh: "参考实现已变"}
stale.chip: {en: "the chip or back end changed", zh: "芯片或后端已变"}
stale.tools: {en: "optim or the compiler changed", zh: "optim 或编译器已变"}
stale.settings: {en: "the seed, the tolerances or the gate's limits changed", zh: "随机种子、误差阈值或判定阈值已变"}
