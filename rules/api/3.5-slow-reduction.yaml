id: "3.5"
stage: api
title: {en: Slow form of a reduction, zh: 归约写法低效}
why:
  en: A reduction of a whole repeat takes 2 to 5 times as long as an Add, and ReduceSum, ReduceMax and ReduceMin are several such instructions. On 256 floats, one BlockReduceSum and one WholeReduceSum take 8.44 us for 100 runs, two WholeReduceSum 13, and three BlockReduceSum 13.94. On 30,000 floats, folding with Add first takes 172 cycles in place of 242.
  zh: 整迭代归约指令的耗时是 Add 的 2 到 5 倍，而 ReduceSum、ReduceMax、ReduceMin 由多条此类指令组成。对 256 个 float 运行 100 次，一次 BlockReduceSum 加一次 WholeReduceSum 耗时 8.44 us，两次 WholeReduceSum 为 13 us，三次 BlockReduceSum 为 13.94 us。对 30000 个 float，先用 Add 折叠可从 242 个周期降到 172 个。
not_when:
  - {en: Copies or other vector work take the time., zh: 耗时主要在搬运或其他矢量计算上。}
  - {en: The input is one repeat long., zh: 输入只有一次迭代的长度。}
  - {en: The index of the result is wanted., zh: 需要得到结果的下标。}
  - {en: "The forms are already combined, or each repeat is a row of its own.", zh: 已经组合使用了多种指令，或每次迭代本身就是独立的一行。}
check: slow_reduction
fix: agent
priority: 35
thresholds:
  min_vector_share: 0.2 # of the vector unit's time that the reductions must take
  published_share: 0.7 # of its time that a reduction keeps at most; 0.65 and 0.71 are published
messages:
  run:
    en: "{api} reduces up to {size} at a time, which keeps a core's vector unit busy for {busy_us} of {time_us} us in case {case}."
    zh: "{api} 每次最多归约 {size}，用例 {case} 中单核矢量单元因此耗时 {busy_us} us（总耗时 {time_us} us）。"
  run_whole:
    en: "{api} brings up to {size} down to one value in rounds of its own, which keep a core's vector unit busy for {busy_us} of {time_us} us in case {case}."
    zh: "最多 {size} 的数据全靠多轮 {api} 归约为一个值，用例 {case} 中单核矢量单元因此耗时 {busy_us} us（总耗时 {time_us} us）。"
  run_block:
    en: "{api} takes three rounds over {size}, where two instructions would do. That keeps a core's vector unit busy for {busy_us} of {time_us} us in case {case}."
    zh: "{size} 的数据用了三轮 {api}，而两条指令即可完成；用例 {case} 中单核矢量单元因此耗时 {busy_us} us（总耗时 {time_us} us）。"
  chain:
    en: "{api} goes over all of the input, and its results are reduced the same way at line {line}. Only the last repeat needs this slow instruction."
    zh: "{api} 遍历了全部输入，其结果又在第 {line} 行以同样方式归约；实际上只有最后一次迭代需要这条较慢的指令。"
  blocks:
    en: "{api} runs three times in a row, up to line {line}, where one WholeReduce call could stand for the last two."
    zh: "{api} 连续调用了三次（至第 {line} 行），而后两次可以用一次 WholeReduce 代替。"
advice:
  en: Fold a long input in halves with Add, Max or Min until one repeat is left, and finish with one WholeReduce call. For up to 512 floats, use one BlockReduce call and one WholeReduce call. A sum then rounds differently.
  zh: 长输入先用 Add、Max 或 Min 逐次对半折叠到只剩一次迭代，再用一次 WholeReduce 收尾；不超过 512 个 float 时，用一次 BlockReduce 加一次 WholeReduce。注意求和的舍入结果会改变。
source:
  - Ascend/agent-skills, ascendc-operator-performance-optim
  - asc-devkit, the operator practice guide, on reductions with low latency
