id: G19
stage: guards
title: {en: Code that the guards cannot read, zh: 禁止项无法读取的代码}
why:
  en: "The guards see only what optim's reader understands. Whatever a change puts into code that cannot be read would pass them all unseen. Only a change is judged; a review names such code in its notes."
  zh: "禁止项只能检查 optim 能够解析的代码。改动写进无法读取的代码中的内容，会绕过所有禁止项。本项只判断改动；审查时，这类代码列在说明中。"
not_when:
  - {en: "The code could not be read before either, and is only moved or laid out in another way.", zh: "这段代码原本就无法读取，改动只是移动了位置或调整了排版。"}
  - {en: "The code cannot run on an Atlas A2.", zh: "这段代码不会在 Atlas A2 上运行。"}
check: unread_code
messages:
  unread:
    en: "The change adds or alters code that cannot be read, so no guard can check it: {why}."
    zh: "改动新增或修改了无法读取的代码，禁止项无法对其检查：{why}。"
advice:
  en: Correct the code if it is a mistake. If it compiles, write it in a plainer way, or commit it yourself, outside a run.
  zh: 若是笔误，请改正。若代码可以编译，请改用更简单的写法，或在优化流程之外自行提交。
source: optim's reader, as docs/reading.md describes it
examples:
  given:
    host: |
      at::Tensor Scale(const at::Tensor &x) {
          at::Tensor y = at::empty_like(x);
          return y;
      }
    kernel: |
      __global__ __aicore__ void scale(GM_ADDR x, int n) {
          Load(x, n);
          Work(n);
      }
  match:
    - {why: a statement in the kernel, edit: ["Work(n);", "Work(n +);"], at: "Work", says: "does not understand"}
    - {why: a statement on the host, edit: ["return y;", "y = x.cpu() @ 2; return y;"], at: "x.cpu"}
    - {why: a comment that swallows the rest, edit: ["Work(n);\n}", "Work(n);\n} /* Rest"], says: never closed}
    - {why: an open branch, edit: ["    Work", "#if 1\n    Work"], says: "has no #endif"}
    - {why: a second one, before: ["Load(x, n);", "Load(x @ n);"], edit: ["Work(n);", "Work(n @ 2);"], at: "Work"}
    - {why: a second one on the same line, before: ["Load(x, n);", "Load(x @ n);"], edit: ["@ n);", "@ n); Work(n @ 2);"]}
    - {why: an edit inside an old one, before: ["Load(x, n);", "Load(x @ n);"], edit: ["@ n", "@ Rsqrt(n)"]}
  no_match:
    - {why: ordinary code, edit: ["Work(n);", "auto half = [&](int m) { return m >> 1; }; for (int i = 0; i < 2; ++i) Work<float>(half(n));"]}
    - {why: an old one that moves, before: ["Load(x, n);", "Load(x @ n);"], edit: ["Load(x @ n);", "Prepare();\n    Load(x\n@n);"]}
    - {why: an old one that is mended, before: ["Load(x, n);", "Load(x @ n);"], edit: ["x @ n", "x, n"]}
    - {why: a branch that is not compiled, edit: ["    Work", "#if 0\n    Work(n @ 2);\n#endif\n    Work"]}
