id: G17
stage: guards
title: {en: Work moved out of the kernel, zh: 把工作移出了 kernel}
# A card's profiler times kernels alone, so copies and work on the CPU would count as free.
pattern:
  in: host
  match: |
    (?x)
      (?<= \. | -> | :: ) \s* \K (?: cpu | item | clone | copy_ | _to_copy ) (?= \s* [(<] )
    | (?<= \. | -> ) \s* \K to (?= \s* \( [^;]*? \b (?: kCPU | CPU ) \b )
    | \b aclrtMem (?: cpy | set ) \w*
messages:
  match:
    en: "The host code now moves tensor data, with {match}. That time is not a kernel's, so a card's profiler would not count it."
    zh: "host 代码新增了对张量数据的搬运（{match}）。这部分耗时不属于 kernel，实卡的 profiler 不会计入。"
advice:
  en: Do the work in the kernel, or pass the value as an argument of the operator.
  zh: 请在 kernel 中完成这部分工作，或把该值作为算子参数传入。
source: ScalingIntelligence/KernelBench, on work that the timer does not see
examples:
  given:
    host: |
      at::Tensor Scale(const at::Tensor &x) {
          at::Tensor y = at::empty_like(x);
          return y;
      }
  match:
    - {why: a trip to the CPU, edit: ["return y", "return x.cpu()"], at: "x.cpu"}
    - {why: the same by device, edit: ["return y", "return x.to(at::Device(at::kCPU))"]}
    - {why: one value read back, edit: ["return y", "float first = x[0]. item<float>(); return y"]}
    - {why: a copy in place of the kernel's, edit: ["return y", "y.copy_(x); return y"]}
    - {why: the same as a function, edit: ["at::empty_like(x)", "at::clone(x)"]}
    - {why: the same through the runtime, edit: ["return y", "aclrtMemcpyAsync(to, n, from, n, kind, stream); return y"]}
    - {why: a second one, before: ["at::empty_like(x)", "x.clone()"], edit: ["return y", "return y.clone()"]}
  no_match:
    - {why: another dtype, edit: ["return y", "return y.to(at::kFloat)"]}
    - {why: a buffer for the tiling, edit: ["return y", "auto tiling = at::empty({8}, at::kCPU); return y"]}
    - {why: names of the host's own, edit: ["return y", "int item = 0, cpu = shape.item; return y"]}
    - {why: an old copy that is reformatted, before: ["at::empty_like(x)", "x.clone()"], edit: ["x.clone(", "x\n.clone( "]}
