# `optim profile`, and the pictures of a timeline.
profile.replaying: {en: "Replaying with pipes and lines free", zh: "正在重放：假设各流水和代码行不耗时"}
profile.no_replay:
  en: "Case {case} has no what-ifs, since its replay did not finish: {why}"
  zh: "用例 {case} 的重放未能完成，因此没有假设分析：{why}"
profile.ask_simulator:
  en: "These figures are measured. Add `--case N`, `--trace FILE` or `--svg FILE` for simulated lines, what-ifs and a timeline beside them."
  zh: "以上为实测数据。加上 `--case N`、`--trace FILE` 或 `--svg FILE`，可同时得到模拟的代码行耗时、假设分析和时间线。"
profile.bottleneck: {en: "The bottleneck (inferred) is {cost}.", zh: "瓶颈（推断）是{cost}。"}
profile.bottleneck_if_free:
  en: "The bottleneck (inferred) is {cost}; with that pipe free: {speedup}."
  zh: "瓶颈（推断）是{cost}；若该流水不耗时，可加速 {speedup}。"
profile.cost: {en: "{limit}, at {share} of the time", zh: "{limit}，占耗时的 {share}"}
profile.cost_of_cases:
  en: "{limit} in {cases} of {count} cases, at {share} of their time"
  zh: "{limit}：{count} 个用例中有 {cases} 个如此，占其耗时的 {share}"
profile.on_few_cores: {en: "{cost}, and on only {cores} of {count} cores", zh: "{cost}，且 {count} 个核中只用了 {cores} 个"}
profile.no_work: {en: "There is no bottleneck: nothing ran on the device.", zh: "没有瓶颈：设备上没有执行任何工作。"}
profile.unchecked:
  en: "Timing only: precision was not run, and faults may have been missed."
  zh: "仅计时：未测试精度，也可能漏掉故障。"
profile.problems:
  en: "The operator is not right on these cases, so their figures may change once it is mended:"
  zh: "算子在以下用例上不正确，修复后这些用例的数据可能会变化："
profile.case: {en: "case {case}: {shapes} {dtypes}", zh: "用例 {case}：{shapes} {dtypes}"}
profile.program: {en: "the program's run", zh: "程序的一次运行"}
profile.focus: {en: "{op} on {soc}, {case}", zh: "{op}，{soc}，{case}"}

profile.facts: {en: "Facts (counted in the run)", zh: "事实（运行中计数所得）"}
profile.times: {en: "Time and busy shares (simulated)", zh: "耗时与各流水占比（模拟）"}
profile.times_note:
  en: "The floor is the time that inputs and outputs need at the chip's bandwidth, with the outputs left in L2 where they fit. Pipes are the slowest core's, and overlap. Balance is the mean core's time, less its waits for others, over the slowest one's."
  zh: "带宽下限是按芯片带宽搬运输入和输出所需的时间（L2 放得下的输出留在 L2）。各流水取最慢的核，彼此可以重叠。均衡度是各核平均耗时（扣除等待其他核的时间）与最慢核耗时之比。"
profile.what_ifs: {en: "What if a pipe, or one line, were free (simulated)", zh: "假设某条流水或某行代码不耗时（模拟）"}
profile.details: {en: "Details of {case}", zh: "详情：{case}"}
profile.traffic:
  en: "Fact: it reads {read} of GM and writes {written}. Launches: {launches}."
  zh: "事实：从 GM 读取 {read}，写入 {written}，启动 {launches} 次。"
profile.inference: {en: "Inference", zh: "推断"}
profile.lines:
  en: "Hottest lines (counts and bytes are facts; the rest is simulated)"
  zh: "最耗时的代码行（次数和数据量是事实，其余为模拟值）"
profile.lines_note:
  en: "Times are summed over all cores, and a library routine counts once for each of its instructions. Busy and stalled are the mean core's, as shares of the whole call."
  zh: "次数是所有核的总和，库函数按其内部指令逐条计数。忙碌和等待取各核平均值，以占整次调用耗时的比例表示。"
profile.stall: {en: "{share} on {cause}", zh: "{share}，等待 {cause}"}
profile.other_cores: {en: "other cores", zh: "其他核"}
profile.more: {en: "More", zh: "更多"}
profile.svg: {en: "The timeline of case {case}: {file}", zh: "用例 {case} 的时间线：{file}"}
profile.trace: {en: "Its trace, to open at ui.perfetto.dev: {file}", zh: "其 trace 文件，可在 ui.perfetto.dev 打开：{file}"}
profile.other_cases:
  en: "Case {case} is the longest. `--case N` shows another, and `--verbose` the lines of all."
  zh: "用例 {case} 耗时最长。用 `--case N` 查看其他用例，用 `--verbose` 查看所有用例的代码行。"

column.per_load: {en: "Per copy in", zh: "单次搬入"}
column.per_store: {en: "Per copy out", zh: "单次搬出"}
column.balance: {en: "Core balance", zh: "核间均衡度"}
column.best_line: {en: "Best line", zh: "收益最大的行"}
column.limit: {en: "Bottleneck (inferred)", zh: "瓶颈（推断）"}
column.line_busy: {en: "Busy", zh: "忙碌"}
column.line_stall: {en: "Stalled", zh: "等待"}
column.if_free: {en: "If free", zh: "若不耗时"}
short_limit.memory: {en: "bandwidth", zh: "带宽"}
short_limit.launch: {en: "launch", zh: "启动"}
short_limit.host: {en: "host calls", zh: "主机侧操作"}

inference.few_cores:
  en: "{figure} cores do nothing while the others set the time, so sharing the work among more is likely to pay."
  zh: "有 {figure} 个核空闲，而耗时由其余的核决定，把工作分给更多的核很可能有收益。"
