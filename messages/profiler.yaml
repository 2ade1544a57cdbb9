# A card's profiler files (card/profiler/), and `optim profile --from`.
profiler.flaw.ragged:
  en: "This row has more or fewer cells than the header, so its cells may have slipped. Its times are taken as they stand."
  zh: "该行的单元格数与表头不符，各列可能错位。其时间按原样计入。"
profiler.flaw.no_duration:
  en: "This row has no duration, and is left out."
  zh: "该行没有耗时，未计入。"
profiler.flaw.no_start:
  en: "This row has no start time, so the union and the gaps are unknown."
  zh: "该行没有开始时间，因此无法得出区间并集和空闲间隔。"
profiler.flaw.rounded_start:
  en: "This start time has been rounded, as a spreadsheet does on saving, so the union and the gaps are unknown. Use the file as the profiler wrote it."
  zh: "该开始时间已被舍入（电子表格保存时常见），因此无法得出区间并集和空闲间隔。请使用 profiler 生成的原始文件。"
profiler.flaw.totals:
  en: "This row holds totals, and is left out."
  zh: "该行是合计行，未计入。"
profiler.flaw.more:
  en: "{flaw} There are {count} such rows."
  zh: "{flaw}此类行共 {count} 行。"

profiler.warning.repeated:
  en: "{count} of its launches are in another file too, and are counted once."
  zh: "其中 {count} 次调用也出现在其他文件中，只计一次。"
profiler.warning.fewer:
  en: "It counts {counted} launches, but only {read} were read: the table of launches is cut short, or of another capture."
  zh: "该文件统计了 {counted} 次调用，但只读到 {read} 次：调用明细不完整，或属于另一次采集。"
profiler.warning.captures:
  en: "The figures add up {count} captures. Give the folder of one to see it alone."
  zh: "以下数据是 {count} 次采集的合计。要单独查看某一次，请指定它的目录。"
profiler.warning.cores:
  en: "It has rows for {rows} cores, and the launch has {blocks} blocks. The figures are of those rows."
  zh: "该文件只有 {rows} 个核的数据，而本次调用有 {blocks} 个 block。以下数据仅基于这些行。"
profiler.warning.no_basic_info:
  en: "Without its OpBasicInfo.csv, the kernel's name and duration are unknown. Give the folder that holds both."
  zh: "缺少对应的 OpBasicInfo.csv，无法得知核函数名称和耗时。请指定同时包含两者的目录。"
profiler.warning.info:
  en: "It is not a JSON object, so the level and the versions are unknown."
  zh: "该文件不是 JSON 对象，无法得知采集级别和版本。"
profiler.warning.steps:
  en: "Only the first {count} steps are listed. The totals are of all."
  zh: "只列出前 {count} 个 step；合计包含全部 step。"

profiler.title: {en: "Profile of {path} (measured)", zh: "{path} 的性能分析（实测）"}
profiler.focus:
  en: "Only launches with \"{focus}\" in their name or type are counted."
  zh: "只统计名称或类型中含有“{focus}”的调用。"
profiler.family.totals:
  en: "op_statistic has totals by type of operator, without communication. The union needs kernel_details or op_summary."
  zh: "op_statistic 只有按算子类型的合计，且不含通信。区间并集需要 kernel_details 或 op_summary。"
profiler.family.replay:
  en: "msprof op replays each kernel on its own. Do not compare these times with those of another profiler."
  zh: "msprof op 会单独重放每个核函数，其耗时不可与其他 profiler 的结果比较。"
