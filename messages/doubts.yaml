# Gains that rest on a guess of the timing model.
doubt.halved: {en: "halved", zh: "减半"}
doubt.doubled: {en: "doubled", zh: "加倍"}
doubt.one: {en: "with the uncalibrated `{constant}` {way}", zh: "把未校准的 `{constant}` {way}后"}
doubt.all: {en: "with all uncalibrated constants {way}", zh: "把所有未校准的常数{way}后"}
doubt.arithmetic_free:
  en: "without the kernel's scalar arithmetic, which the vendor's compiler may already spare,"
  zh: "不计 kernel 的标量运算（厂商编译器可能已将其优化掉）后"
doubt.arithmetic_doubled:
  en: "with the kernel's scalar arithmetic, which depends on the vendor's compiler, doubled"
  zh: "把 kernel 的标量运算耗时（取决于厂商编译器）加倍后"
doubt.hits_free:
  en: "without scalar arithmetic, and with cached reads of GM as cheap as those of the stack,"
  zh: "不计标量运算，且命中缓存的 GM 访问与栈访问同价时"
gate.needs_card:
  en: "The mean is {speedup}x, but {doubt} it is {doubted}x, which would not be kept. Only a card can tell: `optim confirm {op}`."
  zh: "平均 {speedup}x，但{doubt}为 {doubted}x，不足以保留。只有上卡才能判定：`optim confirm {op}`。"
gate.needs_card_case:
  en: "The mean is {speedup}x, but {doubt} case {case} is slower than the limits allow. Only a card can tell: `optim confirm {op}`."
  zh: "平均 {speedup}x，但{doubt}，用例 {case} 变慢的幅度超限。只有上卡才能判定：`optim confirm {op}`。"
confirm.offer_conflict:
  en: "It cannot be merged with the rounds that held, in {files}."
  zh: "它无法与已通过的轮次合并：{files}。"
stale.model: {en: "the timing model changed", zh: "计时模型已变"}
