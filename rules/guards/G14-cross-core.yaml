id: G14
stage: guards
title: {en: The protocol between cores is broken, zh: 核间同步协议被破坏}
why:
  en: "A barrier that one core misses hangs them all, and an atomic sum starts from whatever its target holds. A run shows a breach as the fault deadlock, api_limit or uninitialized of a barrier, an atomic or the workspace."
  zh: "只要有一个核没有到达同步点，所有核都会卡死；原子累加则会以目标地址的原有内容为初值。运行时表现为与核间同步、原子操作或 workspace 相关的 deadlock、api_limit 或 uninitialized 故障。"
not_when:
  - {en: "The wait is within one core, which is G13.", zh: "等待发生在单个核内，属于 G13。"}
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
