id: "3.7"
stage: api
title: {en: Avoidable vector pass, zh: 可省去的矢量计算}
why:
  en: Every vector call reads and writes the whole tile. Adds, Muls, Maxs and Mins take a scalar without a tensor being filled with it, and Axpy multiplies and adds in one pass. That counts only where the vector unit is the limit, so without a run the finding is minor.
  zh: 每次矢量调用都要把整个 tile 读写一遍。Adds、Muls、Maxs、Mins 可直接使用标量，无需先填充张量；Axpy 一遍即可完成乘加。只有矢量单元是瓶颈时才有收益，因此未运行时只作为次要问题。
not_when:
  - {en: "Adding 0 or multiplying by 1 serves as a move to another tensor.", zh: 加 0 或乘 1 是为了把数据搬到另一个张量。}
  - {en: The constant is a numerator or a minuend., zh: 常量是被除数或被减数。}
  - {en: The intermediate result is used again., zh: 中间结果之后还会用到。}
  - {en: Copies take the time., zh: 耗时主要在搬运上。}
check: spare_pass
fix: mechanical
priority: 20
minor: true
messages:
  identity:
    en: "This {api} leaves its tensor as it was."
    zh: "此处的 {api} 不会改变张量的内容。"
  fill:
    en: "{api} fills a tensor with a value that the next call could take as a scalar."
    zh: "{api} 用某个值填充整个张量，而下一次调用可以直接把它作为标量传入。"
  product:
    en: "{api} and the next call do in two passes what Axpy does in one."
    zh: "{api} 与下一次调用共需两遍计算，而 Axpy 一遍即可完成。"
  twice:
    en: "{api} is applied twice in a row, where its two scalars could be combined."
    zh: "连续两次调用 {api}，两个标量可以先合并。"
  run_identity:
    en: "This {api} leaves its tensor as it was, and takes {busy_us} of {time_us} us in case {case}."
    zh: "此处的 {api} 不会改变张量的内容，用例 {case} 中却耗时 {busy_us} us（总耗时 {time_us} us）。"
  run_fill:
    en: "{api} fills a tensor with a value that the next call could take as a scalar, and takes {busy_us} of {time_us} us in case {case}."
    zh: "{api} 用某个值填充整个张量，而下一次调用可以直接把它作为标量传入；用例 {case} 中耗时 {busy_us} us（总耗时 {time_us} us）。"
  run_product:
    en: "{api} and the next call do in two passes what Axpy does in one. The first takes {busy_us} of {time_us} us in case {case}."
    zh: "{api} 与下一次调用共需两遍计算，而 Axpy 一遍即可完成；用例 {case} 中第一遍耗时 {busy_us} us（总耗时 {time_us} us）。"
  run_twice:
    en: "{api} is applied twice in a row, where its two scalars could be combined. The first takes {busy_us} of {time_us} us in case {case}."
    zh: "连续两次调用 {api}，两个标量可以先合并；用例 {case} 中第一次耗时 {busy_us} us（总耗时 {time_us} us）。"
advice:
  en: Drop the call, and let the next one do its work with Adds, Muls, Maxs, Mins or Axpy. Combining two scalars may change the rounding.
  zh: 删除这次调用，把下一次调用改为 Adds、Muls、Maxs、Mins 或 Axpy 来一并完成。合并两个标量可能改变舍入结果。
source:
  - asc-devkit, the reference of Adds, Muls, Maxs, Mins and Axpy (no gain is published)
examples:
  given:
    kernel: |
      __aicore__ void Run(LocalTensor<float> x, LocalTensor<float> z, TBuf<TPosition::VECCALC> room, int n) {
          LocalTensor<float> t = room.Get<float>();
          Duplicate(t, 3.0f, n);
          PipeBarrier<PIPE_V>();
          Add(z, x, t, n);
          Exp(z, z, n);
      }
    run: {time_us: 100, sites: [{at: Duplicate, api: Duplicate, kind: vector, calls: 100, bytes: 3200000, busy_us: 20}]}
    what_if: {free_lines: 1.25}
  match:
    - {why: a fill and a sum, at: Duplicate}
    - {why: a product and a sum, edit: ["Duplicate(t, ", "Muls(t, x, ", "Add(z, x", "Add(z, z"], says: Axpy}
    - {why: times one, edit: ["Duplicate(t, 3.0f", "Muls(x, x, 1.0f"], says: as it was}
    - {why: two factors, edit: ["Duplicate(t, ", "Muls(t, x, ", "Add(z, x, t", "Muls(z, t, 2.0f"], says: twice}
    - {why: a temporary that is written afresh, edit: ["Exp(z, z", "Exp(t, z"]}
    - {why: a pass that takes time, run: {}, speedup: [1.24, 1.26]}
  no_match:
    - {why: a move, edit: ["Duplicate(t, 3.0f", "Muls(t, x, 1.0f"], verdict: clean}
    - {why: a numerator, edit: ["Add(z, x, t", "Div(z, t, x"]}
    - {why: a minuend, edit: ["Add(z, x, t", "Sub(z, t, x"]}
    - {why: a tensor that is read again, edit: ["Exp(z, z", "Div(z, t, z"]}
    - {why: a sum into a third tensor, edit: ["Duplicate(t, ", "Muls(t, z, "]}
    - {why: copies take the time, run: {}, what_if: 1}
