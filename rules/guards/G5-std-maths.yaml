id: G5
stage: guards
title: {en: "std:: maths in a kernel", zh: "kernel 中调用 std:: 数学函数"}
why:
  en: "The maths functions of the C++ library are written for the host. In device code they may fail to compile or give wrong values."
  zh: "C++ 标准库的数学函数面向 host 实现，在 device 代码中可能无法编译或得到错误结果。"
not_when:
  - {en: "It is a type trait, a limit or a constant expression.", zh: "只是类型萃取、数值极限或常量表达式。"}
  - {en: "It is in host code.", zh: "位于 host 代码中。"}
pattern:
  in: kernel
  match: |
    (?x)
      # The compiler works these out, so no call is left for the device.
      \b (?: static_assert | constexpr \s [^;(){}=]+ = ) [^;]* (*SKIP)(*FAIL)
    | \b std \s* :: \s*
      (?: min | max | minmax | clamp | gcd | lcm | l{0,2}abs | l{0,2}div | isnan | isinf | isfinite | signbit
        | (?: fabs | fmin | fmax | fmod | fma | fdim | remainder | modf | frexp | ldexp | copysign
            | exp | exp2 | expm1 | log | log2 | log10 | log1p | pow | sqrt | cbrt | hypot
            | a?(?:sin|cos|tan)h? | atan2 | erfc? | [lt]gamma
            | floor | ceil | trunc | l{0,2}round | l{0,2}rint | nearbyint ) [fl]? ) \b
messages:
  match:
    en: "{match} is a function of the host's library, which device code cannot rely on."
    zh: "{match} 是 host 侧标准库函数，device 代码不能依赖它。"
advice:
  en: Write a minimum or maximum as a conditional expression. For other maths, use the vector calls of Ascend C, or work the value out on the host.
  zh: 求最小值或最大值请用三目表达式；其他数学运算请使用 Ascend C 矢量接口，或在 host 侧算好后传入。
source: Ascend/agent-skills, ascendc-operator-performance-optim
examples:
  given:
    kernel: |
      __aicore__ inline int Length(int left, int tile) {
          return left < tile ? left : tile;
      }
    host: |
      int Cores(int rows) { return rows; }
  match:
    - {why: a minimum, edit: ["left < tile ? left : tile", "std::min(left, tile)"], at: "std::min"}
    - {why: with a type and blanks, edit: ["left < tile ? left : tile", "std :: max<int>(left, tile)"]}
    - {why: through a using declaration, edit: ["return left <", "using std::sqrt; return sqrt(left) <"]}
    - {why: inside if constexpr, edit: ["return left <", "if constexpr (WIDE) left = std::expf(left); return left <"]}
    - {why: a second one, before: ["? left", "? std::abs(left)"], edit: [": tile;", ": std::abs(tile);"]}
  no_match:
    - {why: host code, edit: ["return rows", "return std::min(rows, 8)"]}
    - {why: type traits and limits, edit: [": tile;", ": std::is_same_v<int, int> + std::numeric_limits<int>::max();"]}
    - {why: a plain min, edit: ["left < tile ? left : tile", "min(left, tile)"]}
    - {why: a comment and a string, edit: ["return left", "printf(\"std::min\"); // std::min\nreturn left"]}
    - {why: a constant, edit: ["return left", "constexpr int most = std::max(1, 2); return left"]}
    - {why: an old call that is reformatted, before: ["? left", "? std::abs(left)"], edit: ["std::abs(", "\nstd:: abs( "]}
