id: "4.8"
stage: memory
title: {en: UB bank conflict, zh: UB bank 冲突}
check: bank_conflict
fix: knob
priority: 20
why:
  en: UB deals its 32 B blocks in turn to 16 groups of banks. In one cycle a group serves one read, and a bank either a read or a write. Operands that lie a multiple of 512 B apart meet in the same groups, and a simple call can then take twice as long.
  zh: UB 把 32 B 的块依次分给 16 个 bank 组。每个周期内，一个组只能响应一次读，一个 bank 不能同时读写。相距 512 B 整数倍的操作数会落在相同的组里，简单的向量指令因此可能慢一倍。
not_when:
  - {en: The copies are the limit., zh: 瓶颈在搬运。}
  - {en: "The destination is exactly a source, or the operation is slow enough to hide the stalls.", zh: 目的操作数与源操作数完全重合，或运算本身足够慢，掩盖了停顿。}
thresholds:
  min_lost_share: 0.1 # of a line's cycles on the vector unit
  min_card_share: 0.1 # of the kernel's cycles, in a card's profile
messages:
  run:
    en: "In case {case}, {api} loses {percent}% of its cycles because its operands share banks."
    zh: "用例 {case} 中，{api} 的操作数落在相同的 bank 上，损失了 {percent}% 的周期。"
  card:
    en: "The card's profile shows {percent}% of the kernel's cycles lost to bank conflicts. A review with a run names the calls."
    zh: "板卡的 profile 显示 kernel 有 {percent}% 的周期耗在 bank 冲突上。带运行的评审可以指出具体的调用。"
advice:
  en: Put two sources an odd multiple of 256 B apart, for example by adding 256 B to the buffer between them. Keep the destination in another 64 KiB of UB than the sources, and avoid even block strides. Do this last, since any change of the tile moves the buffers.
  zh: 让两个源操作数相距 256 B 的奇数倍，例如把夹在中间的缓冲区加大 256 B。目的操作数尽量与源操作数放在 UB 的不同 64 KiB 区间，并避免偶数的 block 步长。请最后再做这一步，因为 tile 一变，各缓冲区的位置也会变。
source:
  - asc-devkit, bank_conflict_ub (4167 to 2390 ticks for one Add)
  - asc-devkit, add_high_performance (46% less vector time, but only 1.7% of the task's)
examples:
  given:
    kernel: |
      __aicore__ void Compute(LocalTensor<float> x, LocalTensor<float> y, LocalTensor<float> z) {
          Exp(x, x, 4096);
          Add(z, x, y, 4096);
      }
    run:
      {time_us: 30, cores_busy: 1,
       sites: [{at: Exp, api: Exp, kind: vector, calls: 50, bytes: 819200, busy_us: 10},
               {at: Add, api: Add, kind: vector, calls: 50, bytes: 819200, busy_us: 10}],
       habits: [{kind: bank_conflict, at: Add, calls: 50, bytes: 409600}]}
    what_if: {spread_banks: 1.2}
  match:
    - {why: two sources in the same groups, run: {}, at: Add, says: 50%, speedup: [1.19, 1.21]}
    - why: a card's profile says so
      card: {time_us: 30, bank_conflict_share: 0.3, pipe_share: [0.1, 0.9, 0.3, 0.2]}
      says: 30%
  no_match:
    - why: on the card, the copies are the limit
      card: {time_us: 30, bank_conflict_share: 0.15, pipe_share: [0.1, 0.4, 0.9, 0.2]}
      verdict: clean
    - {why: the copies are the limit, run: {}, what_if: 1.002, verdict: clean}
    - why: a slow call in place loses next to nothing
      run: {habits: [{kind: bank_conflict, at: Exp, calls: 50, bytes: 8192}]}
      verdict: clean
    - {why: only a run shows the addresses, verdict: unknown}
    - {why: no vector call, edit: ["Exp(x, x, 4096);", "", "Add(z, x, y, 4096);", ""], verdict: not_applicable}