inference.uneven_cores:
  en: "the work is shared unevenly: the mean core needs only {figure}% of the slowest one's time."
  zh: "各核负载不均：平均耗时只有最慢核的 {figure}%。"
inference.waits_for_cores:
  en: "the mean core waits for others during {figure}% of the cores' time. Share the work before each wait more evenly. The pipes shown may be those of a core that waits."
  zh: "各核平均有 {figure}% 的时间在等待其他核，应把每次同步之前的工作分得更均匀。所示流水可能属于正在等待的核。"
inference.no_overlap:
  en: "the pipes mostly take turns, as even the busiest works for only {figure}% of its core's time. More buffers or fewer waits would let them overlap."
  zh: "各流水基本在轮流工作，最忙的一条也只占该核耗时的 {figure}%。增加缓冲或减少等待可使它们重叠。"
inference.short_copies:
  en: "copies move only {figure} B each, so most of their time is a fixed cost. Fewer, longer copies would save that."
  zh: "每次只搬运 {figure} B，耗时主要是每次搬运的固定开销。改为次数更少、更长的搬运可以省下这部分。"
inference.small_case:
  en: "the launch takes {figure}% of the time, and the kernel's code can gain only on the rest. A launch costs more for each core that it starts."
  zh: "启动开销占 {figure}%，优化 kernel 代码只能缩短其余部分。启动的核越多，启动开销越大。"
inference.many_launches:
  en: "launching takes {figure}% of the time, so fewer launches would gain more than a faster kernel."
  zh: "启动开销占 {figure}%，减少启动次数比加快 kernel 更有收益。"
inference.host_work:
  en: "the host code's tensor calls take {figure}% of the time, so look there before the kernel. Their cost is a rough estimate."
  zh: "主机侧的张量操作占 {figure}%，应先于 kernel 处理。这些操作的耗时只是粗略估计。"
inference.near_floor:
  en: "the floor and the launch make up {figure}% of the time, so little is left to gain."
  zh: "带宽下限加启动开销已占耗时的 {figure}%，剩余收益很小。"
inference.extra_traffic:
  en: "{figure}% of the time in memory is for traffic beyond the floor's, as when data is read again, copies are short or misaligned, or inputs that are read once lack the hint to bypass L2."
  zh: "访存耗时中有 {figure}% 来自带宽下限之外的流量，例如重复读取、过短或未对齐的搬运，或只读一次的输入未设置绕过 L2 的提示。"

picture.title: {en: "Simulated timeline of {what}", zh: "模拟时间线：{what}"}
picture.heading: {en: "Timeline (simulated)", zh: "时间线（模拟）"}
picture.before: {en: "Before", zh: "优化前"}
picture.after: {en: "After", zh: "优化后"}
picture.baseline: {en: "Baseline", zh: "基线"}
picture.call: {en: "call", zh: "调用"}
picture.whole:
  en: "The whole call, {time} us, with the pipes of the slowest core (cores used: {cores})"
  zh: "整次调用 {time} us，各流水取最慢的核（使用 {cores} 个核）"
picture.zoom: {en: "{what}, {time} us, enlarged from the mark above", zh: "{what}，{time} us（上图标记处的放大）"}
picture.zoom_turns: {en: "{turns} turns of the loop on core {core}", zh: "核 {core} 上循环的 {turns} 次迭代"}
picture.zoom_all: {en: "All the work of core {core} in the longest launch", zh: "最长一次启动中核 {core} 的全部工作"}
picture.cores:
  en: "Each core's time in the longest launch, waits included: {used} of {cores} run, the slowest for {time} us"
  zh: "最长一次启动中各核的耗时（含等待）：{cores} 个核中用到 {used} 个，最慢的为 {time} us"
picture.legend:
  en: "Pipes are drawn as if the core had all the bandwidth, and the wait for its share follows in one piece. Where calls are too many to tell apart, a row's height is its busy share; the figure at the right is the whole row's."
  zh: "各流水按该核独占带宽绘制，等待带宽的时间集中画在其后。调用多到无法分辨时，以高度表示忙碌占比；右侧数字是整行的忙碌占比。"
picture.merged:
  en: "To bound the size, neighbouring calls are merged; their busy time is kept."
  zh: "为限制大小，相邻的调用已合并，忙碌时间不变。"
picture.parts_cut:
  en: "Only the first {listed} of its {count} launches and host calls are named."
  zh: "{count} 次启动和主机侧操作中只标出了前 {listed} 次。"
picture.marks: {en: "`#` is a busy pipe, and `=`, `-` and `.` ever less so.", zh: "`#` 表示流水忙碌，`=`、`-`、`.` 依次递减。"}
picture.as_text:
  en: "The picture is `{file}`, which is not in git. Here is the same as text, on one time scale, for case {case}, the baseline's longest."
  zh: "上图位于 `{file}`，不在 git 中。以下是同一内容的文本形式，时间比例相同，取基线耗时最长的用例 {case}。"
phase.launch: {en: "launch", zh: "启动"}
phase.cores: {en: "cores at work", zh: "核上执行"}
phase.memory: {en: "waiting for bandwidth", zh: "等待内存带宽"}
phase.host: {en: "host tensor call", zh: "主机侧张量操作"}

picture.simulated: {en: "{name} (simulated)", zh: "{name}（模拟）"}
picture.trace_core: {en: "Core {core}", zh: "核 {core}"}
picture.trace_slowest: {en: "The slowest core of each launch, in finer slices", zh: "每次启动中最慢的核，粒度更细"}
picture.trace_several: {en: "several lines", zh: "多行代码"}
picture.trace_merged: {en: "{name} (merged)", zh: "{name}（已合并）"}