profiler.unknown: {en: "unknown", zh: "未知"}
profiler.rest: {en: "And {count} more.", zh: "另有 {count} 项未列出。"}
profiler.heading.bottleneck: {en: "Bottleneck: {kind}", zh: "瓶颈：{kind}"}
profiler.heading.kernels: {en: "By kernel", zh: "按核函数"}
profiler.heading.replays: {en: "The cores of each kernel's longest launch", zh: "各核函数最长一次调用的分核数据"}
profiler.heading.cores: {en: "By type of core", zh: "按核类型"}
profiler.heading.steps: {en: "By step", zh: "按 step"}
profiler.heading.files: {en: "Files", zh: "文件"}
profiler.heading.warnings: {en: "Warnings", zh: "警告"}
profiler.column.launches: {en: "Launches", zh: "调用次数"}
profiler.column.sum: {en: "Sum (us)", zh: "耗时之和(us)"}
profiler.column.union: {en: "Union (us)", zh: "区间并集(us)"}
profiler.column.span: {en: "First to last (us)", zh: "首尾跨度(us)"}
profiler.column.median: {en: "Median (us)", zh: "中位数(us)"}
profiler.column.longest: {en: "Longest (us)", zh: "最长(us)"}
profiler.column.core: {en: "Core", zh: "核类型"}
profiler.column.pipe: {en: "Busiest pipe", zh: "最忙的流水"}
profiler.column.step: Step
profiler.column.fastest: {en: "Fastest (us)", zh: "最快核(us)"}
profiler.column.slowest: {en: "Slowest (us)", zh: "最慢核(us)"}
profiler.column.conflicts: {en: "Bank conflicts", zh: "Bank 冲突"}
profiler.column.clock: {en: "Clock / rated (MHz)", zh: "当前 / 额定频率(MHz)"}

profiler.file: {en: "{path}: {use}", zh: "{path}：{use}"}
profiler.info:
  en: "{path}: level {level}, CANN {cann}, torch_npu {torch_npu}"
  zh: "{path}：采集级别 {level}，CANN {cann}，torch_npu {torch_npu}"
profiler.use.read: {en: "read", zh: "已读取"}
profiler.use.other_view: {en: "not counted, since a fuller view is read", zh: "未计入（已读取更完整的视图）"}
profiler.use.older: {en: "not counted, since a later export is read", zh: "未计入（已读取更新的导出）"}
profiler.use.copy: {en: "not counted, since another file holds the same", zh: "未计入（与其他文件内容重复）"}
profiler.use.replayed:
  en: "not counted, since msprof op replayed it; give its own folder to read it"
  zh: "未计入（msprof op 的重放数据；如需查看请单独指定其目录）"
profiler.use.empty: {en: "has no rows", zh: "没有数据行"}

profiler.subject.all: {en: "All launches:", zh: "全部调用："}
profiler.subject.kernel: {en: "{name} (share of the time: {share}):", zh: "{name}（耗时占比：{share}）："}
profiler.clue.known: {en: "Measured: {measured} Inferred: {inferred}", zh: "实测：{measured}推断：{inferred}"}
profiler.clue.unknown: {en: "Cannot tell: {measured} {inferred}", zh: "无法判断：{measured}{inferred}"}
profiler.rules: {en: "Rules to check: {rules}.", zh: "相关规则：{rules}。"}
profiler.rule: {en: "{id} ({title})", zh: "{id}（{title}）"}
profiler.ratio: "{pipe} {ratio}"
profiler.pipe.aiv_vec: {en: "vector", zh: "Vector"}
profiler.pipe.aiv_scalar: {en: "scalar", zh: "Scalar"}
profiler.pipe.aiv_mte2: MTE2
profiler.pipe.aiv_mte3: MTE3
profiler.pipe.aic_mac: {en: "cube", zh: "Cube"}
profiler.pipe.aic_scalar: {en: "AIC scalar", zh: "AIC Scalar"}
profiler.pipe.aic_mte1: AIC MTE1
profiler.pipe.aic_mte2: AIC MTE2
profiler.pipe.aic_mte3: AIC MTE3
profiler.pipe.aic_fixpipe: Fixpipe

profiler.measured.pipes: {en: "its pipes are busy for these shares of the cycles: {ratios}.", zh: "各流水忙碌周期占比为 {ratios}。"}
profiler.measured.pipes_of_some:
  en: "in the {some} of its {all} launches that have ratios, its pipes are busy for these shares of the cycles: {ratios}."
  zh: "{all} 次调用中有 {some} 次带流水数据，其中各流水忙碌周期占比为 {ratios}。"
profiler.measured.core: {en: "it runs on {core}.", zh: "它运行在 {core} 上。"}
profiler.measured.communication:
  en: "communication takes {time} us, {share} of the sum (launches: {count})."
  zh: "{count} 次通信共耗时 {time} us，占耗时之和的 {share}。"
