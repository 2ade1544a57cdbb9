id: "5.5"
stage: pipeline
title: {en: Buffer held too long, zh: 缓冲区释放过晚}
check: late_release
fix: mechanical
priority: 30
why:
  en: The next copy into a buffer waits for all the vector calls before its FreeTensor, also for those that do not use it. A WaitFlag right after its SetFlag likewise holds the next tile up until this one is done.
  zh: 下一次搬入要等 FreeTensor 之前的所有向量指令完成，包括那些根本不用该缓冲区的指令。紧跟在 SetFlag 之后的 WaitFlag 同样会让下一个 tile 等到当前 tile 处理完。
not_when:
  - {en: "The buffer is still in use, if under another name.", zh: 该缓冲区仍在使用，哪怕是通过别名。}
  - {en: No copy has to wait for it., zh: 没有搬运在等它。}
  - {en: The wait is for the tile that is needed next., zh: 等待的正是接下来要用的 tile。}
  - {en: "The tiles have one buffer (5.1, 5.2).", zh: tile 只有一块缓冲（5.1、5.2）。}
thresholds:
  min_stall_share: 0.05 # of a core's time, for which the next tile must be held up
messages:
  held:
    en: "In case {case} this buffer is last used at line {line}, but is freed only after further vector calls, {turns} times on each core."
    zh: "用例 {case} 中，该缓冲区在第 {line} 行之后就不再使用，却要等后续的向量指令之后才释放，每个核 {turns} 次。"
  hasty:
    en: "In case {case} this waits for {event} right after setting it, {turns} times on each core, so the next tile cannot start early."
    zh: "用例 {case} 中，此处刚设置 {event} 就立即等待，每个核 {turns} 次，下一个 tile 无法提前开始。"
advice:
  en: Call FreeTensor right after the buffer's last use. Move a WaitFlag to just before its buffer is written again, with one event id for each buffer.
  zh: 在缓冲区最后一次使用之后立即调用 FreeTensor。把 WaitFlag 移到该缓冲区再次被写入之前，并为每块缓冲使用单独的事件 ID。
source:
  - asc-devkit, the API reference on queues and on synchronisation within a core
examples:
  given:
    kernel: |
      __aicore__ void Run(TQue<TPosition::VECIN, 1> &queue, LocalTensor<float> y, int n) {
          for (int i = 0; i < n; i++) {
              CopyIn(i);
              LocalTensor<float> x = queue.DeQue<float>();
              Abs(y, x, 2048);
              Exp(y, y, 2048);
              queue.FreeTensor(x);
          }
      }
    run:
      {time_us: 31, core_us: 30, cores_busy: 1, scalar_us: 3,
       sites: [{at: CopyIn, api: DataCopy, kind: copy_in, calls: 50, bytes: 409600, stall_us: 10, stalled_on: vector}],
       habits: [{kind: held, at: FreeTensor, other: Abs, calls: 50, bytes: 409600}]}
    what_if: {exact_waits: 1.2, second_buffer: 1.5}
  match:
    - {why: freed after a call that does not use it, run: {}, at: FreeTensor, speedup: [1.19, 1.21]}
    - why: a wait right after its set
      edit: ["queue.FreeTensor(x);", "SetFlag<HardEvent::V_MTE2>(id);\nWaitFlag<HardEvent::V_MTE2>(id);"]
      run:
        habits: []
        sites: [{at: CopyIn, api: DataCopy, kind: copy_in, calls: 50, bytes: 409600, stall_us: 10},
                {at: WaitFlag, api: WaitFlag, kind: sync, calls: 50}]
      at: WaitFlag
  no_match:
    - {why: in use to the end, run: {habits: []}, verdict: clean}
    - why: no copy waits
      run: {sites: [{at: CopyIn, api: DataCopy, kind: copy_in, calls: 50, bytes: 409600, stall_us: 0}]}
      verdict: clean
    - why: a wait for the tile that is needed next
      edit: ["Abs(", "SetFlag<HardEvent::MTE2_V>(id);\nWaitFlag<HardEvent::MTE2_V>(id); Abs("]
      run:
        habits: []
        sites: [{at: CopyIn, api: DataCopy, kind: copy_in, calls: 50, bytes: 409600, stall_us: 10},
                {at: WaitFlag, api: WaitFlag, kind: sync, calls: 50}]
    - why: one buffer
      run: {buffers: [{at: TQue, is_queue: true, slots: 1, touched_bytes: 8192, turns: 50, copied_in: true}]}
      verdict: not_applicable
    - {why: only a run shows whether a copy waits, verdict: unknown}