examples:
  given:
    kernel: |
      __aicore__ void Run(LocalTensor<float> x, LocalTensor<float> part, LocalTensor<float> z, int n) {
          WholeReduceSum(part, x, 64, n / 64, 1, 1, 8);
          WholeReduceSum(z, part, n / 64, 1, 1, 1, 8);
      }
    run:
      {time_us: 100, vector_us: 90,
       sites: [{at: "(part, x", api: WholeReduceSum, kind: vector, dtype: float32, calls: 100, bytes: 102400, max_bytes: 1024, busy_us: 50}]}
    what_if: {faster_lines: 1.2}
  match:
    - {why: two whole reductions, at: "(part, x"}
    - why: whole reductions until one value is left
      edit: ["WholeReduceSum(part, x, 64, n / 64, 1, 1, 8);", "while (n > 1) { WholeReduceSum(x, x, 64, n / 64, 1, 1, 8); n /= 64; }"]
    - {why: two whole reductions in a run, run: {}, speedup: [1.19, 1.21]}
    - why: a long ReduceMax
      edit: ["WholeReduceSum(part, x, 64, n / 64, 1, 1, 8)", "ReduceMax(part, x, z, n, false)"]
      run: {sites: [{at: ReduceMax, api: ReduceMax, kind: vector, calls: 100, bytes: 3200000, max_bytes: 32000, busy_us: 50}]}
    - why: two whole reductions in counter mode
      edit: ["64, n / 64, 1, 1, 8", "MASK_PLACEHOLDER, 1, 1, 1, 8"]
    - why: three block reductions
      edit: [Whole, Block, "BlockReduceSum(z,", "BlockReduceSum(part, part, 1, 32, 1, 1, 8); BlockReduceSum(z,"]
      says: three times
    - why: three block reductions in a run
      edit: [Whole, Block]
      run: {sites: [{at: Block, api: BlockReduceSum, kind: vector, calls: 300, bytes: 116800, max_bytes: 1024, busy_us: 50}]}
      says: three rounds
    - why: a tail is reduced in between
      edit: ["    WholeReduceSum(z,", "    WholeReduceSum(part[n / 64], x[n / 64 * 64], n % 64, 1, 1, 1, 8);\n    WholeReduceSum(z,",
             "1, 1, 1, 8);\n}", "1, 1, 1, 8);\n}\n__aicore__ void InPlace(LocalTensor<float> t, int n) { Run(t, t, t, n); }"]
      says: at line 4
    - why: "minor without a run: a path for one size"
      edit: ["1, 1, 1, 8);\n}", "1, 1, 1, 8);\n}\n__aicore__ void Pick(LocalTensor<float> a, LocalTensor<float> b, int n) { if (n == 512) Run(a, b, b, n); }"]
  no_match:
    - why: two chains of two block reductions share their scratch
      kernel: |
        __aicore__ void Run(LocalTensor<float> x, LocalTensor<float> part, LocalTensor<float> z) {
            BlockReduceSum(part, x, 8, 64, 1, 1, 8);
            BlockReduceSum(part[512], part, 1, 64, 1, 1, 8);
            BlockReduceSum(part, x[512], 8, 64, 1, 1, 8);
            BlockReduceSum(z, part, 1, 64, 1, 1, 8);
        }
      verdict: unknown
    - why: one block reduction in each of three branches
      kernel: |
        __aicore__ void Run(LocalTensor<float> x, int width) {
            if (width < 16) BlockReduceSum(x, x, 8, 64, 1, 1, 8);
            else if (width < 32) BlockReduceSum(x, x, 16, 64, 1, 1, 8);
            else BlockReduceSum(x, x, 32, 64, 1, 1, 8);
        }
      verdict: unknown
    - {why: a block reduction first, edit: ["WholeReduceSum(part", "BlockReduceSum(part"], verdict: clean}
    - {why: one result for each row, edit: ["(z, part,", "(z, x,"], verdict: clean}
    - {why: one repeat, edit: ["64, n / 64, 1, 1, 8", "64, 1, 1, 1, 8"]}
    - why: a generic reduction of unknown length
      edit: ["WholeReduceSum(part, x, 64, n / 64, 1, 1, 8)", "ReduceSum(part, x, z, n)"]
      verdict: unknown
    - why: the index is wanted
      edit: ["WholeReduceSum(part, x, 64, n / 64, 1, 1, 8)", "ReduceMax(part, x, z, n, true)"]
      run: {sites: [{at: ReduceMax, api: ReduceMax, kind: vector, calls: 100, bytes: 3200000, max_bytes: 32000, busy_us: 50}]}
    - {why: other vector work takes the time, run: {time_us: 1000, vector_us: 900}}
    - {why: copies take the time, run: {}, what_if: 1}
    - {why: no reduction, edit: [WholeReduceSum, Other], verdict: not_applicable}