profiler.measured.no_pipes.launches: {en: "the file has no pipe ratios for it that can be used.", zh: "文件中没有它的有效流水占比。"}
profiler.measured.no_pipes.totals: {en: "op_statistic has no pipe ratios, though the kernel_details or op_summary beside it may.", zh: "op_statistic 不含流水占比（同目录的 kernel_details 或 op_summary 中可能有）。"}
profiler.measured.no_pipes.replay: {en: "no PipeUtilization.csv was read for it.", zh: "没有读到它的 PipeUtilization.csv。"}
profiler.measured.blocks:
  en: "its longest launch takes {time} us with a block dim of {blocks}, and the chip has {cores} such cores."
  zh: "其最长一次调用耗时 {time} us，block dim 为 {blocks}，而芯片有 {cores} 个此类核。"
profiler.measured.blocks_of_any:
  en: "its longest launch takes {time} us with a block dim of {blocks}. The file does not name the chip; an A2 or A3 has at least {cores} such cores."
  zh: "其最长一次调用耗时 {time} us，block dim 为 {blocks}。文件未注明芯片型号；A2 或 A3 至少有 {cores} 个此类核。"
profiler.measured.imbalance:
  en: "the slowest of {cores} cores takes {slowest} us, and their mean is {mean} us."
  zh: "{cores} 个核中最慢的耗时 {slowest} us，平均为 {mean} us。"
profiler.measured.conflicts:
  en: "conflicts of banks and bank groups block {share} of the cycles."
  zh: "bank 与 bank group 冲突阻塞了 {share} 的周期。"
profiler.measured.clock:
  en: "the clock is at {clock} MHz, and is rated at {rated} MHz."
  zh: "当前频率 {clock} MHz，额定频率 {rated} MHz。"
profiler.measured.slow_start:
  en: "the median is {first} us over the first {count} of its {all} launches, and {later} us after them."
  zh: "共 {all} 次调用，前 {count} 次的中位数为 {first} us，之后为 {later} us。"
profiler.measured.gaps:
  en: "no launch runs for {idle} us, {share} of the time from first to last. The longest gap is {longest} us."
  zh: "有 {idle} us 没有任何调用在执行，占首尾跨度的 {share}；最长间隔为 {longest} us。"
profiler.measured.overlap:
  en: "launches overlap: the sum is {ratio} times the union."
  zh: "调用之间有重叠：耗时之和是区间并集的 {ratio} 倍。"
profiler.measured.overlap_of_streams:
  en: "launches overlap, and there are several streams: the sum is {ratio} times the union."
  zh: "存在多条 stream，且调用有重叠：耗时之和是区间并集的 {ratio} 倍。"
profiler.measured.overlap_of_devices:
  en: "launches overlap, and there are several devices: the sum is {ratio} times the union."
  zh: "存在多个 device，且调用有重叠：耗时之和是区间并集的 {ratio} 倍。"
profiler.measured.steps:
  en: "steps have from {fewest} to {most} launches."
  zh: "各 step 的调用次数从 {fewest} 到 {most} 不等。"

profiler.kind.memory_bound: {en: "moving data (inferred)", zh: "数据搬运（推断）"}
profiler.kind.scalar_bound: {en: "the scalar unit (inferred)", zh: "Scalar 单元（推断）"}
profiler.kind.vector_bound: {en: "the vector unit (inferred)", zh: "Vector 单元（推断）"}
profiler.kind.cube_bound: {en: "the cube unit (inferred)", zh: "Cube 单元（推断）"}
profiler.kind.several_pipes: {en: "several pipes at once (inferred)", zh: "多条流水同时接近饱和（推断）"}
profiler.kind.pipes_wait: {en: "pipes that wait for each other (inferred)", zh: "流水相互等待（推断）"}
profiler.kind.short_kernel: {en: "the fixed cost of a launch (inferred)", zh: "调用的固定开销（推断）"}
profiler.kind.communication: {en: "communication (inferred)", zh: "通信（推断）"}
profiler.kind.ai_cpu: {en: "an operator on the AI CPU (inferred)", zh: "AI CPU 上的算子（推断）"}
profiler.kind.unknown: {en: "cannot tell", zh: "无法判断"}
profiler.kind.host_bound: {en: "gaps between launches (inferred)", zh: "调用之间的空闲（推断）"}

