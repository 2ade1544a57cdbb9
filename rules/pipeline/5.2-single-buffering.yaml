id: "5.2"
stage: pipeline
title: {en: Single buffering, zh: 未开启双缓冲}
check: single_buffer
fix: knob
priority: 55
why:
  en: With one buffer in a queue, the next tile cannot be loaded until this one is used up, so copying and computing take turns. With two they overlap. The gain is largest when both take about as long, and small when memory is the limit.
  zh: 队列只有一块缓冲时，必须等当前 tile 用完才能搬入下一个，搬运与计算只能轮流进行；有两块就可以重叠。两者耗时相近时收益最大，瓶颈在内存带宽时收益很小。
not_when:
  - {en: A core has only one tile., zh: 每个核只有一个 tile。}
  - {en: The queue holds a parameter that stays in UB., zh: 队列存放的是常驻 UB 的参数。}
  - {en: The queue is scratch., zh: 队列只用作临时空间。}
  - {en: "The scalar unit is the limit, or waits for a result before it issues the next load.", zh: 瓶颈在标量单元，或标量单元要等到计算结果才会发出下一次搬入。}
  - {en: Narrower barriers (5.4) bring most of the gain., zh: 收窄同步屏障（5.4）就能获得大部分收益。}
messages:
  run:
    en: "{name} has one buffer for {turns} tiles, so copying and computing take turns."
    zh: "{name} 只有一块缓冲却要处理 {turns} 个 tile，搬运与计算只能轮流进行。"
  times:
    en: "In case {case} a core takes {core} us, with loads under way for {load}, vector calls for {vector} and stores for {store}."
    zh: "用例 {case} 中单核耗时 {core} us，其中搬入 {load} us、向量计算 {vector} us、搬出 {store} us。"
  no_room:
    en: "Two buffers would need {size} of UB, so the tiles must shrink, which costs some of the gain."
    zh: "双缓冲需要 {size} 的 UB，因此必须缩短 tile，收益会打些折扣。"
  barrier:
    en: "The PIPE_ALL barrier at line {line} has to be narrowed too."
    zh: "第 {line} 行的 PIPE_ALL 屏障也需要一并收窄。"
  wait:
    en: "The wait at line {line} holds the next load back too."
    zh: "第 {line} 行的等待同样会阻塞下一次搬入。"
  brief:
    en: "The loop at {loop} streams its tiles through the one buffer of {name}, but holds it for only a small part of the computing, so a second buffer would add little."
    zh: "{loop} 的循环只用 {name} 的一块缓冲逐个处理 tile，但只在一小部分计算期间占用它，再加一块缓冲收益不大。"
  single:
    en: "The loop at {loop} streams its tiles through the one buffer of {name}, so copying and computing take turns."
    zh: "{loop} 的循环只用 {name} 的一块缓冲逐个处理 tile，搬运与计算只能轮流进行。"
  single_copy:
    en: "The loop at {loop} streams its tiles through the one buffer of {name}, so loads and stores take turns."
    zh: "{loop} 的循环只用 {name} 的一块缓冲逐个处理 tile，搬入与搬出只能轮流进行。"
advice:
  en: Pass 2 as the count in InitBuffer for each streaming queue, and shorten the tile if the UB is full. The depth in TQue's type is unrelated.
  zh: 把每个流式队列在 InitBuffer 中的缓冲块数改为 2；若 UB 已满，则相应缩短 tile。这与 TQue 模板参数中的深度无关。
source:
  - Ascend/agent-skills, ascendc-operator-performance-optim
  - asc-devkit, add_high_performance (only 1.7% when memory is the limit)
