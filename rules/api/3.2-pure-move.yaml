id: "3.2"
stage: api
title: {en: Pure move through two queues, zh: 纯搬运经过两个队列}
check: pure_move
fix: mechanical
priority: 45
relies_on_absence: true
why:
  en: A kernel that only moves data needs no vector unit. A copy from an input queue to an output queue adds a pass over every tile and two waits, and takes twice the UB.
  zh: 只搬运数据的 kernel 用不到向量单元。从输入队列复制到输出队列，会让每个 tile 多一遍向量操作和两次等待，UB 占用也翻倍。
not_when:
  - {en: "Any other call uses the tile, even one that optim does not know.", zh: 还有其他调用使用该 tile，即使 optim 不认识该调用。}
  - {en: The copy picks out or rearranges a part of the tile., zh: 这次复制只取 tile 的一部分，或改变了排布。}
  - {en: "The kernel is a stub, which ignores one of its tensors.", zh: kernel 只是占位实现，有张量根本没有用到。}
messages:
  run:
    en: "In case {case} this copies {size} within UB just as line {line} loaded it, and the copy is only stored."
    zh: "用例 {case} 中，此处把第 {line} 行搬入的 {size} 数据在 UB 内原样复制了一遍，复制结果只用于搬出。"
  queues:
    en: "{api} passes each tile unchanged from {from} to {to}, and nothing else uses it."
    zh: "{api} 只是把每个 tile 从 {from} 原样传到 {to}，没有其他代码使用它。"
advice:
  en: Use one TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> in place of both queues, and store each tile from the buffer that it was loaded into. The UB that this frees can double the tile.
  zh: 用一个 TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> 代替这两个队列，直接从搬入的缓冲区搬出。省下的 UB 可以把 tile 加长一倍。
source:
  - Ascend/agent-skills, ascendc-operator-performance-optim (the vector time falls to about 0)
examples:
  given:
    kernel: |
      class Kernel {
          __aicore__ void Tile(int at, int n) {
              LocalTensor<float> loaded = in.AllocTensor<float>();
              DataCopy(loaded, xGm[at], n);
              in.EnQue(loaded);
              LocalTensor<float> x = in.DeQue<float>();
              LocalTensor<float> y = out.AllocTensor<float>();
              DataCopy(y, x, n);
              out.EnQue(y);
              in.FreeTensor(x);
              LocalTensor<float> result = out.DeQue<float>();
              DataCopy(yGm[at], result, n);
              out.FreeTensor(result);
          }
          TQue<TPosition::VECIN, 1> in;
          TQue<TPosition::VECOUT, 1> out;
          GlobalTensor<float> xGm, yGm, weightGm;
      };
    run:
      {time_us: 30, cores_busy: 1, sites: [{at: "(y, x", api: DataCopy, kind: copy_local, calls: 50}],
       habits: [{kind: pure_move, at: "(y, x", other: (loaded, calls: 50, bytes: 409600}]}
    what_if: {free_lines: 1.2}
  match:
    - {why: a copy between the queues, at: "(y, x"}
    - {why: adding zero is a copy, edit: ["DataCopy(y, x,", "Adds(y, x, 0.0f,"], at: Adds}
    - {why: a run gives the gain, run: {}, at: "(y, x", speedup: [1.19, 1.21]}
  no_match:
    - {why: adding one is not, edit: ["DataCopy(y, x,", "Adds(y, x, 1.0f,"], verdict: clean}
    - {why: a call that optim does not know, edit: ["out.EnQue", "Polish(y, n); out.EnQue"]}
    - {why: the tile is changed as it is loaded, edit: ["in.EnQue", "loaded.SetValue(0, 1); in.EnQue"]}
    - {why: a part of the tile, edit: ["(y, x, n)", "(y, x[64], n)"]}
    - {why: another layout, edit: ["(y, x, n)", "(y, x, {4, 1, 1, 0})"]}
    - why: a stub that never reads its weights
      edit: ["weightGm;\n};", "weightGm;\n};\n__global__ void op(GM_ADDR w) { Kernel k; k.weightGm.SetGlobalBuffer(w); k.Tile(0, 8); }"]
      verdict: not_applicable
    - {why: the copies hide the move, run: {}, what_if: 1.001, verdict: clean}
    - why: the line mostly does other work
      run: {sites: [{at: "(y, x", api: DataCopy, kind: copy_local, calls: 500}]}
