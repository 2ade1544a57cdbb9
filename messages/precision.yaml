# Precision, and what was not checked.
precision.passed:
  en: "{count} precision cases pass against {oracle}."
  zh: "{count} 个精度用例通过（对照：{oracle}）。"
precision.failed:
  en: "{failed} of {count} precision cases fail against {oracle}."
  zh: "{count} 个精度用例中 {failed} 个失败（对照：{oracle}）。"
precision.no_reference:
  en: "the original code's own outputs, since there is no reference"
  zh: "原始代码的输出，因为没有参考实现"
precision.mixed:
  en: "{file} ({count} of them, which it does not take, against the original code)"
  zh: "{file}；其中它不接受的 {count} 个对照原始代码"
precision.imprecise:
  en: "The baseline is imprecise on {count} of the cases: it misses the standard by under tenfold, so their limit is twice its error."
  zh: "基线在 {count} 个用例上精度不足（超出标准不到十倍），这些用例的阈值取基线误差的两倍。"
precision.wrong_aside:
  en: "Left out, because the baseline takes them and gets them wrong (if they are not valid inputs, the host should refuse them): {count} generated cases, such as {example}"
  zh: "基线接受但结果错误、因而未计入的生成用例（若并非合法输入，应由 Host 代码拒绝）：{count} 个，例如 {example}"
precision.repaired:
  en: "It also gets {count} cases right that the baseline refused or got wrong."
  zh: "另有 {count} 个基线出错或拒绝的用例现在结果正确。"
precision.refused:
  en: "Left out, because the operator refuses them: {count} generated cases, such as {example}"
  zh: "算子拒绝、因而未计入的生成用例：{count} 个，例如 {example}"
precision.left_out:
  en: "Left out, because the baseline has no right answer to them (extreme values, unusual arguments, a shape that the reference does not take, or one too costly to simulate): {count} cases."
  zh: "因基线没有正确结果可供对照（极端取值、非常规参数、参考实现不接受的形状，或模拟代价过高的形状）而未计入的用例：{count} 个。"
precision.unchecked:
  en: "The host code refuses no dtype, and the kernel does not handle {dtypes}. Add a TORCH_CHECK."
  zh: "Host 代码不检查 dtype，而 kernel 并不处理 {dtypes}。建议增加 TORCH_CHECK。"
precision.ignored:
  en: "Not checked where the cases mark them `ignore`: the outputs {outputs}. A change may alter them unseen."
  zh: "输出 {outputs} 在标有 `ignore` 的用例中不作检查，修改即使改变了它们也不会被发现。"
precision.failure:
  en: "Case {case}, {shapes}, {values}: {verdict}. {message}"
  zh: "用例 {case}，{shapes}，{values}：{verdict}。{message}"
precision.more: {en: "And {count} more.", zh: "另有 {count} 个。"}
precision.not_demanded: {en: "The baseline does not get it right.", zh: "基线在该用例上不正确。"}
precision.of:
  en: "The code is that of `{branch}`. Each case ran on {cores} and on {other} vector cores, with outputs and UB poisoned."
  zh: "被测代码为 `{branch}`。每个用例分别在 {cores} 核与 {other} 核上运行，输出与 UB 均预先填入毒值。"
precision.standard:
  en: "An output passes if mean e < T and max e < 10 T. Integers, shapes and the places of NaN and Inf match exactly. MERE and MARE, the mean and the maximum of `|actual - expected| / (|expected| + 1e-7)`, are shown for comparison and decide nothing."
  zh: "平均 e < T 且最大 e < 10 T 即为通过。整数、形状以及 NaN 与 Inf 的位置必须完全一致。MERE 与 MARE 为 `|actual - expected| / (|expected| + 1e-7)` 的平均值与最大值，仅供对照，不参与判定。"
cases.shrunk:
  en: "Shrunk: the Model's own shapes, {shapes}, are too large to simulate, or the operator refuses them. Every result here is for smaller ones."
  zh: "形状已缩小：Model 原有的形状 {shapes} 过大而无法模拟，或被算子拒绝。此处所有结果均基于较小的形状。"
