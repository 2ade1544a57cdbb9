id: "5.1"
stage: pipeline
title: {en: No staged pipeline, zh: 未使用分级流水}
check: no_pipeline
fix: agent
priority: 55
why:
  en: Loads, vector calls and stores run on separate pipes. When every tile goes through the same place in UB, the next load has to wait until the last tile is done with, so the pipes take turns.
  zh: 搬入、向量计算和搬出各有独立的流水。如果所有 tile 都经过 UB 中的同一个位置，下一次搬入就必须等上一个 tile 用完，各流水只能轮流工作。
not_when:
  - {en: The kernel alternates between two places by hand., zh: kernel 已手写乒乓，在两个位置之间交替。}
  - {en: Flags free the input before the computing ends., zh: 同步标志已在计算结束前释放输入。}
  - {en: A core has only one tile., zh: 每个核只有一个 tile。}
  - {en: The scalar unit is the limit., zh: 瓶颈在标量单元。}
  - {en: Narrower barriers (5.4) bring most of the gain., zh: 收窄同步屏障（5.4）就能获得大部分收益。}
messages:
  run:
    en: "A core loads {turns} tiles into the one place {name}, so copying and computing take turns."
    zh: "每个核把 {turns} 个 tile 都搬入同一个位置 {name}，搬运与计算只能轮流进行。"
  times:
    en: "In case {case} a core takes {core} us, with loads under way for {load}, vector calls for {vector} and stores for {store}."
    zh: "用例 {case} 中单核耗时 {core} us，其中搬入 {load} us、向量计算 {vector} us、搬出 {store} us。"
  bare:
    en: "The loop at {loop} loads every tile into the TBuf {name}, with no queue, so a load cannot safely overlap with the work on the tile before."
    zh: "{loop} 的循环把每个 tile 都搬入 TBuf {name}，且没有使用队列，搬入无法安全地与上一个 tile 的处理重叠。"
advice:
  en: Split the loop's body into CopyIn, Compute and CopyOut, joined by TQue queues of two buffers each. The queues order the pipes, so take out the barriers and flags that did.
  zh: 把循环体拆成 CopyIn、Compute、CopyOut 三级，用各有两块缓冲的 TQue 队列连接。队列会保证流水间的顺序，原先为此设置的屏障和标志应一并删除。
source:
  - Ascend/agent-skills, ascendc-operator-performance-optim
examples:
  given:
    kernel: |
      __aicore__ void Run(TPipe &pipe, GlobalTensor<float> xGm, GlobalTensor<float> yGm, int n) {
          TBuf<TPosition::VECCALC> buffer;
          pipe.InitBuffer(buffer, 16384);
          LocalTensor<float> x = buffer.Get<float>();
          for (int i = 0; i < n; i++) {
              DataCopy(x, xGm[i * 2048], 2048);
              PipeBarrier<PIPE_ALL>();
              Exp(x, x, 2048);
              DataCopy(yGm[i * 2048], x, 2048);
          }
      }
    run:
      {time_us: 31, core_us: 30, cores_busy: 1, scalar_us: 3, vector_us: 12, mte2_us: 10, mte3_us: 8,
       sites: [{at: "(x, xGm", api: DataCopy, kind: copy_in, calls: 50, bytes: 409600},
               {at: PIPE_ALL, api: PipeBarrier, kind: sync, calls: 50}]}
    what_if: {second_buffer: 1.8, exact_waits: 1.1}
  match:
    - {why: every tile in one TBuf, at: "(x, xGm"}
    - {why: a run gives the gain, run: {}, at: "(x, xGm", speedup: [1.79, 1.81]}
    - why: "minor without a run: a pass over indices before the data"
      edit: ["GlobalTensor<float> xGm, GlobalTensor<float> yGm", "GlobalTensor<int32_t> xGm, GlobalTensor<int32_t> yGm, GlobalTensor<half> dataGm", "for (", "DataCopy(x, dataGm, n); for ("]
    - why: "minor without a run: each row also has a loop over elements"
      edit: ["for (", "for (int row = 0; row < n; row++) { for (int j = 0; j < n; j++) x(j) = x(j) * 2; for (", "x, 2048);\n    }", "x, 2048);\n    } }"]
    - why: "minor without a run: the load picks one block from each of many rows"
      edit: ["xGm[i * 2048], 2048)", "xGm[i * 8], DataCopyParams{256, 1, 511, 0})"]
    - why: a flag after all the computing frees nothing early
      edit: ["PipeBarrier<PIPE_ALL>();", "", "DataCopy(yGm", "SetFlag<HardEvent::V_MTE2>(id); WaitFlag<HardEvent::V_MTE2>(id); DataCopy(yGm"]
  no_match:
    - why: a flag frees the input before the rest of the computing
      edit: ["PipeBarrier<PIPE_ALL>();", "", "Exp(x, x, 2048);", "Abs(x[2048], x, 2048); SetFlag<HardEvent::V_MTE2>(id); WaitFlag<HardEvent::V_MTE2>(id); Exp(x[2048], x[2048], 2048);", "], x, 2048);\n    }", "], x[2048], 2048);\n    }"]
      verdict: unknown
    - {why: halves that alternate, edit: ["(x, xGm", "(x[i % 2 * 2048], xGm"], verdict: clean}
    - {why: "halves that alternate, in a run", edit: ["DataCopy(x, xGm", "DataCopy(/*(x, xGm*/x[i % 2 * 2048], xGm"], run: {}}
    - {why: two halves in each turn, edit: ["Exp(", "DataCopy(x[2048], xGm[i * 2048 + n], 2048); Exp("]}
    - why: flags that are set early and waited for late
      edit: ["DataCopy(x,", "WaitFlag<HardEvent::V_MTE2>(id); DataCopy(x,", "DataCopy(yGm", "SetFlag<HardEvent::V_MTE2>(id); DataCopy(yGm"]
      verdict: unknown
    - why: single elements are no tiles
      edit: ["DataCopy(x, xGm[i * 2048], 2048)", "DataCopyPad(x, xGm[i], {1, sizeof(T), 0, 0, 0}, {})"]
    - {why: one tile, edit: ["i < n", "i < 1"], verdict: not_applicable}
    - why: one tile in the case
      run: {sites: [{at: "(x, xGm", api: DataCopy, kind: copy_in, calls: 1, bytes: 8192}]}
    - {why: the scalar unit is the limit, run: {scalar_us: 27}}
    - {why: a loop over elements, edit: ["Exp(x, x, 2048);", "for (int j = 0; j < 2048; j++) x.SetValue(j, 0);"], verdict: not_applicable}
    - {why: the next load waits for a result, edit: ["Exp(x, x,", "Muls(x, x, x.GetValue(0),"], verdict: unknown}
    - {why: the barrier is the cause, run: {}, what_if: {second_buffer: 1.8, exact_waits: 1.7}, verdict: not_applicable}
