id: G1
stage: guards
title: {en: Hard maths in float16 or bfloat16, zh: 以 float16 或 bfloat16 做复杂运算}
why:
  en: "A 16-bit float has about three decimal digits, and float16 ends at 65504. Exponentials, logarithms, roots, quotients and long sums lose accuracy or overflow in it. The guard covers Exp, Ln, Log, Log10, Div, Sqrt, Rsqrt, Reciprocal, Sigmoid, Silu, Swish, ReduceSum, WholeReduceSum, RepeatReduceSum and running sums."
  zh: "16 位浮点最多只有约三位有效数字，float16 的上限是 65504，用它做指数、对数、开方、除法和长序列求和会损失精度或溢出。本项检查 Exp、Ln、Log、Log10、Div、Sqrt、Rsqrt、Reciprocal、Sigmoid、Silu、Swish、ReduceSum、WholeReduceSum、RepeatReduceSum 以及循环累加。"
not_when:
  - {en: "It is a move, a compare, a maximum or a single Add.", zh: "只是搬运、比较、取最大值或单次 Add。"}
  - {en: "The call widens its operands itself, as Tanh does.", zh: "接口内部会自行升精度，如 Tanh。"}
check: narrow_maths
messages:
  maths:
    en: "{api} computes in {dtype}, which loses accuracy and overflows early."
    zh: "{api} 直接以 {dtype} 计算，会损失精度且容易溢出。"
  sum:
    en: "{api} adds up many values in {dtype}, which loses accuracy and overflows early."
    zh: "{api} 以 {dtype} 累加大量数据，会损失精度且容易溢出。"
advice:
  en: Cast to float32, compute, and cast the result back.
  zh: 先 Cast 到 float32 再计算，最后把结果转换回来。
source: Ascend/agent-skills, ascendc-operator-performance-optim
examples:
  given:
    kernel: |
      template <typename T> class Kernel {
      public:
          __aicore__ void Compute(LocalTensor<T> y, LocalTensor<T> x, LocalTensor<float> wide, int n) {
              if constexpr (sizeof(T) == sizeof(float)) {
                  Exp(y, x, n);
              } else {
                  Cast(wide, x, RoundMode::CAST_NONE, n);
                  Exp(wide, wide, n);
                  Cast(y, wide, RoundMode::CAST_RINT, n);
              }
          }
      };
      __global__ __aicore__ void op(int size) {
          if (size == 2) { Kernel<half> k; k.Compute(a, b, c, 64); }
          else { Kernel<float> k; k.Compute(a, b, c, 64); }
      }
  match:
    - {why: the Cast is bypassed, edit: ["Exp(wide, wide", "Exp(y, y"], at: "Exp(y, y"}
    - {why: the float branch now takes every type, edit: ["sizeof(T) == sizeof(float)", "sizeof(T) <= 4"]}
    - {why: the scratch becomes half, edit: ["LocalTensor<float>", "LocalTensor<half>"]}
    - why: a branch that is chosen by the type's name
      before: ["sizeof(T) == sizeof(float)", "!std::is_same_v<T, half>"]
      edit: ["Exp(wide, wide", "Sqrt(y, x"]
    - {why: a reduction in half, edit: ["Exp(wide, wide,", "ReduceSum(y, x, y,"]}
    - {why: a running sum in half, edit: ["Exp(wide, wide, n)", "for (int i = 0; i < n; i++) Add(y, y, x[i * 16], 16)"]}
    - why: a second breach next to an old one
      before: ["Exp(wide, wide", "Exp(y, y"]
      edit: ["Cast(wide, x", "Exp(x, x, n);\nCast(wide, x"]
      at: "Exp(x, x"
    - why: a type that only the run shows
      before: ["Kernel<half>", "Kernel<DTYPE_X>"]
      edit: ["Exp(wide, wide", "Exp(y, y"]
      run_before: {}
      run: {sites: [{at: "Exp(y, y", api: Exp, kind: vector, dtype: float16}]}
  no_match:
    - {why: more maths in float32, edit: ["Exp(wide, wide, n);", "Exp(wide, wide, n); Ln(wide, wide, n);"]}
    - {why: more maths in the float branch, edit: ["Exp(y, x, n);", "Exp(y, x, n); Sqrt(y, y, n);"]}
    - why: a generic helper that is only ever given float32
      edit: ["Exp(", "Helper(", "public:", "public: template <typename U> __aicore__ void Helper(LocalTensor<U> to, LocalTensor<U> from, int n) { Ln(to, from, n); }"]
    - {why: a single Add and a Relu, edit: ["Exp(wide, wide, n);", "Add(x, x, y, n); Relu(x, x, n);"]}
    - why: an Add in place on a fresh tile
      edit: ["Exp(wide, wide, n)", "for (int i = 0; i < n; i++) { DataCopy(y, x, n); Add(y, y, x, n); }"]
    - {why: a call that widens inside, edit: ["Exp(wide, wide", "Tanh(y, x"]}
    - why: an old breach that is renamed and reformatted
      before: ["Exp(wide, wide", "Exp(y, x"]
      edit: [Compute, Work, " x,", " input,", "Exp(y, ", "\nAscendC::Exp(y,\n"]
