id: "4.2"
stage: memory
title: {en: Partial products summed outside L0C, zh: 矩阵乘的部分和在 L0C 之外累加}
why:
  en: L0C adds a new product to the one that it holds at no cost. Summing in UB sends every partial product to GM and back, and takes an Add for each. No timing is published.
  zh: L0C 可以把新的乘积直接累加到已有结果上，没有额外开销。在 UB 中求和，每个部分积都要经 GM 往返一次，还要各做一次 Add。官方未给出性能数据。
not_when:
  - {en: "The sum is rescaled between the products, as in flash attention.", zh: 两次矩阵乘之间要对累加结果重新缩放，如 FlashAttention。}
  - {en: "The parts come from other cores, as when K is split between them.", zh: 部分积来自其他核，如多核切 K。}
check: partial_sums
fix: agent
priority: 65
messages:
  object:
    en: "{api} sums matrix products in UB, so each result of {maker} (line {line}) leaves the cube unit on its own."
    zh: "{api} 在 UB 中累加矩阵乘结果，{maker}（第 {line} 行）的每个结果都要单独搬出 Cube 单元。"
  instruction:
    en: "{api} sums matrix products in UB, so each result of {maker} (line {line}) goes from L0C to GM and is loaded again."
    zh: "{api} 在 UB 中累加矩阵乘结果，{maker}（第 {line} 行）的每个结果都要从 L0C 搬到 GM 再搬回。"
advice:
  en: Keep the sum in L0C and write it out once. Give each Mmad after the first cmatrixInitVal = false; with the Matmul object, give it the whole of K, or call Iterate with enPartialSum.
  zh: 让累加留在 L0C 中，最后只搬出一次：从第二次 Mmad 起设置 cmatrixInitVal = false；使用 Matmul 对象时，一次传入完整的 K，或在 Iterate 中开启 enPartialSum。
source:
  - Ascend/agent-skills, ascendc-operator-performance-optim
  - asc-devkit, the operator practice guide
examples:
  given:
    kernel: |
      class Kernel {
          __aicore__ void Multiply() {
              LocalTensor<float> c = l0c.AllocTensor<float>();
              Mmad(c, a, b, p); Fixpipe(scratch, c, q);
          }
          __aicore__ void Run(int parts) {
              LocalTensor<float> sum = sumBuf.Get<float>();
              LocalTensor<float> part = partBuf.Get<float>();
              Duplicate(sum, 0.0f, 256);
              for (int k = 0; k < parts; k++) {
                  Multiply();
                  DataCopy(part, scratch, 256);
                  Add(sum, sum, part, 256);
              }
              DataCopy(out, sum, 256);
          }
          TQue<TPosition::CO1, 1> l0c;
          TBuf<TPosition::VECCALC> sumBuf, partBuf;
          GlobalTensor<float> scratch, out;
      };
  match:
    - {why: a loop over K, at: Add(}
    - {why: two products, edit: ["Duplicate(sum, 0.0f, 256);", "Multiply(); DataCopy(sum, scratch, 256);", "for (int k = 0; k < parts; k++)", ""]}
    - {why: the Matmul object, edit: ["Mmad(c, a, b, p); Fixpipe(scratch, c, q);", "mm.IterateAll(scratch);"]}
    - {why: the first part is copied, edit: ["Duplicate(sum, 0.0f, 256);", "", "Add(", "if (k == 0) DataCopy(sum, part, 256); else Add("]}
  no_match:
    - why: the sum stays in L0C
      kernel: "__aicore__ void Run(LocalTensor<float> c, GlobalTensor<float> out) { Mmad(c, a, b, p); p.cmatrixInitVal = false; Mmad(c, d, e, p); Fixpipe(out, c, q); }"
      verdict: clean
    - {why: rescaled before, edit: ["Add(", "Muls(sum, sum, decay, 256); Add("], verdict: clean}
    - {why: rescaled after, edit: ["part, 256);", "part, 256); Muls(sum, sum, decay, 256);"]}
    - {why: the parts of other cores, edit: ["Multiply();", "", "Duplicate(", "Multiply(); SyncAll(); Duplicate(", "part, scratch", "part, scratch[k * 256]"]}
    - {why: no cube work, edit: ["Mmad(c, a, b, p); Fixpipe(scratch, c, q);", ""], verdict: not_applicable}
