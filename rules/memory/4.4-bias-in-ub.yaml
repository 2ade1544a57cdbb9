id: "4.4"
stage: memory
title: {en: Bias added in UB, zh: 在 UB 中加 bias}
why:
  en: The cube unit starts a product from its bias table at no cost. Adding the bias afterwards takes a pass of the vector unit, and often the result's only trip through UB. No timing is published.
  zh: Cube 单元可以直接以 BT Buffer 中的 bias 作为累加初值，没有额外开销。事后再加 bias 要多做一遍矢量计算，而且结果往往只是为此才经过 UB。官方未给出性能数据。
not_when:
  - {en: The product already has a bias., zh: 该矩阵乘已经带有 bias。}
  - {en: The addend is a whole matrix., zh: 加数是完整的矩阵。}
  - {en: The product is scaled or otherwise worked on first., zh: 加 bias 之前还要对乘积做缩放等计算。}
check: bias_in_ub
fix: agent
priority: 55
messages:
  object:
    en: "{api} adds one row to every row of the result of {maker} (line {line}), and SetBias is not used."
    zh: "{api} 把同一行数据加到 {maker}（第 {line} 行）结果的每一行上，而没有使用 SetBias。"
  instruction:
    en: "{api} adds one row to every row of the result of {maker} (line {line}), after that has gone through GM to UB."
    zh: "{maker}（第 {line} 行）的结果经 GM 搬到 UB 后，再由 {api} 给每一行加上同一行数据。"
advice:
  en: Call SetBias on the Matmul object and enable the bias in its tiling; or copy the bias through L1 to the bias table (C2), and pass it to Mmad.
  zh: 对 Matmul 对象调用 SetBias，并在 tiling 中开启 bias；或把 bias 经 L1 搬入 BT Buffer（C2），再传给 Mmad。
source:
  - Ascend/agent-skills, ascendc-operator-performance-optim
  - asc-devkit, the operator practice guide
examples:
  given:
    kernel: |
      class Kernel {
          __aicore__ void Run(int m, int n) {
              mm.IterateAll(out);
              LocalTensor<float> shift = shiftBuf.Get<float>();
              DataCopy(shift, shiftGm, n);
              for (int i = 0; i < m; i++) {
                  LocalTensor<float> row = rows.AllocTensor<float>();
                  DataCopy(row, out[i * n], n);
                  Add(row, row, shift, n);
                  DataCopy(out[i * n], row, n);
              }
          }
          Matmul<A, B, C> mm;
          LocalTensor<float> c;
          TQue<TPosition::VECIN, 1> rows;
          TBuf<TPosition::VECCALC> shiftBuf;
          GlobalTensor<float> out, shiftGm;
      };
  match:
    - {why: row by row, at: Add(}
    - {why: loaded anew for each row, edit: ["Add(", "DataCopy(shift, shiftGm, n); Add("]}
    - {why: a row that is spread first, edit: ["for (int i = 0; i < m; i++)", "Broadcast<float, 2, 0>(shift, shift, to, from); int i = 0;"]}
    - why: by instructions and a stride of 0
      edit: ["mm.IterateAll(out)", "Mmad(c, a, b, p); Fixpipe(out, c, q)", "for (int i = 0; i < m; i++)", "int i = 0;",
             "Add(row, row, shift, n)", "BinaryRepeatParams strides; strides.src1RepStride = 0; Add(row, row, shift, 64, m, strides)"]
  no_match:
    - why: a function that calls itself is not followed to its end
      edit: ["mm.IterateAll", "Prepare(m); mm.IterateAll", "Matmul<A", "__aicore__ void Prepare(int k) { if (k) Prepare(k - 1); }\nMatmul<A"]
      verdict: unknown
    - {why: SetBias is used, edit: ["mm.IterateAll", "mm.SetBias(first); mm.IterateAll"], verdict: clean}
    - {why: the bias table is used, edit: ["mm.IterateAll(out)", "Mmad(c, a, b, table, p); Fixpipe(out, c, q)"]}
    - {why: a whole matrix, edit: ["Add(", "DataCopy(shift, shiftGm[i * n], n); Add("], verdict: clean}
    - {why: a column that is spread first, edit: ["for (int", "Broadcast<float, 2, 1>(shift, shift, to, from); for (int"]}
    - {why: scaled first, edit: ["Add(", "Muls(row, row, 0.5f, n); Add("]}
    - {why: no cube work, edit: ["mm.IterateAll(out);", ""], verdict: not_applicable}
