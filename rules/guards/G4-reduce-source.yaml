id: G4
stage: guards
title: {en: Source reused after a reduction, zh: 归约后复用源张量}
why:
  en: "ReduceSum, ReduceMax and ReduceMin write to their destination and scratch. A source that shares memory with either no longer holds its values afterwards."
  zh: "ReduceSum、ReduceMax、ReduceMin 会改写目的张量和临时空间。源张量若与二者之一共用内存，归约之后就不再是原来的数据。"
not_when:
  - {en: "Only the result is read, or the source is filled anew first.", zh: "之后只读取归约结果，或源张量已被重新写入。"}
  - {en: "It is the destination that serves as scratch.", zh: "只是目的张量与临时空间共用内存。"}
check: reduce_source
thresholds:
  result_elements: 16 # one 32 B block of half; a read this short takes only the result
messages:
  reused:
    en: "{api} writes over its source {tensor}, which is also its destination or scratch, and {reader} reads it at line {line}."
    zh: "{api} 的源张量 {tensor} 同时用作目的张量或临时空间，内容会被改写，而第 {line} 行的 {reader} 仍在读取它。"
advice:
  en: Give the reduction a destination and scratch of its own, or reduce a copy.
  zh: 为归约提供独立的目的张量和临时空间，或者对一份副本做归约。
source:
  - Ascend/agent-skills, ascendc-operator-performance-optim
  - asc-devkit, the API page of ReduceSum
examples:
  given:
    kernel: |
      class Kernel {
          __aicore__ void Compute(int n) {
              LocalTensor<float> x = queue.DeQue<float>();
              LocalTensor<float> sum = sumBuf.Get<float>();
              LocalTensor<float> work = workBuf.Get<float>();
              ReduceSum(sum, x, work, n);
              Muls(y, x, sum.GetValue(0), n);
          }
          __aicore__ void Total(LocalTensor<float> to, LocalTensor<float> from, int n) {
              ReduceMax(to, from, to, n);
          }
          TQue<TPosition::VECIN, 1> queue;
          TBuf<TPosition::VECCALC> sumBuf, workBuf;
          LocalTensor<float> y;
      };
  match:
    - {why: the source is the scratch, edit: ["x, work, n", "x, x, n"], at: ReduceSum}
    - {why: the source is the destination, edit: ["(sum, x,", "(x, x,"]}
    - {why: under another name, edit: ["workBuf.Get<float>()", "x"]}
    - {why: two tensors from one buffer, edit: ["queue.DeQue<float>()", "workBuf.Get<float>()"]}
    - {why: inside a helper, edit: ["ReduceSum(sum, x, work, n)", "Total(x, x, n)"], at: ReduceMax}
  no_match:
    - {why: the destination is the scratch, edit: ["x, work, n", "x, sum, n"]}
    - {why: only the result is read, edit: ["(sum, x, work", "(x, x, x", "Muls(y, x, sum.", "Sqrt(x, x, 1); Muls(y, y, x."]}
    - {why: the source is not read again, edit: ["x, work, n", "x, x, n", "Muls(y, x", "Muls(y, y"]}
    - {why: the source is filled anew, edit: ["x, work, n);", "x, x, n); Adds(x, y, 0.0f, n);"]}
    - {why: the source is filled anew by rows, edit: ["x, work, n);", "x, x, n); Adds(x[row * n], y, 0.0f, n);"]}
    - {why: the scratch is another part of the buffer, edit: ["x, work, n", "x, x[n], n"]}
    - why: parts of one buffer at a running offset
      edit: ["LocalTensor<float> x = queue.DeQue<float>();", "int at = 0; LocalTensor<float> x = workBuf.GetWithOffset<float>(n, at); at += 4 * n;",
             "workBuf.Get<float>()", "workBuf.GetWithOffset<float>(n, at)"]
    - why: the read is in the other branch
      edit: ["ReduceSum(sum, x, work, n);", "if (n > 8) ReduceSum(sum, x, x, n); else"]
