id: "3.4"
stage: api
title: {en: Matmul result added to a GM tensor in UB, zh: 在 UB 中把 Matmul 结果加到 GM 张量上}
why:
  en: The cube unit can add its result to GM as it writes it. Doing so in UB takes two loads, an Add and a store more; the vendor's example saves 12.4% of its cycles without them.
  zh: Cube 单元写出结果时可以直接累加到 GM。改在 UB 中相加，要多做两次搬入、一次 Add 和一次搬出；官方样例省去这些后 cycle 数减少 12.4%。
not_when:
  - {en: "The addend must survive: the sum goes to another tensor.", zh: 加数需要保留，结果写到另一个张量。}
  - {en: The addend is one row that is broadcast (see 4.4)., zh: 加数是被广播的一行（见 4.4）。}
  - {en: An activation or other work comes before or after the Add., zh: Add 之前或之后还有激活等其他计算。}
check: addend_in_ub
fix: agent
priority: 55
messages:
  object:
    en: "{api} adds the result of {maker} (line {line}) to a tensor that is loaded from GM, and the sum is stored over that tensor."
    zh: "{api} 把 {maker}（第 {line} 行）的结果与从 GM 搬入的张量相加，再把和写回该张量。"
  instruction:
    en: "The result of {maker} (line {line}) comes back from GM only for {api} to add it to a tensor, over which the sum is stored."
    zh: "{maker}（第 {line} 行）的结果从 GM 搬回，只是为了用 {api} 加到另一个张量上再写回原处。"
advice:
  en: "Write the product straight onto the addend: IterateAll(d, 1) or GetTensorC(d, 1), or SetAtomicAdd around the Fixpipe."
  zh: 把乘积直接累加到加数所在的 GM：使用 IterateAll(d, 1) 或 GetTensorC(d, 1)，或在 Fixpipe 前后开关 SetAtomicAdd。
source:
  - Ascend/agent-skills, ascendc-operator-performance-optim
  - asc-devkit, the operator practice guide (154181 to 135054 cycles)
examples:
  given:
    kernel: |
      __aicore__ void Run(GlobalTensor<float> scratch, GlobalTensor<float> total, GlobalTensor<float> out,
                          LocalTensor<float> product, LocalTensor<float> addend, LocalTensor<float> l0c, int n) {
          mm.IterateAll(scratch); DataCopy(product, scratch, n);
          DataCopy(addend, total, n);
          Add(addend, addend, product, n);
          DataCopy(total, addend, n);
      }
  match:
    - {why: through GM, at: Add(}
    - {why: straight to UB, edit: ["(scratch); DataCopy(product, scratch, n)", "(product)"]}
    - {why: by instructions, edit: ["mm.IterateAll(scratch)", "Mmad(l0c, a, b, p); Fixpipe(scratch, l0c, q)"]}
    - {why: in a helper, edit: ["Add(addend, addend, product, n)", "Plus(addend, product)", "__aicore__ void Run", "__aicore__ void Plus(LocalTensor<float> to, LocalTensor<float> from) { Add(to, from, to, 64); }\n__aicore__ void Run"]}
  no_match:
    - {why: an atomic write, kernel: "__aicore__ void Run(GlobalTensor<float> total) { mm.IterateAll(total, 1); }", verdict: clean}
    - {why: the addend survives, edit: ["DataCopy(total,", "DataCopy(out,"], verdict: clean}
    - {why: a broadcast row, edit: ["product, n);", "product, 64, 8, {1, 1, 1, 8, 0, 8});"]}
    - {why: an activation first, edit: ["Add(", "Relu(product, product, n); Add("]}
    - {why: an activation after, edit: ["DataCopy(total,", "Relu(addend, addend, n); DataCopy(total,"]}
    - {why: the product is lost from sight, edit: ["IterateAll(scratch)", "IterateAll(Elsewhere())"], verdict: unknown}
    - {why: no cube work, edit: ["mm.IterateAll(scratch);", ""], verdict: not_applicable}
