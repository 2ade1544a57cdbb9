id: "2.7"
stage: datacopy
title: {en: Cores copy the same addresses together, zh: 多核同时访问相同地址}
check: contested_lines
fix: agent
priority: 40
why:
  en: Requests for one 512 B line are served in turn. Cores that go through shared data in the same order queue for every line of it.
  zh: 对同一个 512 B 的访问只能串行处理。多个核按相同顺序遍历共享数据时，每一处都要排队。
not_when:
  - {en: "It is one piece, such as a parameter, so that there is no other order.", zh: 只有一块数据（例如参数），没有别的顺序可选。}
  - {en: "The loop carries a result from turn to turn, such as a float sum, which another order would change.", zh: 循环在迭代之间传递结果（例如浮点累加），改变顺序会改变结果。}
thresholds:
  min_pieces: 4 # different pieces that a core must go through, for cores to start apart
messages:
  run:
    en: "{percent}% of what {api} moves in case {case} ({bytes}) is on lines that another of the {cores} cores copies at the same moment."
    zh: "用例 {case} 中，{api} 搬运的数据有 {percent}%（{bytes}）正被 {cores} 个核中的其他核同时访问。"
advice:
  en: Let each core start at another piece and wrap around, as in (i + GetBlockIdx()) % pieces.
  zh: 让每个核从不同的块开始并循环回绕，例如 (i + GetBlockIdx()) % 块数。
source:
  - asc-devkit, data_copy (539 us in the same order, 329 us staggered)
examples:
  given:
    kernel: |
      __aicore__ void Run(GlobalTensor<float> tableGm, GlobalTensor<float> yGm, LocalTensor<float> local,
                          LocalTensor<float> total, int n) {
          for (int i = 0; i < n; i++) {
              DataCopy(local, tableGm[i * 4096], 4096);
              Relu(local, local, 4096);
              DataCopy(yGm[(GetBlockIdx() * n + i) * 4096], local, 4096);
          }
      }
    what_if: {staggered: 1.6}
    run:
      {time_us: 100, cores_busy: 8,
       sites: [{at: "DataCopy(local", api: DataCopy, kind: copy_in, calls: 512, bursts: 512, bytes: 8388608}],
       habits: [{kind: contested, at: "DataCopy(local", calls: 448, bytes: 7340032}]}
  match:
    - {why: every core sweeps one table, run: {}, at: "DataCopy(local", speedup: [1.59, 1.61]}
  no_match:
    - {why: a shared sweep whose weight only a case tells, verdict: unknown}
    - {why: cores that start apart, edit: ["[i * 4096]", "[(i + GetBlockIdx()) % n * 4096]"], verdict: clean}
    - {why: a running sum, edit: ["Relu(local, local,", "Add(total, total, local,"], run: {}}
    - why: a parameter that is loaded once
      run: {sites: [{at: "DataCopy(local", api: DataCopy, kind: copy_in, calls: 8, bytes: 131072}]}
    - why: one parameter that is loaded again and again
      run:
        habits: [{kind: contested, at: "DataCopy(local", bytes: 7340032},
                 {kind: read_again, at: "DataCopy(local", other: "DataCopy(local", bytes: 8257536}]
