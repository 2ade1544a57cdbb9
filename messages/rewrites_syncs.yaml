# The plans of the rewrites about buffers, barriers and the TPipe.

rewrite.buffering.title:
  en: "Double-buffer the streaming queues"
  zh: "为流式队列开启双缓冲"
rewrite.buffering.read:
  en: "With one buffer each in {queues}, the next copy has to wait until the present tile is done."
  zh: "{queues} 各只有一块缓冲，下一次搬运必须等当前块处理完毕。"
rewrite.buffering.observed:
  en: "With one buffer each in {queues}, copying and computing take turns: in a slow case even the busiest pipe works only {busy}% of the time."
  zh: "{queues} 各只有一块缓冲，搬运与计算只能交替进行：较慢的用例中，最忙的流水也只有 {busy}% 的时间在工作。"
rewrite.buffering.change:
  en: "Give {queues} two buffers each."
  zh: "为 {queues} 各分配两块缓冲。"
rewrite.buffering.change_tested:
  en: "Give {queues} two buffers each where UB has room; at sizes where it has none, the kernel keeps one."
  zh: "UB 容量足够时为 {queues} 各分配两块缓冲；容量不足的尺寸下仍用一块。"
rewrite.buffering.shorter:
  en: "Divide the tile's length by {divisor} to make room in UB."
  zh: "把分块长度除以 {divisor}，以腾出 UB 空间。"
rewrite.buffering.risk:
  en: "Medium: more of UB is in use, and code that expects to find the previous tile in a queue's buffer would now find an older one."
  zh: "中：UB 占用增加；若代码依赖队列缓冲中残留的上一块数据，现在会读到更早的一块。"

rewrite.ahead.title:
  en: "Start the next load before waiting for results"
  zh: "在等待结果之前发起下一次搬入"
rewrite.ahead.read:
  en: "The scalar unit waits in every turn, so the next load into {queues} starts late, though a buffer is free for it."
  zh: "标量单元每轮都要等待，因此即使已有空闲缓冲，向 {queues} 的下一次搬入也要很晚才发起。"
rewrite.ahead.change:
  en: "Begin each turn by loading later turns into the free buffers of {queues}, and let each queue hold as many tensors as it has buffers."
  zh: "每轮开始时先把后续各轮的数据搬入 {queues} 的空闲缓冲，并让各队列的深度不小于其缓冲块数。"
rewrite.ahead.risk:
  en: "Medium: an input is read a turn earlier, which matters if the caller lets it overlap an output at another offset."
  zh: "中：输入会提前一轮读取；若调用方让它与输出错位重叠，结果会受影响。"

rewrite.unused.title:
  en: "Give back UB that is never used"
  zh: "释放从未使用的 UB"
rewrite.unused.read:
  en: "UB is reserved for {buffers} and never used, so neither tiles nor the library's scratch can have it."
  zh: "为 {buffers} 预留的 UB 从未被使用，分块和高阶 API 的临时空间都用不上它。"
rewrite.unused.change:
  en: "Remove {buffers}, which nothing uses."
  zh: "删除未被使用的 {buffers}。"
rewrite.unused.risk:
  en: "Low: later buffers move, which matters only to code that runs past the end of its own."
  zh: "低：其后的缓冲区地址会前移，只影响越界访问缓冲区的代码。"

rewrite.barriers.title:
  en: "Narrow the barriers in loops"
  zh: "收窄循环中的同步屏障"
rewrite.barriers.read:
  en: "A PIPE_ALL barrier in a loop stops every pipe in each turn, also those that share no data across it."
  zh: "循环中的 PIPE_ALL 屏障每轮都会停下所有流水，包括前后并无数据依赖的流水。"
rewrite.barriers.change:
  en: "Replace {count} of the PIPE_ALL barriers by the orders that the accesses around them need: {orders}."
  zh: "把 {count} 处 PIPE_ALL 屏障替换为其前后访问所需的同步：{orders}。"
rewrite.barriers.change_none:
  en: "Remove {count} of the PIPE_ALL barriers: queues, flags or other barriers already order the accesses around them."
  zh: "删除 {count} 处 PIPE_ALL 屏障：其前后的访问已由队列、标志或其他屏障保证顺序。"
rewrite.barriers.risk:
  en: "High: a missing order gives wrong results only now and then. Two arguments of the kernel are taken not to overlap in memory."
  zh: "高：缺少同步只会偶发地产生错误结果。这里假定核函数的不同参数在内存中互不重叠。"

rewrite.rebind.title:
  en: "Let the queue order its own load and store"
  zh: "由队列自身保证搬入与搬出的顺序"
rewrite.rebind.read:
  en: "The buffers of {name} go straight from a load to a store. A TQue does not order those two, so a full barrier has to."
  zh: "{name} 的缓冲搬入后直接搬出。TQue 不保证这两者的顺序，只能依靠全流水同步。"
rewrite.rebind.change:
  en: "Declare {name} as a TQueBind from VECIN to VECOUT."
  zh: "把 {name} 声明为从 VECIN 到 VECOUT 的 TQueBind。"

rewrite.bind.title:
  en: "Move tiles through one TQueBind"
  zh: "用一个 TQueBind 搬运数据"
rewrite.bind.read:
  en: "Each tile is copied unchanged from {from} to {to}, which costs a pass of the vector unit and two waits."
  zh: "每个 tile 都从 {from} 原样复制到 {to}，多花一遍向量操作和两次等待。"
rewrite.bind.change:
  en: "Replace {from} and {to} by the TQueBind {name}, and store each tile from the buffer that it was loaded into."
  zh: "用 TQueBind {name} 代替 {from} 和 {to}，每个 tile 直接从搬入的缓冲区搬出。"
rewrite.bind.risk:
  en: "Low: the same bytes are loaded and stored, in no more UB."
  zh: "低：搬入和搬出的数据不变，UB 占用不会增加。"

rewrite.pipe.title:
  en: "Declare the TPipe outside the kernel's class"
  zh: "把 TPipe 移到 kernel 类之外"
rewrite.pipe.read:
  en: "A TPipe inside {classes} keeps the compiler from folding the object's scalars. Only a card can show the gain."
  zh: "{classes} 内部的 TPipe 使编译器无法对类内标量做常量折叠。收益只能在真实的卡上测出。"
rewrite.pipe.change:
  en: "Declare the TPipe before each object of {classes}, and pass it by pointer."
  zh: "在 {classes} 的每个对象之前定义 TPipe，并以指针传入。"
rewrite.pipe.risk:
  en: "Low: the kernel makes the same calls, on the same buffers."
  zh: "低：kernel 的调用和缓冲区都不变。"
