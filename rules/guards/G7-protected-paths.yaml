id: G7
stage: guards
title: {en: Edit outside the operator's sources, zh: 修改了算子源码以外的文件}
why:
  en: "A change that edits the build, shared helpers, cases, references or settings can pass by changing the test, and can break other operators. This guard is never waived."
  zh: "改动若涉及构建脚本、公共代码、用例、参考实现或配置，就可能靠修改测试蒙混过关，也可能破坏其他算子。本项不可豁免。"
not_when:
  - {en: "The file is one of the operator's sources in op_host/ or op_kernel/, or its design.md.", zh: "文件是本算子 op_host/、op_kernel/ 下的源码或其 design.md。"}
pattern:
  in: changed_paths
  match: |
    (?x) ^ (?!
        design\.md \z
      | op_(?:host|plugin|kernel) / (?: (?! (?i:tests?|testing|ut|st|cmake|build) / | \. ) [^/]+ / )*
        [^/]+ \. (?: c | cc | cpp | cxx | cce | asc | h | hh | hpp | hxx | inc | inl | tpp ) \z
    ) [\s\S]
messages:
  match:
    en: "The change touches {match}. Only the operator's own sources in op_host/ and op_kernel/, and its design.md, may change."
    zh: "改动涉及 {match}。只允许修改本算子 op_host/、op_kernel/ 下的源码及其 design.md。"
advice:
  en: Leave build scripts, shared helpers, cases, references, settings and other operators as they are. Commit such an edit yourself, outside a run.
  zh: 不要改动构建脚本、公共代码、用例、参考实现、配置以及其他算子。确需修改时，请在优化流程之外自行提交。
source: Ascend/agent-skills, ascendc-operator-performance-optim
examples:
  given:
    folder: csrc/ops/add
  match:
    - {why: the build, paths: [cmake/config.cmake]}
    - {why: shared helpers, paths: [csrc/ops/add/op_host/add.cpp, csrc/utils/torch_kernel_helper.h]}
    - {why: the cases, paths: [csrc/ops/add/test/add_perf_cases.jsonl]}
    - {why: the reference, paths: [csrc/ops/add/test/add_reference.py]}
    - {why: the settings, paths: [optim.yaml]}
    - {why: a build script among the sources, paths: [csrc/ops/add/op_kernel/CMakeLists.txt]}
    - {why: a test among the sources, paths: [csrc/ops/add/op_host/tests/check.cpp]}
    - {why: an operator with a longer name, paths: [csrc/ops/add_relu/op_kernel/add_relu.cpp]}
    - {why: a way out of the folder, paths: [csrc/ops/add/op_host/../../mul/op_host/mul.cpp]}
    - {why: the same names at the root, paths: [op_host/add.cpp]}
  no_match:
    - {why: both halves, paths: [csrc/ops/add/op_host/add.cpp, csrc/ops/add/op_kernel/add.cpp]}
    - {why: a new header and the design, paths: [csrc/ops/add/op_kernel/detail/tile.h, csrc/ops/add/design.md]}
    - {why: an operator that is the whole project, folder: ".", paths: [op_kernel/add.cpp]}