profiler.inferred.memory_bound:
  en: "it is probably memory-bound. Move fewer bytes, or move them in larger copies; it may be at the bandwidth limit already."
  zh: "瓶颈很可能在数据搬运。可减少搬运量或加大单次搬运；也可能已达到带宽上限。"
profiler.inferred.scalar_bound:
  en: "it is probably scalar-bound, though the scalar unit can also be held up by other pipes. Look for loops over elements, index arithmetic, and many small calls."
  zh: "瓶颈很可能在 Scalar（也可能是被其他流水阻塞）。请检查逐元素循环、下标计算以及过多的小粒度调用。"
profiler.inferred.vector_bound:
  en: "it is probably vector-bound. Look for fewer or cheaper vector passes."
  zh: "瓶颈很可能在 Vector 计算。可减少或简化向量运算。"
profiler.inferred.cube_bound:
  en: "it is probably bound by the cube unit, as a matrix product should be."
  zh: "瓶颈很可能在 Cube 计算，这是矩阵乘的理想状态。"
profiler.inferred.several_pipes:
  en: "several pipes are nearly saturated, so they overlap well, and relieving just one will gain little."
  zh: "多条流水均接近饱和，重叠已较充分；只优化其中一条收益有限。"
profiler.inferred.pipes_wait:
  en: "no pipe is saturated, so they probably wait for each other. Overlap copying with computing."
  zh: "没有流水达到饱和，很可能在相互等待。应让搬运与计算重叠。"
profiler.inferred.short_kernel:
  en: "no pipe is saturated, and in a launch of a few microseconds much of the time is its fixed cost. Give each launch more work."
  zh: "没有流水达到饱和；调用只有几微秒，固定开销占了很大比例。应增加每次调用的工作量。"
profiler.inferred.communication:
  en: "that time includes waiting for other ranks, so compare the ranks before you change a kernel."
  zh: "其中包含等待其他 rank 的时间，修改核函数之前应先对比各 rank。"
profiler.inferred.ai_cpu:
  en: "it would probably be faster on the AI cores; a dtype that they lack often sends an operator there."
  zh: "改在 AI Core 上执行很可能更快；常见原因是使用了 AI Core 不支持的 dtype。"
profiler.inferred.unknown:
  en: "To collect them, profile with `profiler_level=ProfilerLevel.Level1` and `aic_metrics=AiCMetrics.PipeUtilization`, or run `msprof op --kernel-name=NAME`."
  zh: "如需采集，请使用 `profiler_level=ProfilerLevel.Level1` 和 `aic_metrics=AiCMetrics.PipeUtilization`，或运行 `msprof op --kernel-name=NAME`。"
profiler.inferred.few_cores:
  en: "it uses too few cores, if its work can be split further."
  zh: "如果任务还能继续切分，则使用的核数过少。"
profiler.inferred.imbalance:
  en: "the work is shared unevenly, and the launch waits for its slowest core."
  zh: "核间负载不均，整次调用要等最慢的核结束。"
profiler.inferred.bank_conflicts:
  en: "operands lie in the same banks of UB. Offset the buffers, or change the strides."
  zh: "操作数落在 UB 的相同 bank 上。可错开 buffer 地址或调整 stride。"
profiler.inferred.throttled:
  en: "the chip was throttled, so the times are longer than at full speed."
  zh: "芯片被降频，耗时比全速时更长。"
profiler.inferred.slow_start:
  en: "the first launches are not steady, unless their inputs differ. Warm up for longer, and judge by the median."
  zh: "除非输入不同，否则开头的调用尚未进入稳态。请增加预热次数，并以中位数为准。"
profiler.inferred.host_bound:
  en: "the run is probably host-bound: the device waits for launches, for synchronisation or for the profiler itself, and a faster kernel does not shorten that. Fuse launches, or capture a graph."
  zh: "瓶颈很可能在 Host：device 在等待下发、同步或 profiler 自身的开销，核函数再快也无法缩短这部分时间。可融合调用或使用图捕获。"
profiler.inferred.overlap:
  en: "the sum overstates the elapsed time. Compare unions."
  zh: "耗时之和高估了实际用时，应比较区间并集。"
profiler.inferred.uneven_steps:
  en: "if every step does the same, the profiler lost launches, and the sum over the number of steps is too low."
  zh: "如果每个 step 的工作相同，说明 profiler 丢失了调用记录，用总和除以 step 数会偏低。"
