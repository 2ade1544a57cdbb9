# The plans of the rewrites of copies and of vector passes.

rewrite.strided.title:
  en: "Move all rows with one strided copy"
  zh: "用一次跨步搬运代替逐行搬运"
rewrite.strided.read:
  en: "The loop at {places} starts a copy for every row, though both addresses move by a fixed step."
  zh: "{places} 处的循环每行发起一次搬运，而两端地址都按固定步长变化。"
rewrite.strided.observed:
  en: "The loop at {places} starts a copy for every row, though both addresses move by a fixed step. Those copies take up to {share}% of the time."
  zh: "{places} 处的循环每行发起一次搬运，而两端地址都按固定步长变化。这些搬运最多占总耗时的 {share}%。"
rewrite.strided.change:
  en: "Replace the loop at {places} by one DataCopyPad with a block for each row."
  zh: "把 {places} 处的循环换成一次 DataCopyPad，每行一个数据块。"
rewrite.strided.change_tested:
  en: "Replace the loop at {places} by one DataCopyPad with a block for each row. The loop stays for sizes that one copy cannot take."
  zh: "把 {places} 处的循环换成一次 DataCopyPad，每行一个数据块。单次搬运无法表达的尺寸仍走原循环。"
rewrite.strided.risk:
  en: "Low: the same bytes go to the same places. The strides are gaps between rows, in bytes in GM and in 32 B blocks in UB."
  zh: "低：搬运的数据和位置都不变。stride 是行与行之间的间隔，GM 侧以字节计，UB 侧以 32 B 块计。"

rewrite.repeats.title:
  en: "Work on many short rows with one vector call"
  zh: "用一次矢量调用处理多个短行"
rewrite.repeats.read:
  en: "The loop at {places} makes vector calls for every row. On a row of 256 B or less, starting a call costs far more than its work."
  zh: "{places} 处的循环每行都发起矢量调用。行长不超过 256 B 时，发起调用的开销远大于计算本身。"
rewrite.repeats.change:
  en: "At {places}, make up to 255 rows the repeats of one call. Rows that are too long or too far apart keep a call each."
  zh: "在 {places} 处把最多 255 行作为一次调用的各次迭代。过长或间隔过大的行仍逐行调用。"
rewrite.repeats.risk:
  en: "Low: each repeat does what one call did, and none reads what an earlier one wrote."
  zh: "低：每次迭代与原来的一次调用相同，且不会读取前序迭代写入的数据。"

rewrite.fill.title:
  en: "Share the fill of GM among the cores"
  zh: "由各核分担 GM 的初始化"
rewrite.fill.read:
  en: "All cores wait while the whole of {tensors} is filled by one of them, or by each."
  zh: "{tensors} 由单个核整体初始化，或被每个核重复初始化，所有核都要等待其完成。"
rewrite.fill.change:
  en: "Let each core fill its own part of {tensors}."
  zh: "让每个核只初始化 {tensors} 中属于自己的一段。"
rewrite.fill.risk:
  en: "Low: the SyncAll that follows still holds every core until all parts are filled."
  zh: "低：其后的 SyncAll 仍保证所有分段初始化完成后各核才继续。"

rewrite.bypass.title:
  en: "Read large inputs past L2"
  zh: "大输入绕过 L2 读取"
rewrite.bypass.read:
  en: "Each byte of {inputs} is read once, and in a large call only pushes the results out of L2."
  zh: "{inputs} 的每个字节只读一次，数据量大时只会把输出挤出 L2。"
rewrite.bypass.observed:
  en: "A case moves {traffic}, and L2 holds {l2}. Each byte of {inputs} is read once, and only pushes the results out of L2."
  zh: "有用例的总搬运量为 {traffic}，而 L2 只有 {l2}。{inputs} 的每个字节只读一次，只会把输出挤出 L2。"
rewrite.bypass.change:
  en: "Call SetL2CacheHint(CACHE_MODE_DISABLE) on {inputs} when the call moves more than {l2}."
  zh: "单次调用的搬运量超过 {l2} 时，对 {inputs} 调用 SetL2CacheHint(CACHE_MODE_DISABLE)。"
rewrite.bypass.risk:
  en: "None for the results. The limit is this chip's L2. Where the operator before leaves a part of the input in L2, the gain is smaller or turns into a loss."
  zh: "不影响结果。阈值取自本芯片的 L2 容量。若上一个算子把部分输入留在了 L2 中，收益会变小甚至变为损失。"

rewrite.passes.title:
  en: "Make fewer passes with the vector unit"
  zh: "减少向量计算的遍数"
rewrite.passes.read:
  en: "Some vector calls make a pass over a tile that a neighbouring call could make on its way, or that nothing needs."
  zh: "部分向量调用单独遍历一遍数据，而相邻的调用可以顺带完成，或其结果根本用不到。"
rewrite.passes.observed:
  en: "Some vector calls make a pass over a tile that a neighbouring call could make on its way, or that nothing needs. They take up to {share}% of the time."
  zh: "部分向量调用单独遍历一遍数据，而相邻的调用可以顺带完成，或其结果根本用不到。它们最多占总耗时的 {share}%。"
rewrite.passes.identity:
  en: "Drop the call that leaves its tensor as it was ({places})."
  zh: "删除不改变张量的调用（{places}）。"
rewrite.passes.unread:
  en: "Drop the call whose result nothing reads ({places})."
  zh: "删除结果无人读取的调用（{places}）。"
rewrite.passes.fill:
  en: "Pass the scalar itself instead of a tensor that is filled with it ({places})."
  zh: "直接传入标量，不再先用它填充张量（{places}）。"
rewrite.passes.product:
  en: "Let the sum that follows do the scaling ({places})."
  zh: "把缩放并入随后的加减法（{places}）。"
rewrite.passes.factors:
  en: "Apply two factors at once ({places})."
  zh: "把两次数乘合为一次（{places}）。"
rewrite.passes.move:
  en: "Use the tensor itself instead of a copy in UB ({places})."
  zh: "直接使用原张量，省去 UB 内的拷贝（{places}）。"
rewrite.passes.risk:
  en: "Low: no other call reads the values that are no longer written. A zero may keep its sign, and a card may round Axpy differently in the last bit."
  zh: "低：不再写出的中间值没有其他调用读取。零可能保留其符号；板上 Axpy 的最后一位舍入可能不同。"

rewrite.hoist.title:
  en: "Fill and load once what every turn needs"
  zh: "循环不变的数据只填充或加载一次"
rewrite.hoist.read:
  en: "Every turn of a loop puts the same values in a buffer that nothing else writes."
  zh: "循环的每一轮都向同一块缓冲写入相同的数据，而没有别处改写它。"
rewrite.hoist.observed:
  en: "Every turn of a loop puts the same values in a buffer that nothing else writes. That takes up to {share}% of the time."
  zh: "循环的每一轮都向同一块缓冲写入相同的数据，而没有别处改写它。这最多占总耗时的 {share}%。"
rewrite.hoist.setup:
  en: "Fill the whole buffer once, after its InitBuffer ({places})."
  zh: "在 InitBuffer 之后一次性填满整块缓冲（{places}）。"
rewrite.hoist.once:
  en: "Make the call once for the whole loop ({places})."
  zh: "整个循环只执行一次该调用（{places}）。"
rewrite.hoist.risk:
  en: "Low: the buffer now holds its values from turn to turn, so later edits must not use it as scratch."
  zh: "低：该缓冲的数据现在要跨轮保留，之后的修改不能再把它当作临时空间。"
