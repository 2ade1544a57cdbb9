id: "5.6"
stage: pipeline
title: {en: Barriers or atomics between cores on every tile, zh: 每个 tile 都做核间同步或原子写}
check: hot_sync
why:
  en: At a barrier every core drains its pipes and waits for the slowest. Atomic stores to one place queue up in memory. Both are cheap once, and dear once for each tile.
  zh: 每到核间同步点，各核都要排空流水并等待最慢的核；对同一地址的原子写则在内存侧排队。只做一次代价很小，每个 tile 都做则代价很高。
not_when:
  - {en: It happens once after the set-up and once before the results are combined., zh: 只在初始化之后和合并结果之前各做一次。}
  - {en: "Each atomic store goes to another place, as in a scatter.", zh: 每次原子写的地址都不同，例如 scatter。}
  - {en: "The barrier hands a matmul's result to the next step, as in a recurrent network.", zh: 同步用于把 Matmul 的结果交给下一步，例如循环神经网络。}
fix: agent
priority: 50
thresholds:
  hot_calls: 4 # of one line on one core
messages:
  barrier:
    en: "{call} stops the cores on every turn of the loop at line {line}, whose length grows with the input."
    zh: "第 {line} 行的循环次数随输入增长，而每次迭代都要在 {call} 处等待其他核。"
  atomic:
    en: "{call} makes an atomic store to the same place on every turn of the loop at line {line}."
    zh: "第 {line} 行的循环每次迭代都通过 {call} 对同一地址做原子写。"
  barrier_run:
    en: "In case {case} each core waits at {api} {core_calls} times."
    zh: "用例 {case} 中每个核在 {api} 处等待 {core_calls} 次。"
  atomic_run:
    en: "In case {case} each core makes {core_calls} atomic stores with {api}, turn after turn to the same place."
    zh: "用例 {case} 中每个核通过 {api} 做了 {core_calls} 次原子写，且各次迭代写的是同一地址。"
advice:
  en: Accumulate a core's tiles in UB, and store the result once. Do one phase for all tiles, synchronise once, and then do the next.
  zh: 先在 UB 中累加本核的各个 tile，最后只写一次。先对所有 tile 完成一个阶段，同步一次，再进入下一阶段。
source:
  - asc-devkit, API reference of SyncAll and SetAtomicAdd
examples:
  given:
    kernel: |
      __global__ __aicore__ void op(GM_ADDR x, uint32_t tiles) {
          GlobalTensor<float> xGm, sumGm;
          for (uint32_t i = 0; i < tiles; i++) {
              DataCopy(local, xGm[i * 1024], 1024);
              Combine();
          }
          SyncAll();
      }
    run: {time_us: 50, cores_busy: 8, sites: [{at: SyncAll, api: SyncAll, kind: sync, calls: 8}]}
    what_if: {rarer_lines: 1.5}
  match:
    - {why: a barrier for each tile, edit: ["Combine()", "SyncAll()"], at: SyncAll}
    - {why: an atomic sum for each tile, edit: ["Combine()", "SetAtomicAdd<float>(); DataCopy(sumGm, local, 8)"], at: SetAtomicAdd}
    - why: barriers in a run
      edit: ["Combine()", "SyncAll()"]
      run: {sites: [{at: SyncAll, api: SyncAll, kind: sync, calls: 800}]}
      speedup: [1.49, 1.51]
    - why: atomic stores in a run
      edit: ["Combine()", "SetAtomicAdd<float>(); DataCopy(sumGm, local, 8)"]
      run: {sites: [{at: SetAtomicAdd, api: DataCopy, kind: copy_out, calls: 800}]}
    - why: an offset that is settled before the loop
      edit: ["Combine()", "SetAtomicAdd<float>(); DataCopy(sumGm[start], local, 8)", "for (", "int start = 0; start += 8; for ("]
    - why: a function sets the mode
      edit: ["Combine()", "Begin(); DataCopy(sumGm, local, 8)", "__global__", "__aicore__ void Begin() { SetAtomicAdd<float>(); }\n__global__"]
      at: DataCopy(sumGm
    - why: the caller sets the mode
      edit: ["Combine()", "SetAtomicAdd<float>(); Put(sumGm)", "__global__", "__aicore__ void Put(GlobalTensor<float> to) { DataCopy(to, local, 8); }\n__global__"]
      at: DataCopy(to
  no_match:
    - why: a function ends the mode
      edit: ["Combine()", "SetAtomicAdd<float>(); End(); DataCopy(sumGm, local, 8)", "__global__", "__aicore__ void End() { SetAtomicNone(); }\n__global__"]
      verdict: clean
    - why: only a store after the loop is atomic
      edit: ["Combine()", "Put(sumGm)", "SyncAll()", "SetAtomicAdd<float>(); Put(sumGm)",
             "__global__", "__aicore__ void Put(GlobalTensor<float> to) { DataCopy(to, local, 8); }\n__global__"]
      verdict: unknown
    - why: a function that stores on the first turn only
      edit: ["Combine()", "SetAtomicAdd<float>(); if (i == 0) Put(sumGm)", "__global__", "__aicore__ void Put(GlobalTensor<float> to) { DataCopy(to, local, 8); }\n__global__"]
      verdict: unknown
    - {why: a load is never atomic, edit: ["Combine()", "SetAtomicAdd<float>(); DataCopy(local, xGm, 8)"], verdict: clean}
    - {why: a tensor that is pointed at each tile, edit: ["Combine()", "sumGm.SetGlobalBuffer(x + i * 32); SetAtomicAdd<float>(); DataCopy(sumGm, local, 8)"], verdict: clean}
    - why: steps of a recurrence in a run
      edit: ["Combine()", "mm.IterateAll(sumGm); SyncAll()"]
      run: {sites: [{at: SyncAll, api: SyncAll, kind: sync, calls: 800}]}
      verdict: unknown
    - {why: one barrier, verdict: clean}
    - {why: the same in a run, run: {}, verdict: clean}
    - {why: a few phases, edit: ["Combine()", "SyncAll()", "i < tiles", "i < 2"], verdict: unknown}
    - {why: only on some turns, edit: ["Combine()", "if (i == 0) SyncAll()"], verdict: unknown}
    - {why: each tile has its own place, edit: ["Combine()", "SetAtomicAdd<float>(); DataCopy(sumGm[i * 8], local, 8)"], verdict: clean}
    - {why: a plain store, edit: ["Combine()", "SetAtomicAdd<float>(); SetAtomicNone(); DataCopy(sumGm, local, 8)"]}
    - {why: steps of a recurrence, edit: ["Combine()", "mm.IterateAll(sumGm); SyncAll()"], verdict: unknown}
    - {why: neither, edit: ["SyncAll();", ""], verdict: not_applicable}
