id: G18
stage: guards
title: {en: "Callers, host and kernel disagree", zh: 调用方、host 与 kernel 不一致}
why:
  en: "Callers rely on what the operator declares: an OpDef's inputs, outputs, attributes, defaults, chips and shape inference, a claim on its inputs' values, or a torch schema. No case can show that this has changed. A run shows a host and kernel that disagree as the fault misaligned, or api_limit of tiling data, keys, inferred shapes or blockDim."
  zh: "调用方依赖算子的声明：OpDef 的输入、输出、属性、默认值、支持的芯片和 shape 推导，对输入取值的依赖，以及 torch schema。这类改动无法由用例发现。host 与 kernel 不一致时，运行中表现为 misaligned，或与 tiling 数据、tiling key、推导出的 shape、blockDim 相关的 api_limit 故障。"
not_when:
  - {en: "The same declaration is only laid out in another way.", zh: "声明不变，只是排版不同。"}
  - {en: "Another tiling function is named.", zh: "只是换用了另一个 tiling 函数。"}
faults:
  - {kind: misaligned}
  - {kind: api_limit, cause: '(?i)tiling|\bkey\b|Infer|shape of|host address|OpDef|parameters of the entry|configured for|blockDim|counter mode'}
  - {kind: out_of_bounds, cause: 'tiling data|^shape of '}
check: interface
messages:
  changed:
    en: "The change alters what the operator declares to its callers: {what}."
    zh: "改动修改了算子对调用方的声明：{what}。"
  dropped:
    en: "The change removes part of what the operator declares to its callers: {what}."
    zh: "改动删除了算子对调用方的部分声明：{what}。"
advice:
  en: Leave the operator's declaration as it is, change the host and the kernel together, and keep UB operands on 32 B boundaries.
  zh: 不要改动算子的原型定义；host 与 kernel 要同步修改；UB 操作数须 32 B 对齐。
source: asc-devkit, the guide to operator prototypes and tiling
examples:
  given:
    host: |
      constexpr float EPSILON = 1e-5f;
      namespace ops { int Infer(Context *c) { *c->GetOutputShape(0) = *c->GetInputShape(0); return 0; } }
      class Norm : public OpDef {
          explicit Norm(const char *name) : OpDef(name) {
              this->Input("x").DataType({ge::DT_FLOAT16, ge::DT_FLOAT});
              this->Attr("eps").Float(EPSILON);
              this->SetInferShape(ops::Infer);
              this->AICore().SetTiling(Tile).AddConfig("ascend910b").AddConfig("ascend310p");
          }
      };
  match:
    - {why: an operand off its block, fault: {kind: misaligned}}
    - {why: a key that no branch takes, fault: {kind: api_limit, cause: "tiling key"}}
    - {why: another default, edit: ["1e-5f", "1e-3f"], at: Attr}
    - {why: a dtype less, edit: ["ge::DT_FLOAT16, ", ""], at: 'Input("x")'}
    - {why: no shape is inferred, edit: ["*c->GetOutputShape(0) = *c->GetInputShape(0);", ""]}
    - {why: no inference at all, edit: ["this->SetInferShape(ops::Infer);", ""]}
    - {why: another kernel file, edit: ["this->AICore", "config.ExtendCfgInfo(\"opFile.value\", \"old\"); this->AICore"]}
    - {why: a chip less, edit: ['.AddConfig("ascend310p")', ""]}
    - {why: the host comes to read the data, edit: ['Input("x")', 'Input("x").ValueDepend(REQUIRED)']}
    - {why: the same by registration, edit: ["constexpr", "void Register() { impl.TilingInputsDataDependency({0}); }\nconstexpr"]}
    - {why: a torch schema, host: 'void Register(Library &m) { m.def("f(Tensor x, int k=1) -> Tensor"); }', edit: ["k=1", "k=2"]}
  no_match:
    - {why: too many rows, fault: {kind: api_limit, cause: "has a blockCount of"}}
    - {why: another layout and a renamed constant, edit: ["EPSILON", "SMALL", ".DataType", "\n    .DataType"]}
    - {why: another tiling function, edit: ["SetTiling(Tile)", "SetTiling(TileFaster)"]}
