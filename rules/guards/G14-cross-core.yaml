id: G14
stage: guards
title: {en: The protocol between cores is broken, zh: 核间同步协议被破坏}
faults:
  - {kind: deadlock}
  - {kind: api_limit, cause: '(?i)SyncAll|atomic|still in force|workspace'}
  - {kind: uninitialized, cause: '^(atomic on|flags that) '}
  - {kind: out_of_bounds, cause: 'writes to its workspace'}
  - {kind: core_race, cause: '^(unfinished store to|stale line of) '}
advice:
  en: Let every core reach every SyncAll, launch no more blocks than there are cores, zero what atomics add to, and turn atomic mode off again.
  zh: 保证每个核都执行到每个 SyncAll，blockDim 不超过物理核数，原子累加的目标先清零，用完后关闭原子模式。
source: asc-devkit, the API pages on SyncAll and SetAtomicAdd
examples:
  match:
    - {why: a core that misses a barrier, fault: {kind: deadlock, cause: "Every core must reach SyncAll."}}
    - {why: a sum that was never cleared, fault: {kind: uninitialized, cause: "atomic on unwritten GM"}}
  no_match:
    - {why: UB that was never filled, fault: {kind: uninitialized, cause: "output"}}
