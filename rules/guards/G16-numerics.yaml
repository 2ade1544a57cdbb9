id: G16
stage: guards
title: {en: Accuracy traded for speed, zh: 以精度换取速度}
why:
  en: Reciprocal and Rsqrt miss the usual accuracy bar; FasterGelu, HF32 and one-sided rounding also lose digits; and library calls such as Tanh are not specified in place. Mild test values may hide all of these. A review lists only the calls in place. Padding that spoils a reduction is left to the precision check.
  zh: Reciprocal 和 Rsqrt 达不到常规精度要求；FasterGelu、HF32 和单向舍入同样会损失精度；Tanh 等高阶 API 不支持原地计算。测试数据较温和时，这些问题都可能被掩盖。审查时只列出原地调用。填充值影响归约结果的问题由精度校验发现。
not_when:
  - {en: "The code had that approximation already, and no exact call gives way to it.", zh: 原代码已经使用该近似接口，且没有精确接口被它替换。}
  - {en: "The rounding is to nearest, or to an integer.", zh: 采用就近舍入，或转换目标是整数。}
  - {en: "The call in place is a basic one, such as Exp.", zh: 原地计算的是 Exp 等基础 API。}
check: numerics
messages:
  rough:
    en: "{api} is an approximation, and less accurate than {exact}."
    zh: "{api} 是近似计算，精度低于 {exact}。"
  mode:
    en: "{api} now uses {mode}, which has a larger error than rounding to nearest at full width."
    zh: "{api} 改用了 {mode}，误差大于全精度的就近舍入。"
  in_place:
    en: "{api} has {tensor} as both source and destination, which its documentation forbids."
    zh: "{api} 的源操作数和目的操作数都是 {tensor}，而其文档不允许二者重叠。"
advice:
  en: Keep Div, Sqrt and rounding to nearest, and give a library call a destination of its own. If less accuracy will do, make that change yourself, outside a run.
  zh: 保留 Div、Sqrt 和就近舍入，并为高阶 API 提供独立的目的张量。确实可以降低精度时，请在优化流程之外自行修改。
source: asc-devkit, the API pages of Reciprocal, Rsqrt, Cast, SetHF32 and Tanh
examples:
  given:
    kernel: |
      __aicore__ void Compute(LocalTensor<half> out, LocalTensor<float> y, LocalTensor<float> x, int n) {
          Sqrt(y, x, n);
          Div(y, x, y, n);
          Tanh(x, y, n);
          Cast(out, x, RoundMode::CAST_RINT, n);
      }
  match:
    - {why: a reciprocal for a division, edit: ["Div(y, x, y, n)", "Reciprocal(y, y, n); Mul(y, x, y, n)"], at: Reciprocal}
    - {why: a reciprocal root, edit: ["Sqrt(", "Rsqrt(", "Div(", "Mul("], at: Rsqrt}
    - {why: a second one for a division, before: ["Sqrt(", "Reciprocal("], edit: ["Div(y, x, y", "Reciprocal(y, y"], at: "Reciprocal(y, y"}
    - {why: truncation, edit: [CAST_RINT, CAST_TRUNC]}
    - {why: a matmul in HF32, edit: ["Sqrt(", "mm.SetHF32(true, 1); Sqrt("]}
    - {why: a buffer saved, edit: ["Tanh(x, y", "Tanh(y, y"], at: Tanh}
  no_match:
    - {why: an old approximation in a new path, before: ["Sqrt(", "Rsqrt("], edit: ["Rsqrt(", "if (n < 64) Rsqrt(y, x, 64); else Rsqrt("]}
    - {why: another way to round to nearest, edit: [CAST_RINT, CAST_ROUND]}
    - {why: a floor to an integer, before: ["<half>", "<int32_t>"], edit: [CAST_RINT, CAST_FLOOR]}
    - {why: HF32 turned off, edit: ["Sqrt(", "SetHF32Mode(false); Sqrt("]}
    - {why: a basic call in place, edit: ["Sqrt(y, x", "Sqrt(x, x"]}
    - {why: an old call in place, before: ["Tanh(x, y", "Tanh(y, y"], edit: ["Tanh(", "AscendC::Tanh("]}
