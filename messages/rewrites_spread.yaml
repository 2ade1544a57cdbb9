# The plan of the rewrite that shares a loop among cores.

rewrite.spread.title:
  en: "Share the outer loop among all vector cores"
  zh: "把外层循环分给所有向量核"
rewrite.spread.title_parts:
  en: "Share each block's loop among several cores"
  zh: "把每个 block 的循环分给多个核"
rewrite.spread.read:
  en: "One core works through the whole loop at {at}, though each turn has outputs of its own and the chip has {cores} vector cores."
  zh: "{at} 处的循环由一个核跑完，而各次迭代的输出互不相干，芯片共有 {cores} 个向量核。"
rewrite.spread.observed:
  en: "In a slow case blockDim is {blocks}, on {cores} vector cores, and a core works for {core_us} us. The loop at {at} is not shared, though each turn has outputs of its own."
  zh: "较慢的用例中 blockDim 为 {blocks}（共 {cores} 个向量核），单核耗时 {core_us} us。{at} 处的循环没有分给多个核，而各次迭代的输出互不相干。"
rewrite.spread.change:
  en: "Give each core its own turns of {counters} by GetBlockIdx(), on as many cores as the platform has."
  zh: "按平台的核数启动，用 GetBlockIdx() 把 {counters} 的迭代分给各核。"
rewrite.spread.change_parts:
  en: "Launch each block in as many parts as the platform has cores for, and give each part its own turns of {counters}."
  zh: "按平台的核数把每个 block 拆成若干份启动，每份处理 {counters} 的一部分迭代。"
rewrite.spread.change_waves:
  en: "{change} If cores would still be idle, cut finer, until the waves of blocks are nine tenths full."
  zh: "{change}若仍有核空闲，则继续细分，直到各轮 block 的总占用率达到九成。"
rewrite.spread.change_rest:
  en: "{change} Tails and other paths that cannot be shared stay on one core."
  zh: "{change}无法分摊的尾块和其他分支仍由一个核处理。"
rewrite.spread.change_lines:
  en: "{change} A core's turns are consecutive, and their scalar stores fill whole 64 B lines."
  zh: "{change}每个核分到连续的迭代，其标量写入占满整数个 64 B cache line。"
rewrite.spread.change_staged:
  en: "{change} Results go to GM through UB, since several cores store into one 64 B line."
  zh: "{change}由于多个核会写入同一个 64 B cache line，结果改为经 UB 搬到 GM。"
rewrite.spread.risk:
  en: "Medium: every element is computed as before, but each core repeats what precedes the loop, and takes time to start, which small inputs feel."
  zh: "中：每个元素的计算方式不变，但循环之前的代码会在每个核上重复执行；启动各核也有开销，小输入对此较敏感。"