cases.ignored_unwritten:
  en: "Not checked, because the operator never writes them: the outputs {outputs}. The cases mark them `ignore`. If it should write them, mend it or the cases, and remove the marks"
  zh: "算子从未写入输出 {outputs}，因此不作检查。用例已将其标为 `ignore`。若本应写入，请修正算子或用例，并去掉该标记"
cases.meagre:
  en: "The only guess that the operator gets right has hardly any elements, so its time says little. Write cases of your own"
  zh: "算子唯一算对的猜测几乎没有元素，其耗时说明不了什么。请自行编写用例"
cases.binding:
  en: "The operator gets from the Model: {arguments}"
  zh: "算子从 Model 获得的参数：{arguments}"
cases.binding_doubt:
  en: "No result has confirmed that yet. If it is not what the operator expects, correct it under `operators: {op}: binding:` in optim.yaml and delete the cases file"
  zh: "该对应关系尚未得到任何结果的证实。若与算子的约定不符，请在 optim.yaml 的 `operators: {op}: binding:` 下更正，并删除用例文件"
verify.no_reference:
  en: "{count} cases ran and {failed} failed. There is no reference, so this shows faults only, not that the values are right. Add {file}."
  zh: "运行了 {count} 个用例，{failed} 个失败。由于没有参考实现，这里只能发现故障，不能证明数值正确。请添加 {file}。"
bench.problem: {en: "Case {case}: {why}", zh: "用例 {case}：{why}"}
bench.no_reference:
  en: "There is no reference, so a pass means only that no fault was found."
  zh: "没有参考实现，“通过”仅表示未发现故障。"
bench.clock: {en: "These times are {clock}.", zh: "以下耗时均为{clock}值。"}

verdict.pass: {en: "pass", zh: "通过"}
verdict.imprecise: {en: "imprecise", zh: "精度不足"}
verdict.wrong: {en: "wrong", zh: "错误"}
verdict.stopped: {en: "stopped by a fault", zh: "因故障中止"}
verdict.refused: {en: "refused", zh: "被算子拒绝"}
verdict.unsupported: {en: "not supported", zh: "模拟器不支持"}
verdict.empty: {en: "proves nothing", zh: "不能说明问题"}
verdict.invalid: {en: "not a valid case", zh: "用例无效"}

sample.perf: {en: "perf case", zh: "性能用例"}
sample.shape: {en: "nearby shape", zh: "邻近形状"}
sample.constant: {en: "near a constant", zh: "常量附近"}
sample.boundary: {en: "boundary values", zh: "边界值"}
sample.unusual: {en: "unusual arguments", zh: "非常规参数"}
sample.fresh: {en: "fresh values", zh: "新随机值"}

fill.random: {en: "random values", zh: "随机值"}
fill.zeros: {en: "zeros", zh: "全零"}
fill.negative: {en: "negative values", zh: "负值"}
fill.small: {en: "small values", zh: "较小值"}
fill.large: {en: "large values", zh: "较大值"}
fill.constant: {en: "one value", zh: "常数"}
fill.offset: {en: "values near 100", zh: "100 附近"}
fill.tiny: {en: "tiny values", zh: "极小值"}
fill.huge: {en: "huge values", zh: "极大值"}
fill.nan-inf: {en: "NaN, Inf and limits", zh: "NaN、Inf 与极值"}

not_run.card_measurement:
  en: "any run on a card. Every time here comes from a model of the chip."
  zh: "实卡运行。此处所有耗时均来自芯片模型。"
not_run.vendor_build:
  en: "the build with CANN. The sources were compiled with the host's compiler."
  zh: "使用 CANN 编译。源码仅用主机编译器编译过。"
not_run.reference_time:
  en: "the reference's time, which takes a reference in torch, and a card that optim drives."
  zh: "标杆耗时（需要 torch 写的参考实现，以及由 optim 驱动的实卡）。"
not_run.scalar_arithmetic_time:
  en: "the real time of plain C++ between a kernel's API calls, which depends on how the vendor's compiler optimises it."
  zh: "kernel 中 API 调用之间普通 C++ 代码的实际耗时（取决于厂商编译器如何优化这些代码）。"
not_run.reference:
  en: "whether the original code is right. With no reference, changes were compared with its outputs."
  zh: "原始代码本身是否正确。由于没有参考实现，各轮修改只与其输出做了比较。"
