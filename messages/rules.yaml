# The rule base: a team's settings, suppression comments, examples, and `optim rules`.
team.off:
  en: "optim.yaml turns off {rules}."
  zh: "optim.yaml 关闭了规则 {rules}。"
team.tuned:
  en: "optim.yaml tunes {rules}."
  zh: "optim.yaml 调整了规则 {rules}。"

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
