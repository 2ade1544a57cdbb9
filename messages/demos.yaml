# `optim bench` on a torch operator or a demo, and `optim env --self-test`.

bench.demo_generated:
  en: "This demo will be timed. If the call lacks arguments, optim chooses them from the operator's schema and shows the demo again."
  zh: "将测试以下 demo。若调用缺少参数，optim 会根据算子的 schema 补全，并再次显示。"
bench.demo_given: {en: "This demo will be timed.", zh: "将测试以下 demo。"}
bench.demo_completed: {en: "The demo, as completed:", zh: "补全后的 demo："}
bench.demo_trying: {en: "Trying the demo", zh: "正在试运行 demo"}
bench.demo_cann: {en: "CANN version", zh: "CANN 版本"}
bench.demo_in.host: {en: "host Python", zh: "宿主机 Python"}
bench.demo_in.conda: conda
bench.demo_in.container: {en: "container", zh: "容器"}
bench.demo_name: {en: "Environment name", zh: "环境名称"}
bench.demo_how: {en: "Method", zh: "测试方法"}
bench.demo_op: {en: "Operator", zh: "目标算子"}
bench.demo_method:
  en: "Device time from torch_npu.profiler, as the union of a call's kernel intervals; {regime}; the median of {samples} samples, with {warmup} warm-ups before each sweep and L2 evicted before each sample."
  zh: "用 torch_npu.profiler 采集 Device 耗时，取单次调用各核函数区间的并集；{regime}；取 {samples} 个样本的中位数，每趟测量前预热 {warmup} 次，每次采样前驱逐 L2。"
bench.demo_whole:
  en: "The script is timed whole, with its set-up and any loop of its own. To time one call, define `def case(device):` and have it return a function."
  zh: "计时对象是整个脚本，包括其准备工作和自带的循环。若只测单次调用，请定义 `def case(device):` 并返回一个函数。"
bench.demo_shapes: {en: "Tensor shapes", zh: "tensor shape"}
bench.demo_case: {en: "Case {case}: in {inputs}; out {outputs}", zh: "用例 {case}：输入 {inputs}；输出 {outputs}"}
bench.demo_code: {en: "Demo code", zh: "demo 代码"}
bench.demo_figures: {en: "Performance", zh: "性能数据"}
bench.demo_unchecked:
  en: "A pass means that the case ran and was timed. Its results were not checked."
  zh: "“通过”仅表示该用例已运行并完成计时，未校验其结果。"

selftest.title: {en: "Self-test: {card}", zh: "自检：{card}"}
selftest.assumption: {en: "Assumption", zh: "假设"}
selftest.seen: {en: "Seen", zh: "实际情况"}
selftest.summary:
  en: "{passed} hold, {failed} failed, {skipped} not run."
  zh: "{passed} 项成立，{failed} 项失败，{skipped} 项未测试。"
selftest.checking: {en: "Checking: {claim}", zh: "正在检查：{claim}"}
selftest.claim.versions: {en: "Versions can be read", zh: "版本可识别"}
selftest.claim.soc: {en: "npu-smi and torch name the same chip", zh: "npu-smi 与 torch 给出的芯片型号一致"}
selftest.claim.round_trip: {en: "Tensors come back from the card unchanged", zh: "张量往返 Device 后保持不变"}
selftest.claim.sharing: {en: "Two processes can share the device", zh: "两个进程可共用同一设备"}
selftest.claim.poison: {en: "An output that is not written holds the poison", zh: "未写入的输出保持毒化值"}
selftest.claim.profiler: {en: "The profiler writes one row for each launch", zh: "profiler 为每次核函数调用写一行"}
selftest.claim.columns: {en: "Its rows have block counts and pipe ratios", zh: "各行包含 Block 数和流水线占比"}
selftest.claim.attribution: {en: "Launches are matched to their calls", zh: "核函数能对应到各自的调用"}
selftest.claim.eviction_untimed: {en: "Evicting L2 is left out of the time", zh: "驱逐 L2 的耗时不计入结果"}
selftest.claim.eviction_works: {en: "Evicting L2 makes the inputs cold", zh: "驱逐 L2 后输入不再命中缓存"}
selftest.claim.host_time: {en: "Host time exceeds device time", zh: "Host 耗时大于 Device 耗时"}
selftest.claim.graph: {en: "A captured graph can be timed", zh: "可对捕获的图计时"}
selftest.claim.timeout: {en: "A stalled call is stopped, and the card is well after it", zh: "卡住的调用会被终止，之后设备仍正常"}
selftest.claim.pip: {en: "pip installs a wheel in a private folder", zh: "pip 可将 wheel 安装到私有目录"}
selftest.claim.build_tools: {en: "CMake, make and a C++ compiler are there", zh: "CMake、make 和 C++ 编译器可用"}
selftest.claim.build_cann: {en: "Builds get the CANN that is in use", zh: "编译使用当前引用的 CANN"}
selftest.claim.scratch: {en: "Scratch folders are removed", zh: "临时目录会被删除"}
selftest.needs: {en: "it needs: {claim}", zh: "前提未满足：{claim}"}
selftest.changed: {en: "not as sent: {dtypes}", zh: "与发送的不一致：{dtypes}"}
selftest.unchanged: {en: "{dtypes}; not held: {others}", zh: "{dtypes}；不支持：{others}"}
selftest.shared: {en: "one worked while the other held the device", zh: "一个进程占用设备时，另一个可正常计算"}
selftest.poisoned: {en: "{filled} of {all} fresh bytes held it", zh: "新分配的 {all} 字节中有 {filled} 字节为毒化值"}
selftest.launches: {en: "launches a call: {seen}; expected: {expected}", zh: "每次调用的核函数个数：{seen}；应为：{expected}"}
selftest.columns: {en: "blocks: {blocks}; pipe ratios: {ratios}", zh: "Block 数：{blocks}；流水线占比：{ratios} 项"}
selftest.sizes: {en: "{small} us for 32 KiB, {large} us for 16 MiB", zh: "32 KiB 耗时 {small} us，16 MiB 耗时 {large} us"}
selftest.warmth: {en: "{cold} us with eviction, {warm} us without", zh: "驱逐后 {cold} us，不驱逐 {warm} us"}
selftest.clocks: {en: "host {host} us, device {device} us", zh: "Host {host} us，Device {device} us"}
selftest.no_graph: {en: "this torch_npu has no NPUGraph; only --graph needs it", zh: "此 torch_npu 没有 NPUGraph；仅 --graph 需要它"}
selftest.stopped: {en: "stopped after {seconds} s", zh: "{seconds} 秒后被终止"}
selftest.not_stopped: {en: "it did not end in a time-out", zh: "该调用并非因超时而结束"}
selftest.no_smi: {en: "npu-smi names no chip; torch: {torch}", zh: "npu-smi 未给出芯片型号；torch：{torch}"}
selftest.tools: {en: "{found}; missing: {missing}", zh: "{found}；缺少：{missing}"}
selftest.other_cann: {en: "{folder}, in place of {other} that /etc/Ascend names", zh: "{folder}，而非 /etc/Ascend 登记的 {other}"}
selftest.removed: {en: "gone once the link had closed", zh: "连接关闭后已删除"}
selftest.left: {en: "{folder} is still there", zh: "{folder} 仍然存在"}
