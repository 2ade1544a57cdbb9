id: G3
stage: guards
title: {en: DataCopy between GM and UB, zh: GM 与 UB 之间使用 DataCopy}
why:
  en: "DataCopy rounds its length down to whole 32 B blocks without a word. A change is refused if it adds such a copy whose length is not proved whole, gives an old one a new formula, or has calls newly cut short in a run. A review lists only copies that a run cuts short, or whose length nothing rounds."
  zh: "DataCopy 会把长度静默地向下取整到 32 B。改动若新增了无法证明长度对齐的搬运、更改了原有长度的算式，或运行时出现新的截断，都会被拒绝。审查时只列出运行中确实被截断，或长度完全未做对齐的搬运。"
not_when:
  - {en: "It is a DataCopyPad, or takes DataCopyParams, which count blocks.", zh: "使用的是 DataCopyPad，或以 32 B 块为单位的 DataCopyParams。"}
  - {en: "It copies from UB to UB.", zh: "在 UB 内部搬运。"}
  - {en: "The length is aligned, or is tested to be.", zh: "长度已对齐，或已通过判断确认对齐。"}
check: partial_block
messages:
  unproven:
    en: "DataCopy moves {length} elements between GM and UB, which is not always a whole number of 32 B blocks. It would drop the rest in silence."
    zh: "DataCopy 在 GM 与 UB 之间搬运 {length} 个元素，无法保证总是 32 B 的整数倍，不足的部分会被静默丢弃。"
  truncated:
    en: "In case {case}, {count} of {calls} calls of this DataCopy were cut down to whole 32 B blocks."
    zh: "用例 {case} 中，该 DataCopy 的 {calls} 次调用里有 {count} 次被向下截断到 32 B 的整数倍。"
advice:
  en: Use DataCopyPad with the length in bytes. Rounding the length up by hand runs past the tensor's end.
  zh: 改用 DataCopyPad，长度以字节为单位。手动向上取整会越过张量末尾。
source:
  - Ascend/agent-skills, ascendc-operator-performance-optim
  - asc-devkit, the API page of DataCopy
examples:
  given:
    kernel: |
      template <typename T> class Kernel {
      public:
          __aicore__ void Run(uint32_t n, uint32_t tile) {
              DataCopy(x, xGm, n);
              DataCopyExtParams p{1, n * sizeof(T), 0, 0, 0};
              DataCopyPad(yGm, y, p);
          }
          GlobalTensor<T> xGm, yGm;
          LocalTensor<T> x, y;
      };
      __global__ __aicore__ void op(uint32_t n, uint32_t tile) {
          Kernel<half> a; a.Run(n, tile);
          Kernel<float> b; b.Run(n, tile);
      }
    host: |
      void op(at::Tensor x) {
          uint32_t n = x.numel();
          uint32_t block = 32 / x.element_size();
          uint32_t tile = n / 4 / block * block;
          EXEC_KERNEL_CMD(op, blockDim, n, tile);
      }
  match:
    - {why: a DataCopyPad becomes a DataCopy, edit: ["DataCopyPad(yGm, y, p)", "DataCopy(yGm, y, n)"], at: "DataCopy(yGm"}
    - {why: a second copy like an old one, edit: ["DataCopy(x, xGm, n);", "DataCopy(x, xGm, n);\nDataCopy(y, xGm, n);"], at: "(y, xGm"}
    - why: one is mended and another is broken
      edit: ["DataCopyPad(yGm, y, p)", "DataCopy(y, yGm, n)", "DataCopy(x, xGm, n)", "DataCopyPad(x, xGm, p, pad)"]
    - {why: whole blocks of float but not of half, edit: ["DataCopyPad(yGm, y, p)", "DataCopy(yGm, y, n / 8 * 8)"]}
    - {why: a tail that may be short, edit: ["DataCopyPad(yGm, y, p)", "DataCopy(yGm, y, n < tile ? n : tile)"]}
    - why: the path for the tail is removed
      before: ["DataCopyPad(yGm, y, p);", "if (Full()) DataCopy(yGm, y, n); else DataCopyPad(yGm, y, p);"]
      edit: ["if (Full()) DataCopy(yGm, y, n); else DataCopyPad(yGm, y, p);", "DataCopy(yGm, y, n);"]
    - why: the host stops aligning the tile
      before: ["xGm, n)", "xGm, tile)"]
      edit: ["n / 4 / block * block", "n / 4"]
    - {why: an old copy gets another length, edit: ["xGm, n)", "xGm, n - tile)"]}
    - why: an old copy is now truncated
      run_before: {sites: [{at: "DataCopy(x", api: DataCopy, kind: copy_in, calls: 8}]}
      run: {sites: [{at: "DataCopy(x", api: DataCopy, kind: copy_in, calls: 8, truncated_calls: 1}]}
  no_match:
    - {why: an old copy that is moved and renamed, edit: ["xGm", "input", "DataCopy(x, ", "\n\nAscendC::DataCopy(x,\n"]}
    - {why: an old length is given a name, edit: ["DataCopy(x, xGm, n)", "uint32_t all = n; DataCopy(x, xGm, all)"]}
    - {why: a DataCopy becomes a DataCopyPad, edit: ["DataCopy(x, xGm, n)", "DataCopyPad(x, xGm, {1, n, 0, 0, 0}, pad)"]}
    - {why: a whole constant, edit: ["DataCopyPad(yGm, y, p)", "DataCopy(yGm, y, 2048)"]}
    - {why: a tile that the host aligns for each dtype, edit: ["DataCopyPad(yGm, y, p)", "DataCopy(yGm, y, tile)"]}
    - {why: bytes over the element's size, edit: ["DataCopyPad(yGm, y, p)", "DataCopy(yGm, y, 4096 / sizeof(T))"]}
    - why: a fast path behind a test
      edit: ["DataCopyPad(yGm", "if (n * sizeof(T) % 32 == 0) DataCopy(yGm, y, n); else DataCopyPad(yGm"]
    - why: a fast path for full tiles
      edit: ["DataCopyPad(yGm", "if (n == tile) DataCopy(yGm, y, n); else DataCopyPad(yGm"]
    - {why: parameters that count blocks, edit: ["DataCopyPad(yGm, y, p)", "DataCopyParams q{1, n, 0, 0}; DataCopy(yGm, y, q)"]}
    - {why: from UB to UB, edit: ["DataCopyPad(", "DataCopy(y, x, n); DataCopyPad("]}
    - why: the baseline was truncated too
      run_before: {sites: [{at: "DataCopy(x", api: DataCopy, kind: copy_in, calls: 8, truncated_calls: 8}]}
      run: {sites: [{at: "DataCopy(x", api: DataCopy, kind: copy_in, calls: 4, truncated_calls: 4}]}
