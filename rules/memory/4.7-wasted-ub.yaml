id: "4.7"
stage: memory
title: {en: Wasted UB, zh: UB 空间浪费}
check: wasted_ub
fix: mechanical
priority: 25
minor: true
relies_on_absence: true
why:
  en: UB limits the length of a tile. Space that is reserved and never used makes the tiles shorter, and so the copies and calls more numerous.
  zh: tile 的长度受 UB 限制。预留却不使用的空间会让 tile 变短，搬运和调用的次数随之增多。
not_when:
  - {en: Another dtype or tiling key uses the buffer., zh: 其他数据类型或 tiling key 会用到该缓冲区。}
  - {en: The input is smaller than a tile., zh: 输入不足一个 tile。}
  - {en: The tiles are not short of UB., zh: tile 的长度并未受 UB 限制。}
thresholds:
  min_ub_share: 0.05 # less than this is not worth resizing a buffer that is in use
messages:
  unused:
    en: "{name} is given UB, but nothing uses it."
    zh: "为 {name} 分配了 UB，但没有任何代码使用它。"
  oversized:
    en: "{name} has {size}, but no case touches more than {touched} of it, even with full tiles."
    zh: "{name} 分配了 {size}，但即使 tile 已满，各用例最多也只用到 {touched}。"
  spare_slots:
    en: "{name} has {slots} buffers of {size}, but is scratch that never meets GM, so one would do."
    zh: "{name} 有 {slots} 块 {size} 的缓冲，但它只是不与 GM 交换数据的临时空间，一块即可。"
advice:
  en: Remove or shrink the buffer, and lower the host's bytes per element to match. The gain comes from the longer tiles that then fit.
  zh: 删除或缩小该缓冲区，并相应调低 host 侧每个元素占用的字节数。收益来自因此可以放下的更长的 tile。
source:
  - asc-devkit, the operator practice guide (shared scratch halves the number of copies)
examples:
  given:
    kernel: |
      class Kernel {
          __aicore__ void Run(int tile, bool isHalf) {
              pipe.InitBuffer(queue, 2, tile);
              pipe.InitBuffer(spare, tile);
              DataCopy(queue.AllocTensor<float>(), xGm, tile);
          }
          TPipe pipe;
          TQue<TPosition::VECIN, 1> queue;
          TBuf<TPosition::VECCALC> spare;
      };
    run:
      {time_us: 31, launch_us: 1, core_us: 30, mean_core_us: 30, memory_us: 1, floor_us: 1,
       cores_busy: 1, ub_peak_bytes: 196608,
       sites: [{at: DataCopy, api: DataCopy, kind: copy_in, calls: 50, bursts: 50, bytes: 1638400,
                max_bytes: 32768, busy_us: 17}],
       buffers: [{at: (queue, is_queue: true, slots: 2, slot_bytes: 32768, touched_bytes: 32768,
                  turns: 50, copied_in: true},
                 {at: (spare, slots: 1, slot_bytes: 131072, touched_bytes: 0}]}
    what_if: {larger_tiles: 1.2}
  match:
    - {why: a buffer that nothing uses, at: (spare}
    - {why: the tiles could triple, run: {}, speedup: [1.19, 1.21]}
    - why: a buffer that stays mostly empty
      edit: ["DataCopy(", "Use(spare.Get<float>()); DataCopy("]
      run:
        buffers: [{at: (queue, is_queue: true, slots: 2, slot_bytes: 32768, touched_bytes: 32768,
                   turns: 50, copied_in: true},
                  {at: (spare, slots: 1, slot_bytes: 131072, touched_bytes: 256}]
    - why: double-buffered scratch
      edit: ["DataCopy(", "Use(spare.Get<float>()); DataCopy("]
      run:
        buffers: [{at: (queue, is_queue: true, slots: 2, slot_bytes: 32768, touched_bytes: 32768,
                   turns: 50, copied_in: true},
                  {at: (spare, is_queue: true, slots: 2, slot_bytes: 32768, touched_bytes: 32768, turns: 50}]
  no_match:
    - {why: the tiles are not short of UB, run: {ub_peak_bytes: 65536}}
    - why: a dtype that no case has uses it
      edit: ["DataCopy(", "if (isHalf) Use(spare.Get<float>()); DataCopy("]
      run: {}
    - why: "another dtype's #if branch uses it"
      verdict: unknown
      edit: ["DataCopy(", "\n#if ORIG_DTYPE_X == DT_FLOAT\n#else\nUse(spare.Get<float>());\n#endif\nDataCopy("]
    - why: the input is smaller than a tile
      edit: ["DataCopy(", "Use(spare.Get<float>()); DataCopy("]
      run:
        buffers: [{at: (queue, is_queue: true, slots: 2, slot_bytes: 32768, touched_bytes: 256,
                   turns: 1, copied_in: true},
                  {at: (spare, slots: 1, slot_bytes: 131072, touched_bytes: 1024}]
    - why: only a run shows how much of a buffer is touched
      edit: ["DataCopy(", "Use(spare.Get<float>()); DataCopy("]
      verdict: unknown
