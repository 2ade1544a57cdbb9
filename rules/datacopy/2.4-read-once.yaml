id: "2.4"
stage: datacopy
title: {en: Data that is read once goes through L2, zh: 只读一次的数据经过了 L2}
check: read_once
fix: mechanical
priority: 40
why:
  en: An input that is read once gains nothing from L2, but pushes out the results, which then have to be written to HBM while the kernel runs.
  zh: 只读一次的输入不会从 L2 获益，却会把输出挤出 L2，使其不得不在 kernel 运行期间写回 HBM。
not_when:
  - {en: "The input is read again, shared by cores, or updated in place.", zh: 输入会被重复读取、被多个核共用，或被原地更新。}
  - {en: "The call's traffic fits L2, where the operator before may have left the input.", zh: 整次调用的数据量不超过 L2，输入很可能已被上一个算子留在 L2 中。}
  - {en: The load has the hint already., zh: 该搬运已经设置了 L2 提示。}
thresholds:
  min_once_share: 0.9 # of a load's bytes, the part that must be used at no other time
messages:
  run:
    en: "{api} brings {bytes} into L2 that nothing uses again; case {case} moves {traffic}, and L2 holds {l2}."
    zh: "{api} 把 {bytes} 不会再用到的数据带入了 L2；用例 {case} 的总搬运量为 {traffic}，而 L2 只有 {l2}。"
advice:
  en: Call SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE) on that input's GlobalTensor, for large inputs only. Measure it with a cold L2, since a loop that repeats one call can hide or reverse the gain.
  zh: 仅在输入较大时，对该输入的 GlobalTensor 调用 SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE)。请在 L2 未预热的条件下测量，反复执行同一调用可能掩盖甚至逆转收益。
source:
  - asc-devkit, add_high_performance (29% less time on 384 MiB)
examples:
  given:
    kernel: |
      __aicore__ void Run(GlobalTensor<float> xGm, LocalTensor<float> local, int n) {
          for (int i = 0; i < n; i++) {
              DataCopy(local, xGm[i * 8192], 8192);
              Relu(local, local, 8192);
          }
      }
    what_if: {bypass_l2: 1.4}
    run:
      {time_us: 260, cores_busy: 48, gm_read_bytes: 268435456, gm_written_bytes: 134217728,
       sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 8192, bursts: 8192, bytes: 268435456}],
       habits: [{kind: read_once, at: DataCopy, calls: 8192, bytes: 268435456}]}
  match:
    - {why: twice the size of L2, run: {}, at: DataCopy, speedup: [1.39, 1.41]}
  no_match:
    - {why: a size that only a case tells, verdict: unknown}
    - {why: the hint is there, edit: ["for (", "xGm.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE); for ("], verdict: clean}
    - {why: half of it is used again, run: {habits: [{kind: read_once, at: DataCopy, bytes: 134217728}]}}
    - {why: traffic that fits L2, run: {gm_read_bytes: 67108864, gm_written_bytes: 67108864}, verdict: clean}
