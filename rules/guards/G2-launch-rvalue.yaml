id: G2
stage: guards
title: {en: Rvalue in EXEC_KERNEL_CMD, zh: EXEC_KERNEL_CMD 的参数是右值}
why:
  en: "The macro takes its arguments by reference and captures blockDim by name, so a literal, a call or an expression does not compile, or is gone before the launch."
  zh: "该宏按引用接收参数，并按变量名捕获 blockDim；传入字面量、函数调用或表达式会导致编译失败，或在下发前就已失效。"
not_when:
  - {en: "The argument is a variable, a field or an element.", zh: "参数是变量、成员或数组元素。"}
  - {en: "The kernel is launched in another way.", zh: "用其他方式启动 kernel。"}
check: launch_rvalue
messages:
  argument:
    en: "EXEC_KERNEL_CMD takes its arguments by reference, but {argument} is a temporary value."
    zh: "EXEC_KERNEL_CMD 按引用接收参数，而 {argument} 是临时值。"
  block_dim:
    en: "EXEC_KERNEL_CMD captures blockDim by name, but {argument} is not a variable."
    zh: "EXEC_KERNEL_CMD 按变量名捕获 blockDim，而 {argument} 不是变量。"
advice:
  en: Put the value in a local variable, and pass that.
  zh: 先把该值存入局部变量，再传入该变量。
source: Ascend/agent-skills, ascendc-operator-performance-optim
examples:
  given:
    host: |
      void op(at::Tensor x, Plan plan) {
          uint32_t blockDim = platform->GetCoreNumAiv();
          int64_t length = x.numel();
          EXEC_KERNEL_CMD(op, blockDim, x, length);
      }
  match:
    - {why: a call, edit: ["x, length)", "x, x.numel())"], at: EXEC}
    - {why: a literal, edit: ["x, length)", "x, length, 4096)"]}
    - {why: an expression, edit: ["x, length)", "x, length / 2)"]}
    - {why: a cast, edit: ["x, length)", "x, static_cast<uint32_t>(length))"]}
    - {why: a macro, edit: ["x, length)", "x, TILE)", "void op", "#define TILE 64\nvoid op"]}
    - {why: an expression for blockDim, edit: ["op, blockDim", "op, blockDim / 2"]}
  no_match:
    - {why: a named value, edit: ["x, length)", "x, length, blockDim)"]}
    - {why: a field and an element, edit: ["x, length)", "x, plan.length, plan.sizes[0])"]}
    - {why: another way to launch, edit: ["EXEC_KERNEL_CMD(op, blockDim, x, length)", "op<<<blockDim>>>(x, length / 2)"]}