examples:
  given:
    kernel: |
      constexpr int BUFFER_NUM = 1;
      __aicore__ void Run(TPipe &pipe, GlobalTensor<float> xGm, int n) {
          TQue<TPosition::VECIN, 2> queue;
          pipe.InitBuffer(queue, BUFFER_NUM, 8192);
          for (int i = 0; i < n; i++) {
              LocalTensor<float> local = queue.AllocTensor<float>();
              DataCopy(local, xGm[i * 2048], 2048);
              queue.EnQue(local);
              local = queue.DeQue<float>();
              Exp(local, local, 2048);
          }
      }
    run:
      {time_us: 31, core_us: 30, cores_busy: 1, scalar_us: 3, vector_us: 18, mte2_us: 10, mte3_us: 2,
       sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 50, bytes: 409600}],
       buffers: [{at: InitBuffer, is_queue: true, slots: 1, slot_bytes: 8192, touched_bytes: 8192,
                  turns: 50, copied_in: true}]}
    what_if: {second_buffer: 1.55}
  match:
    - {why: "one buffer, whatever the depth of the queue", at: InitBuffer}
    - {why: a run gives the gain, run: {}, at: InitBuffer, speedup: [1.54, 1.56]}
    - {why: the UB is full, run: {ub_peak_bytes: 196608}, says: must shrink}
    - {why: a kernel that only copies, edit: ["Exp(local, local,", "DataCopy(xGm[(n + i) * 2048], local,"], says: loads and stores}
    - why: "minor without a run: every tile passes a barrier"
      edit: ["Exp(", "PipeBarrier<PIPE_ALL>(); Exp("]
      says: narrowed too
    - why: "minor without a run: a tile of many short copies"
      edit: ["DataCopy(local, xGm[i * 2048], 2048);", "int width = i + 1 < n ? 16 : n % 16; for (int r = 0; r < 128; r++) DataCopy(local[r * 16], xGm[r * n + i * 16], width);"]
    - why: "minor without a run: a tile of many rows of a few blocks"
      edit: ["DataCopy(local, xGm[i * 2048], 2048);", "for (int r = 0; r < 32; r++) DataCopy(local[r * 64], xGm[r * n + i * 64], 64);"]
    - why: the buffer is held through the computing
      edit: ["Exp(local, local, 2048);", "Abs(work, local, 2048); Ln(work, work, 2048); Exp(work, work, 2048); Add(work, work, local, 2048); queue.FreeTensor(local);"]
    - why: "minor without a run: the buffer is freed once its data has moved on"
      edit: ["Exp(local, local, 2048);", "Abs(work, local, 2048); queue.FreeTensor(local); Ln(work, work, 2048); Exp(work, work, 2048); Sqrt(work, work, 2048);"]
      says: small part
    - why: "minor without a run: a flag holds every load back"
      edit: ["local, 2048);", "local, 2048); SetFlag<HardEvent::V_MTE2>(id); WaitFlag<HardEvent::V_MTE2>(id);"]
      says: holds the next load back
    - why: "minor without a run: the scalar unit waits for each sum"
      edit: ["local, 2048);", "local, 2048); ReduceSum(local, local, local, 2048); Use(GetAccVal());"]
    - why: "minor without a run: the scalar unit waits for the count of a selection"
      edit: ["local, 2048);", "local, 2048); uint64_t kept; GatherMask(local, local, bits, true, 2048, params, kept); Use(kept);"]
    - why: "minor without a run: the buffer also takes a parameter"
      edit: ["int n)", "GlobalTensor<float> gammaGm, int n)", "Exp(local, local, 2048);", "Exp(work, local, 2048); DataCopy(local, gammaGm, 2048); Mul(work, work, local, 2048);"]
    - why: "minor without a run: a turn may load the row that the last one stored"
      edit: ["int n)", "GlobalTensor<int32_t> rowGm, int n)", "DataCopy(local, xGm[i * 2048]", "int row = rowGm.GetValue(i); DataCopy(local, xGm[row * 2048]", "local, 2048);", "local, 2048); DataCopy(xGm[row * 2048], local, 2048);"]
    - why: "minor without a run: a program's fixed size, which may be one tile"
      edit: ["constexpr int", "__global__ __aicore__ void op(GM_ADDR x, int n);\nconstexpr int TILES[] = {1, 3};\nint main() { op<<<40, nullptr, stream>>>(x, TILES[Pick(960)]); }\nconstexpr int", "__aicore__ void Run(TPipe &pipe, GlobalTensor<float> xGm, int n) {", "__global__ __aicore__ void op(GM_ADDR x, int n) { TPipe pipe; GlobalTensor<float> xGm;"]
    - why: a program's fixed size of many tiles
      edit: ["constexpr int", "__global__ __aicore__ void op(GM_ADDR x, int n);\nint main() { op<<<40, nullptr, stream>>>(x, 1024 / 16); }\nconstexpr int", "__aicore__ void Run(TPipe &pipe, GlobalTensor<float> xGm, int n) {", "__global__ __aicore__ void op(GM_ADDR x, int n) { TPipe pipe; GlobalTensor<float> xGm;"]
    - why: each mode sets the queue up
      edit: ["int n)", "int n, int whole, int tile)", "pipe.InitBuffer(queue, BUFFER_NUM, 8192);", "if (n == 0) pipe.InitBuffer(queue, 1, whole * 4);\nelse pipe.InitBuffer(queue, 1, tile * 4);", "[i * 2048], 2048", "[i * tile], tile"]
      at: tile * 4
    - why: two classes inherit the queue
      kernel: |
        struct Base { TPipe pipe; TQue<TPosition::VECIN, 1> queue; GlobalTensor<float> xGm; };
        struct Whole : Base { __aicore__ void Init() { pipe.InitBuffer(queue, 1, 65536); } };
        struct Tiled : Base {
            __aicore__ void Init() { pipe.InitBuffer(queue, 1, 8192); }
            __aicore__ void Run(int n) {
                for (int i = 0; i < n; i++) {
                    LocalTensor<float> local = queue.AllocTensor<float>();
                    DataCopy(local, xGm[i * 2048], 2048);
                    queue.EnQue(local);
                    local = queue.DeQue<float>();
                    Exp(local, local, 2048);
                }
            }
        };
      at: "8192"
  no_match:
    - {why: "two buffers, in a queue of depth 1", edit: ["= 1", "= 2", "VECIN, 2", "VECIN, 1"], verdict: clean}
    - {why: a resident parameter, edit: ["for (int i = 0; i < n; i++)", "int i = 0;"], verdict: not_applicable}
    - {why: a parameter that is loaded again is rule 4.6, edit: ["xGm[i * 2048]", xGm], verdict: not_applicable}
    - {why: a queue that is scratch, edit: ["DataCopy(local, xGm[i * 2048]", "Duplicate(local, 0.0f"], verdict: not_applicable}
    - {why: a loop of one turn, edit: ["i < n", "i < BUFFER_NUM"], verdict: not_applicable}
    - why: one tile for each core
      run: {buffers: [{at: InitBuffer, is_queue: true, slots: 1, touched_bytes: 409600, turns: 1, copied_in: true}]}
    - {why: the scalar unit is the limit, run: {scalar_us: 25, vector_us: 2, mte2_us: 2, mte3_us: 1}}
    - why: a loop over elements
      verdict: not_applicable
      edit: ["Exp(local, local, 2048);", "Abs(local, local, 2048); for (int j = 0; j < 2048; j++) local.SetValue(j, 0);"]
    - why: the next load waits for a value that is read back
      edit: ["local, 2048);", "local, 2048); Use(local.GetValue(0));"]
      verdict: unknown
    - {why: memory is the limit, run: {}, what_if: 1.002, verdict: clean}
    - why: the barrier is the cause
      edit: ["Exp(", "PipeBarrier<PIPE_ALL>(); Exp("]
      run:
        sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 50, bytes: 409600},
                {at: PIPE_ALL, api: PipeBarrier, kind: sync, calls: 50}]
      what_if: {second_buffer: 1.55, exact_waits: 1.5}
      verdict: not_applicable
