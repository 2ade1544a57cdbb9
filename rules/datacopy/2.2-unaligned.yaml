id: "2.2"
stage: datacopy
title: {en: GM offsets off the 512 B lines, zh: GM 偏移未按 512 B 对齐}
check: unaligned_copies
fix: knob
priority: 35
why:
  en: GM is read and written in lines of 512 B. A burst that starts inside one pays for every line that it touches, and bandwidth falls to 70% at worst. Arguments start on a line, so only the offsets of cores, tiles and rows matter.
  zh: GM 以 512 B 为单位读写。起始地址不对齐的搬运要为触及的每个 512 B 付出代价，最差时带宽降到 70%。入参的首地址本身是对齐的，因此只需关注核、tile 和行的偏移。
not_when:
  - {en: "Each copy is one whole row, which starts where the caller's shape or an index puts it.", zh: 每次搬运恰好是一整行，起始位置由调用方的 shape 或索引决定。}
  - {en: A core's share is so small that rounding it would leave cores idle., zh: 单核数据量很小，向上取整会让部分核空闲。}
  - {en: The bursts are shorter than two lines., zh: 每段连续数据不足 1 KiB。}
thresholds:
  min_burst_bytes: 1024 # shorter bursts are a matter for 2.1
  min_core_bytes: 8192 # a smaller share cannot be rounded to lines without idling cores
  long_bytes: 16384 # without a run, longer copies are minor, as one more line costs them little
messages:
  run:
    en: "{percent}% of what {api} moves in case {case} ({bytes}) is in bursts that start inside a 512 B line."
    zh: "用例 {case} 中，{api} 搬运的数据有 {percent}%（{bytes}）的起始地址未按 512 B 对齐。"
  step:
    en: "The GM address of {api} moves in steps of {step} B, which is no multiple of 512 B."
    zh: "{api} 的 GM 地址以 {step} B 为步长递增，不是 512 B 的整数倍。"
  blocks:
    en: "The offsets of {api} are rounded to 32 B but not to 512 B, so cores and tiles may start inside a line."
    zh: "{api} 的偏移只按 32 B 取整，未按 512 B 取整，各核和各 tile 的起始地址可能不对齐。"
advice:
  en: Round each core's share and the tile to a multiple of 512 B, and leave the rest to the last one. Where long rows are cut into pieces, shorten the first piece so that the others start on a line, or pad the rows.
  zh: 把每个核的数据量和 tile 长度都取为 512 B 的整数倍，余量留给最后一块。若是把长行切成多段，可缩短第一段使后续各段对齐，或对行做填充。
source:
  - Ascend/agent-skills, ascendc-operator-performance-optim
  - asc-devkit, data_copy (28% more time for rows of 12287 elements than of 12288)
examples:
  given:
    kernel: |
      constexpr int TILE = 1000;
      __global__ __aicore__ void relu(GM_ADDR x, int n) {
          GlobalTensor<float> xGm;
          LocalTensor<float> local;
          xGm.SetGlobalBuffer((__gm__ float *)x + GetBlockIdx() * 131072);
          for (int i = 0; i < n; i++) {
              DataCopy(local, xGm[i * TILE], TILE);
              Relu(local, local, TILE);
          }
      }
    what_if: {aligned: 1.12}
    run:
      {time_us: 31, cores_busy: 8,
       sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 800, bursts: 800, bytes: 3200000}],
       habits: [{kind: unaligned, at: DataCopy, calls: 750, bytes: 3000000}]}
  match:
    - {why: tiles of 4000 B, at: DataCopy}
    - {why: a counter that moves by a tile, edit: ["i++", "i += TILE", "i * TILE", "i"]}
    - {why: a core's share that is only whole blocks, edit: ["1000", "1024", "131072", "131080"]}
    - {why: "minor without a run: a share that is rounded to blocks", edit: ["1000", "1024", "131072", "((n + 7) / 8 * 8)"], says: rounded to 32 B}
    - {why: most bursts start inside a line, run: {}, speedup: [1.11, 1.13]}
  no_match:
    - {why: tiles and shares of whole lines, edit: ["1000", "1024"], verdict: clean}
    - {why: a share that the source does not show, edit: ["1000", "1024", "131072", "n"], verdict: unknown}
    - {why: an aligned run, run: {habits: []}, verdict: clean}
    - {why: whole rows, edit: ["], TILE)", "], shape.GetDim(1))"], run: {}}
    - {why: rows picked by an index, edit: ["i * TILE", "index.GetValue(i) * TILE"], run: {}}
    - {why: an index that picks a tensor, edit: ["<float> xGm;", "<float> xGm, parts[4];", "xGm[i * TILE]", "parts[i]"], verdict: unknown}
    - {why: short bursts, edit: ["1000", "72"], verdict: clean}
    - why: one small tile for a core
      run: {sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 8, bursts: 8, bytes: 32000}]}
