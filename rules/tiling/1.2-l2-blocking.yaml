id: "1.2"
stage: tiling
title: {en: No blocking for L2, zh: 未按 L2 切分}
check: l2_blocking
fix: agent
priority: 60
why:
  en: L2 is several times as fast as HBM, but keeps data only until an L2's worth of other traffic has passed. Passes over more than that fetch everything from HBM each time.
  zh: L2 的带宽是 HBM 的数倍，但数据在又流过一个 L2 容量的访问之后就会被淘汰。每一遍的数据量超过 L2 时，每一遍都要重新从 HBM 读取。
not_when:
  - {en: "Data is read once, whatever its size (see 2.4).", zh: 数据只读一次，无论多大（参见 2.4）。}
  - {en: What is read between two uses fits the chip's L2., zh: 两次使用之间访问的数据量不超过该芯片的 L2。}
thresholds:
  min_lost_share: 0.05 # of all that a case reads, the part that a load must fetch a second time
messages:
  run:
    en: "{api} fetches {bytes} from HBM again in case {case}: line {line} had loaded it, and L2 ({l2}) has lost it since."
    zh: "用例 {case} 中，{api} 从 HBM 重复读取了 {bytes}：第 {line} 行曾载入这些数据，但它们已被挤出 L2（{l2}）。"
  passes:
    en: "Each turn of this loop loads the same {bytes} at line {line}, if {cores} cores run it, and L2 holds {l2}."
    zh: "按 {cores} 个核计，该循环的每次迭代都在第 {line} 行重新载入同样的 {bytes}，而 L2 只有 {l2}。"
advice:
  en: Cut the data into blocks that fit L2 on all cores together, and make every pass over one block before the next. Take the size of L2 from the platform (GetCoreMemSize).
  zh: 把数据切成所有核合计能放进 L2 的块，对一块做完所有遍历后再处理下一块。L2 的大小请通过平台接口（GetCoreMemSize）获取。
source:
  - Ascend/agent-skills, ascendc-operator-performance-optim
  - asc-devkit, data_copy (828 us for four passes over 288 MiB, 366 us in four blocks)
examples:
  given:
    host: |
      void Launch(at::Tensor x) {
          uint32_t blockDim = 40;
          EXEC_KERNEL_CMD(sweep, blockDim, x);
      }
    kernel: |
      constexpr int TILE = 8192, TILES = 256;
      __global__ __aicore__ void sweep(GM_ADDR x) {
          GlobalTensor<float> xGm;
          LocalTensor<float> local;
          xGm.SetGlobalBuffer((__gm__ float *)x + GetBlockIdx() * TILES * TILE);
          for (int pass = 0; pass < 3; pass++) {
              for (int i = 0; i < TILES; i++) {
                  DataCopy(local, xGm[i * TILE], TILE);
                  Relu(local, local, TILE);
              }
          }
      }
    what_if: {l2_hits: 2}
    run:
      {time_us: 700, cores_busy: 40, gm_read_bytes: 1006632960,
       sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 30720, bytes: 1006632960}],
       habits: [{kind: evicted, at: DataCopy, other: DataCopy, calls: 20480, bytes: 671088640}]}
  match:
    - {why: three passes over 320 MiB, at: "int pass"}
    - why: the load is in a function
      edit: ["DataCopy(local, xGm[i * TILE], TILE);", "Load(i);", "    GlobalTensor<float> xGm;\n", "",
             "__global__", "GlobalTensor<float> xGm;\n__aicore__ void Load(int t) { DataCopy(ub, xGm[t * TILE], TILE); }\n__global__"]
    - {why: two thirds of the loads were in L2 before, run: {}, at: DataCopy, speedup: [1.9, 2.1]}
  no_match:
    - {why: one pass, edit: ["pass < 3", "pass < 1"], verdict: clean}
    - {why: each pass has its own data, edit: ["i * TILE]", "(pass * TILES + i) * TILE]"], verdict: clean}
    - {why: passes that fit L2, edit: ["TILES = 256", "TILES = 64"], verdict: clean}
    - {why: so few cores that their data fits, edit: ["= 40", "= 8"], verdict: clean}
    - {why: a size that only a case tells, edit: ["i < TILES", "i < Tiles()"], verdict: unknown}
    - {why: a run in which L2 loses nothing, run: {habits: []}, verdict: clean}
