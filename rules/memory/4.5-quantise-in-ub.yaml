id: "4.5"
stage: memory
title: {en: Quantisation done in UB, zh: 在 UB 中做量化}
why:
  en: Fixpipe scales and narrows a product while it writes it, by one scale or by one for each column. In UB the wide result first goes to GM and back, and then takes several vector passes. No timing is published.
  zh: Fixpipe 搬出乘积时可以随路缩放并降低位宽，支持整体一个系数或每列一个系数。改在 UB 中做，宽位结果要先经 GM 往返，再做多遍矢量计算。官方未给出性能数据。
not_when:
  - {en: "There is a scale for each token, or it is worked out from the result.", zh: 量化系数按 token 给出，或由结果动态算出。}
  - {en: Other work comes between the product and its narrowing., zh: 矩阵乘与量化之间还有其他计算。}
  - {en: "Fixpipe has no such conversion: only those to int8, and from int32 to float16, are reported.", zh: Fixpipe 不支持该转换：只报告转为 int8 以及 int32 转 float16 的情形。}
check: quantise_in_ub
fix: agent
priority: 55
messages:
  object:
    en: "The result of {maker} (line {line}) is scaled by {api} and narrowed in UB, with a scale that is known beforehand."
    zh: "{maker}（第 {line} 行）的结果在 UB 中经 {api} 缩放后降低位宽，而量化系数是事先已知的。"
  instruction:
    en: "The result of {maker} (line {line}) goes through GM to UB only to be scaled by {api} and narrowed."
    zh: "{maker}（第 {line} 行）的结果经 GM 搬到 UB，只是为了用 {api} 缩放并降低位宽。"
advice:
  en: Call SetQuantScalar or SetQuantVector on the Matmul object; or set quantPre for Fixpipe, with the scales in the FP buffer. Fixpipe keeps fewer bits of a scale, so check the precision.
  zh: 对 Matmul 对象调用 SetQuantScalar 或 SetQuantVector；或把量化系数放入 FP Buffer，并设置 Fixpipe 的 quantPre。Fixpipe 保留的系数位数较少，请复核精度。
source:
  - Ascend/agent-skills, ascendc-operator-performance-optim
  - asc-devkit, the operator practice guide
examples:
  given:
    kernel: |
      __aicore__ void Run(GlobalTensor<int32_t> scratch, GlobalTensor<float> scales, GlobalTensor<half> out,
                          LocalTensor<int32_t> c, LocalTensor<int32_t> product, LocalTensor<float> wide,
                          LocalTensor<float> scale, LocalTensor<half> narrow, LocalTensor<int8_t> bytes, int n) {
          mm.IterateAll(scratch);
          DataCopy(product, scratch, n);
          DataCopy(scale, scales, n);
          Cast(wide, product, RoundMode::CAST_RINT, n);
          Mul(wide, wide, scale, n);
          Cast(narrow, wide, RoundMode::CAST_RINT, n);
          DataCopy(out, narrow, n);
      }
  match:
    - {why: from int32 to float16, at: Mul(}
    - why: to int8 by instructions
      edit: ["mm.IterateAll(scratch)", "Mmad(c, a, b, p); Fixpipe(scratch, c, q)", "int32_t", "float", "DataCopy(out, narrow", "Cast(bytes, narrow, RoundMode::CAST_RINT"]
    - {why: one scale for all, edit: ["Mul(wide, wide, scale", "Muls(wide, wide, scales.GetValue(0)"]}
    - {why: the library's call, edit: ["int32_t", "float", "Mul(wide, wide, scale", "AscendQuant(bytes, wide, 0.5f, 0.0f"]}
  no_match:
    - {why: on the way out, kernel: "__aicore__ void Run(GlobalTensor<half> out) { mm.SetQuantVector(scales); mm.IterateAll(out); }", verdict: clean}
    - {why: a scale for each token, edit: ["Mul(wide, wide, scale", "Muls(wide, wide, scales.GetValue(n)"], verdict: clean}
    - {why: scales that are spread over rows, edit: ["Mul(", "Brcb(scale, scale, 1, {1, 8}); Mul("]}
    - {why: a scale from the result, edit: ["Mul(", "ReduceMax(scale, wide, work, n); Mul("]}
    - {why: an activation between, edit: ["Cast(narrow", "Gelu(wide, wide, n); Cast(narrow"]}
    - {why: to bfloat16, edit: [half, bfloat16_t]}
    - {why: no cube work, edit: ["mm.IterateAll(scratch);", ""], verdict: not_applicable}
