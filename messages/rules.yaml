# The rule base: a team's settings, suppression comments, examples, and `optim rules`.
team.off:
  en: "optim.yaml turns off {rules}."
  zh: "optim.yaml 关闭了规则 {rules}。"
team.tuned:
  en: "optim.yaml tunes {rules}."
  zh: "optim.yaml 调整了规则 {rules}。"

coverage.gap:
  en: "{place} was not read: {why}."
  zh: "{place} 未能读取：{why}。"
coverage.more:
  en: "Further places that were not read: {count}."
  zh: "另有 {count} 处未能读取。"
coverage.foreign:
  en: "{place}: this operator has no code for Atlas A2, so no rule applies: {why}."
  zh: "{place}：该算子没有面向 Atlas A2 的代码，所有规则均不适用：{why}。"

suppression.unknown_id:
  en: "{place}: the comment names '{word}', which is no rule. `optim rules` lists them."
  zh: "{place}：注释中的 '{word}' 不是任何规则的编号。可用 `optim rules` 查看全部规则。"
suppression.no_id:
  en: "{place}: the comment names no rule, so it suppresses nothing. Write `{word} 3.1: the reason`."
  zh: "{place}：注释没有写规则编号，因此不起作用。请写成 `{word} 3.1: 原因`。"
suppression.unknown_form:
  en: "{place}: `{word}` suppresses nothing. Write `optim-ignore`, `optim-ignore-next-line` or `optim-ignore-file`."
  zh: "{place}：`{word}` 不起作用。请写 `optim-ignore`、`optim-ignore-next-line` 或 `optim-ignore-file`。"

example.missed: {en: "nothing is found", zh: "应当命中，但没有命中"}
example.found: {en: "it is found: {message}", zh: "不应命中，却命中了：{message}"}
example.blank: {en: "a blank is left in: {message}", zh: "消息中有未填写的占位符：{message}"}
example.says: {en: "its message is another: {message}", zh: "消息与预期不符：{message}"}
example.place: {en: "it is found at {place}", zh: "命中的位置是 {place}"}
example.gain: {en: "its expected gain is {gain}", zh: "预期收益是 {gain}"}
example.asks: {en: "`what_if` does not answer {scenario}", zh: "`what_if` 没有给出 {scenario} 的结果"}
example.verdict: {en: "it ends as {verdict}", zh: "结论是 {verdict}"}
example.wrong_guard: {en: "the fault goes to the wrong guard", zh: "该故障归入了错误的禁止项"}
example.failed: {en: "[{rule}] {example}: {failure}", zh: "[{rule}] {example}：{failure}"}
example.tally: {en: "{passed} of {count} examples pass.", zh: "{count} 个示例中有 {passed} 个通过。"}
example.none: {en: "Not tested, for want of examples: {rules}.", zh: "以下规则没有示例，未测试：{rules}。"}

stage.tiling: {en: "Stage 1: tiling", zh: "阶段 1：Tiling"}
stage.datacopy: {en: "Stage 2: DataCopy", zh: "阶段 2：数据搬运"}
stage.api: {en: "Stage 3: API", zh: "阶段 3：API 使用"}
stage.memory: {en: "Stage 4: memory", zh: "阶段 4：内存"}
stage.pipeline: {en: "Stage 5: pipeline", zh: "阶段 5：流水"}
stage.guards: {en: "Guards", zh: "禁止项"}

column.id: {en: "Id", zh: "编号"}
column.finds: {en: "Finds", zh: "检查内容"}
column.refuses: {en: "Refuses", zh: "禁止内容"}
column.fix: {en: "Fix", zh: "修改方式"}
column.remarks: {en: "Remarks", zh: "备注"}
column.threshold: {en: "Threshold", zh: "阈值"}

fix.mechanical: {en: "a set edit", zh: "固定改法"}
fix.knob: {en: "a value to search", zh: "参数搜索"}
fix.agent: {en: "restructuring", zh: "需要重构"}
fix_means.mechanical: {en: "The fix is a set edit.", zh: "有固定的改法。"}
fix_means.knob: {en: "The fix is a search for a better value.", zh: "改法是搜索更合适的参数值。"}
fix_means.agent: {en: "The fix takes restructuring.", zh: "需要重构代码。"}

rule.minor: {en: "minor", zh: "次要"}
rule.off: {en: "off", zh: "已关闭"}
rule.tuned: {en: "tuned", zh: "已调整"}
rule.shipped: {en: "(tuned from {value})", zh: "（已调整，默认值为 {value}）"}
rule.advice: {en: "Advice", zh: "建议"}
rule.priority: {en: "Its priority is {priority}.", zh: "优先级为 {priority}。"}
rule.priority_minor:
  en: "Its priority is {priority}, and it is minor: out of sight unless its gain is known."
  zh: "优先级为 {priority}。属于次要规则：收益未知时默认不显示。"
rule.file: {en: "It is this project's own, from {file}.", zh: "本项目的自定义规则，来自 {file}。"}
rule.pattern.kernel: {en: "Its pattern, for kernel code:", zh: "在 kernel 代码中匹配："}
rule.pattern.host: {en: "Its pattern, for host code:", zh: "在 host 代码中匹配："}
rule.pattern.changed_paths: {en: "Its pattern, for changed paths:", zh: "对改动的路径匹配："}
rule.in_loop: {en: "It looks only at what a loop repeats.", zh: "只检查循环中执行的代码。"}
rule.not_when: {en: "Not when", zh: "不适用的情形"}
rule.match: {en: "Examples that it finds", zh: "命中的示例"}
rule.no_match: {en: "Examples that it leaves alone", zh: "不命中的示例"}
guard.not_when: {en: "Not when", zh: "不适用的情形"}
guard.match: {en: "Examples that it refuses", zh: "被拒绝的示例"}
guard.no_match: {en: "Examples that it lets pass", zh: "放行的示例"}
rule.with_run: {en: "{why} (with a run)", zh: "{why}（依据运行结果）"}
rule.sources: {en: "Sources", zh: "出处"}
rule.generated:
  en: "Made from the rule files by `optim rules {stage} --markdown`. docs/rules.md tells how to suppress, tune and add rules."
  zh: "本页由 `optim rules {stage} --markdown` 根据规则文件生成。屏蔽、调整和添加规则的方法见 docs/rules.md。"
rule.next:
  en: "`optim rules ID` explains one. This project's own rules go in {folder}/."
  zh: "`optim rules ID` 可查看单条规则的说明。本项目的自定义规则放在 {folder}/ 下。"
