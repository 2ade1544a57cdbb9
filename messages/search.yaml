# The search: what it put out, what it joined, and the patches that it leaves for a card.
search.guard: {en: "it breaks guard {guard}: {message}", zh: "违反禁止项 {guard}：{message}"}
search.hypothesis:
  en: "{first} That edit unlocks another. {then}"
  zh: "{first}该修改使另一项修改成为可能。{then}"
search.change: {en: "First: {first} Then: {then}", zh: "第一步：{first}第二步：{then}"}
search.attempt:
  en: "Attempt {attempt} ({title}) failed: {why}"
  zh: "第 {attempt} 次尝试（{title}）未通过：{why}"
search.left_out:
  en: "The budget had no room for {count} more: raise --budget."
  zh: "另有 {count} 个方案超出了筛选预算，可调大 --budget。"
search.barred:
  en: "These change the results, and are left alone: {ideas}."
  zh: "以下方案会改变计算结果，不再尝试：{ideas}。"
search.failure:
  en: "The last candidate to fail was this one. {title}: {why}"
  zh: "最后一个未通过的候选是“{title}”：{why}"

progress.check_patch: {en: "Checking a patch to offer: {title}", zh: "正在检查待提供的补丁：{title}"}
offer.line:
  en: "A patch that only a card can judge: {title}."
  zh: "有一个只能上卡判定的补丁：{title}。"
offer.try:
  en: "Where there is a card, run `optim try {op} --patch {file}` from the project root."
  zh: "请在有实卡的机器上，于项目根目录执行 `optim try {op} --patch {file}`。"
offer.apply_and_try:
  en: "Where there is a card, run `optim apply {op}{run}` and then `optim try {op} --patch {file}` from the project root."
  zh: "请在有实卡的机器上，于项目根目录先执行 `optim apply {op}{run}`，再执行 `optim try {op} --patch {file}`。"
offer.heading: {en: "Patch: {title}", zh: "补丁：{title}"}
offer.precision:
  en: "{count} precision cases pass in the simulator, with no new fault."
  zh: "{count} 个精度用例在模拟器中通过，且未引入故障。"
offer.performance:
  en: "Not tested: the simulator cannot see what this changes."
  zh: "未测试：模拟器看不到这项修改的影响。"
offer.withheld:
  en: "A patch ({title}) is not offered, since the gate said: {why}"
  zh: "补丁（{title}）未通过检查，不予提供：{why}"
