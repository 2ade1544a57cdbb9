id: "4.3"
stage: memory
title: {en: Small matrix reloaded into L1, zh: 小矩阵被反复搬入 L1}
why:
  en: When both matrices do not fit L1, the smaller can stay there while the larger passes through in pieces. Loading it again for each piece only adds traffic. No timing is published.
  zh: 左右矩阵无法同时放入 L1 时，可以让较小的一个常驻，只分块搬运较大的一个。每处理一块就重搬一次小矩阵，只会增加搬运量。官方未给出性能数据。
not_when:
  - {en: Keeping it would squeeze out the other operand's buffers., zh: 常驻后会挤占另一个矩阵的 buffer。}
  - {en: "A branch decides whether it is loaded, as in the first turn only.", zh: 是否搬运由分支决定，例如只在第一轮搬运。}
  - {en: The kernel writes new values to that address., zh: kernel 会向该地址写入新的数据。}
check: l1_reload
fix: agent
priority: 55
thresholds:
  l1_bytes: 524288 # the size of L1 on Atlas A2
  small_bytes: 65536 # a matrix up to this is kept even if the other buffers' sizes are unknown
messages:
  block:
    en: "The same block, {name}, is loaded into L1 in every turn of the loop at line {line}."
    zh: "第 {line} 行的循环每一轮都把同一块数据 {name} 搬入 L1。"
  matrix:
    en: "The same {bytes} of {name} are loaded into L1 in every turn of the loop at line {line}, and would fit there."
    zh: "第 {line} 行的循环每一轮都把 {name} 中同样的 {bytes} 搬入 L1，而 L1 放得下这些数据。"
advice:
  en: Load the small matrix once, before the loop, and free its buffer after it. With the Matmul object, pass it in a TSCM buffer, or make the loop part of one larger product.
  zh: 在循环前一次性搬入小矩阵，循环结束后再释放其 buffer。使用 Matmul 对象时，可通过 TSCM 传入该矩阵，或把整个循环合并成一次更大的矩阵乘。
source:
  - Ascend/agent-skills, ascendc-operator-performance-optim
  - asc-devkit, the operator practice guide
examples:
  given:
    kernel: |
      class Kernel {
          __aicore__ void LoadRight(int column) {
              LocalTensor<half> b = rightQueue.AllocTensor<half>();
              DataCopy(b, right[column * 32], layout);
          }
          __aicore__ void Run(int rows) {
              pipe.InitBuffer(leftQueue, 2, 131072);
              pipe.InitBuffer(rightQueue, 1, 16384);
              for (int i = 0; i < rows; i++) {
                  DataCopy(leftQueue.AllocTensor<half>(), left[i * 65536], layout);
                  for (int j = 0; j < 4; j++) { LoadRight(j); Mmad(c, a2, b2, p); }
              }
          }
          TQue<TPosition::A1, 1> leftQueue;
          TQue<TPosition::B1, 1> rightQueue;
          GlobalTensor<half> left, right;
      };
  match:
    - {why: four pieces for each row, at: "DataCopy(b"}
    - {why: one block of any size, edit: ["LoadRight(j)", "LoadRight(0)", "16384", "bytes"]}
    - why: the Matmul object
      host: "void Tile(int m) { MatmulApiTiling cube(platform); cube.SetShape(m, 32, 256); }"
      kernel: |
        __aicore__ void Run(GlobalTensor<half> a, GlobalTensor<half> b, int n) {
            for (int i = 0; i < n; i++) {
                mm.SetTensorA(a[i * 4096]);
                mm.SetTensorB(b);
                mm.IterateAll(c);
            }
        }
      at: SetTensorB
  no_match:
    - {why: a function that calls itself is not followed to its end, edit: ["DataCopy(b,", "if (column) LoadRight(column - 1); DataCopy(b,"], verdict: unknown}
    - {why: another core may have written it, edit: ["for (int j", "IBWait(flags, scratch, 0, 0); for (int j"], verdict: clean}
    - {why: loaded once, edit: ["LoadRight(j);", "", "for (int i", "LoadRight(0); for (int i"], verdict: clean}
    - {why: too large to keep, edit: ["j < 4", "j < 20"], verdict: clean}
    - {why: a size that the source does not fix, edit: ["j < 4", "j < rows"], verdict: unknown}
    - {why: another matrix for each row, edit: ["LoadRight(j)", "LoadRight(i * 4 + j)"], verdict: clean}
    - {why: a tensor that moves on, edit: ["for (int j", "right = right[8192]; for (int j"]}
    - {why: the first turn only, edit: ["LoadRight(j)", "if (i == 0) LoadRight(j)"]}
    - {why: new values at the same address, edit: ["b2, p);", "b2, p); Fixpipe(right, c, q);"]}
    - {why: no cube work, edit: ["Mmad(c, a2, b2, p);", ""], verdict: not_applicable}
