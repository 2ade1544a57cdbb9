id: "5.4"
stage: pipeline
title: {en: Over-wide barrier, zh: 同步屏障范围过大}
check: wide_barrier
fix: mechanical
priority: 50
why:
  en: PipeBarrier<PIPE_ALL> stops the core until every pipe is idle. In a loop over tiles it keeps one tile's copies from overlapping with another's computation, however many buffers there are.
  zh: PipeBarrier<PIPE_ALL> 会让整个核停下，直到所有流水空闲。放在 tile 循环里，无论有几块缓冲，不同 tile 的搬运与计算都无法重叠。
not_when:
  - {en: "It is outside the loops, or on a path that few tiles take.", zh: 屏障在循环之外，或只有少数 tile 会经过。}
  - {en: "It names one pipe, as PipeBarrier<PIPE_V> does.", zh: 屏障只针对一条流水，如 PipeBarrier<PIPE_V>。}
  - {en: "The pipes would take turns without it too, for want of a second buffer (5.1, 5.2).", zh: 缺少第二块缓冲（5.1、5.2），即使去掉屏障各流水仍只能轮流工作。}
messages:
  covers:
    en: "In case {case} a core drains all its pipes here {passes} times. The only orders that nothing else gives are {events}."
    zh: "用例 {case} 中，每个核在此处排空全部流水 {passes} 次，而真正只靠它保证的顺序只有 {events}。"
  covers_nothing:
    en: "In case {case} a core drains all its pipes here {passes} times. Queues, flags or other barriers already order the copies and vector calls around it."
    zh: "用例 {case} 中，每个核在此处排空全部流水 {passes} 次，而它前后的搬运与向量计算已由队列、标志或其他屏障保证顺序。"
  in_loop:
    en: "Every turn of the loop at {loop} drains all pipes here, so the second buffer of {name} brings little overlap."
    zh: "{loop} 的循环每轮都在此处排空全部流水，{name} 的第二块缓冲因此很难带来重叠。"
advice:
  en: Narrow the barrier to SetFlag and WaitFlag between the two pipes that share data, or leave that order to a queue. Never just delete it, since it may be all that orders a copy and its use.
  zh: 把屏障收窄为共享数据的两条流水之间的 SetFlag 和 WaitFlag，或交给队列保证顺序。不要直接删除，它可能是搬运与使用之间唯一的同步。
source:
  - asc-devkit, the API reference on synchronisation within a core
examples:
  given:
    kernel: |
      __aicore__ void Run(TPipe &pipe, GlobalTensor<float> xGm, int n) {
          TQue<TPosition::VECIN, 1> queue;
          pipe.InitBuffer(queue, 2, 8192);
          for (int i = 0; i < n; i++) {
              LocalTensor<float> x = queue.AllocTensor<float>();
              DataCopy(x, xGm[i * 2048], 2048);
              PipeBarrier<PIPE_ALL>();
              Exp(x, x, 2048);
              queue.FreeTensor(x);
          }
      }
    run:
      {time_us: 31, core_us: 30, cores_busy: 1, scalar_us: 3,
       sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 50, bytes: 409600},
               {at: PIPE_ALL, api: PipeBarrier, kind: sync, calls: 50}],
       buffers: [{at: InitBuffer, is_queue: true, slots: 2, touched_bytes: 8192, turns: 50, copied_in: true}],
       habits: [{kind: covered, at: PIPE_ALL, other: Exp, from: MTE2, to: vector, calls: 50}]}
    what_if: {exact_waits: 1.5}
  match:
    - {why: it undoes a double buffer, at: PIPE_ALL}
    - {why: the older spelling, edit: ["PipeBarrier<PIPE_ALL>()", "pipe_barrier(PIPE_ALL)"], at: PIPE_ALL}
    - {why: a run names what it orders, run: {}, at: PIPE_ALL, says: MTE2_V, speedup: [1.49, 1.51]}
    - {why: it orders nothing, run: {habits: []}, says: already order}
  no_match:
    - {why: one pipe, edit: [PIPE_ALL, PIPE_V], verdict: clean}
    - {why: outside the loop, edit: ["PipeBarrier<PIPE_ALL>();", "", "for (", "PipeBarrier<PIPE_ALL>(); for ("], verdict: clean}
    - {why: only for the last tile, edit: [PipeBarrier, "if (i == n - 1) PipeBarrier"], verdict: unknown}
    - why: a run passes it once
      run:
        sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 50, bytes: 409600},
                {at: PIPE_ALL, api: PipeBarrier, kind: sync, calls: 1}]
      verdict: clean
    - {why: one buffer, edit: ["queue, 2", "queue, 1"], verdict: not_applicable}
    - why: a second buffer is the larger gain
      run: {buffers: [{at: InitBuffer, is_queue: true, slots: 1, touched_bytes: 8192, turns: 50, copied_in: true}]}
      what_if: {exact_waits: 1.1, second_buffer: 1.6}
      verdict: not_applicable
