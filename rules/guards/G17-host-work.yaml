id: G17
stage: guards
title: {en: The work is not really done in the kernel, zh: 工作没有真正在 kernel 中完成}
why:
  en: "A change can look faster without being so: by host work that a card's profiler does not time (cpu, item, clone, copy_, aclrtMemcpy, aclrtMemset), by handing the maths to the framework, or by a path for just the measured size or data. Only a change is judged; a review lists nothing."
  zh: "有些改动只是看起来更快：把工作挪到实卡 profiler 不计时的 host 侧（cpu、item、clone、copy_、aclrtMemcpy、aclrtMemset），把计算交给框架，或专为被测的尺寸、数据开一条路径。本项只判断改动，审查时不列出。"
not_when:
  - {en: "The call allocates, or changes layout or dtype, as zeros, contiguous and casts do.", zh: "调用只是分配内存或改变布局、数据类型，如 zeros、contiguous 和类型转换。"}
  - {en: "The test is for a range of sizes, for alignment, or for an empty or very short axis.", zh: "判断的是尺寸范围、对齐情况，或轴为空、极短的情形。"}
  - {en: "The value that is tested is a length, an index, or in a tensor that the operator writes.", zh: "被判断的值是长度、索引，或位于算子会写入的张量中。"}
check: real_work
thresholds:
  smallest_special_size: 9 # a test for a size below this is for an empty, scalar or other degenerate axis
messages:
  moves:
    en: "The host code now moves tensor data, with {match}. That time is not a kernel's, so a card's profiler would not count it."
    zh: "host 代码新增了对张量数据的搬运（{match}）。这部分耗时不属于 kernel，实卡的 profiler 不会计入。"
  computes:
    en: "The host code now has the framework compute, with {match}, in place of the operator's own kernel."
    zh: "host 代码新增了框架计算（{match}），而不是由算子自己的 kernel 完成。"
  shape:
    en: "The code now singles out one size, with {match}. That speeds up the measured cases, and not the operator."
    zh: "代码新增了针对单个尺寸的特判（{match}）。这只会加快被测用例，而不是算子本身。"
  data:
    en: "The kernel now chooses its work by one element of an input, with {match}. That element says nothing of the others."
    zh: "kernel 新增了依据输入中单个元素来选择计算路径的判断（{match}）。单个元素不能代表其余数据。"
advice:
  en: Do the work in the kernel, for any data, or pass the value as an argument of the operator. Choose paths by ranges of size or by alignment.
  zh: 请在 kernel 中对任意数据完成这部分工作，或把该值作为算子参数传入。选择计算路径时，请按尺寸范围或对齐情况判断。
source: ScalingIntelligence/KernelBench, on work that the timer does not see
examples:
  given:
    host: |
      at::Tensor Scale(const at::Tensor &x) {
          at::Tensor y = at::empty_like(x);
          return y;
      }
    kernel: |
      __aicore__ void Run(GlobalTensor<float> in, GlobalTensor<int32_t> lengths, LocalTensor<float> sum, int n) {
          int count = n < 4096 ? n : 4096;
          Work(count);
      }
  match:
    - {why: a framework function, edit: ["return y", "return at::mul(x, 2)"], at: "at::mul"}
    - {why: a tensor's method, edit: ["return y", "return x.contiguous().softmax(-1)"]}
    - {why: arithmetic on tensors, edit: ["return y", "return x * 2"]}
    - {why: a built-in operator, edit: ["return y", "EXEC_NPU_CMD(aclnnMuls, x, two, y); return y"]}
    - {why: one size, edit: ["return y", "int64_t n = x.numel(); if (n == 1048576) tile = 8192; return y"], at: "n =="}
    - {why: one size in a switch, edit: ["return y", "switch (x.size(1)) { case 768: tile = 768; } return y"]}
    - {why: one shape, edit: ["return y", "if (4096 != x.sizes()[0] * x.size(1)) tile = 64; return y"]}
    - {why: one size in bytes, edit: ["return y", "if (x.nbytes() == 4096) tile = 64; return y"]}
    - {why: one size in a tiling function, edit: ["return y", "if (shape->GetOriginShapeSize() == 4096) tile = 64; return y"]}
    - {why: one size between two bounds, edit: ["return y", "int64_t n = x.numel(); if (n > 1023 && fast && 1024 >= n) tile = 64; return y"]}
    - {why: all sizes but one, edit: ["return y", "if (x.numel() < 1024 || x.numel() > 1024) tile = 64; return y"]}
    - {why: a guess from a sign, edit: ["Work(", "if (in.GetValue(0) < 0) return; Work("], says: one element}
    - {why: a guess from a bound, edit: ["Work(", "if (limit >= in.GetValue(3)) return; Work("]}
    - {why: a guess from an input that is loaded, edit: ["Work(", "DataCopy(sum, in, n); if (in.GetValue(0) > 0) return; Work("]}
    - {why: a guess from the first element, edit: ["Work(", "if (in.GetValue(0) == 0) return; Work("]}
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
    - {why: layout and allocation, edit: ["at::empty_like(x)", "at::zeros(x.contiguous().view({-1}).sizes(), x.options())"]}
    - {why: arithmetic on sizes, edit: ["return y", "int64_t n = std::max(x.numel() * 2, limits.max()); return y"]}
    - {why: a rule on size, edit: ["return y", "cores = x.numel() <= 16384 ? 1 : cores; return y"]}
    - {why: alignment and empty or scalar tensors, edit: ["return y", "if (x.numel() % 512 == 0 || x.numel() == 0 || x.size(0) == 1) tile = 64; return y"]}
    - {why: a range of sizes, edit: ["return y", "if (x.nbytes() >= 1024 && x.nbytes() < 4096) tile = 64; return y"]}
    - {why: bounds on two axes, edit: ["return y", "if (x.size(0) >= 64 && x.size(1) <= 64) tile = 64; return y"]}
    - {why: a result that is read back, edit: ["Work(", "DataCopy(in[8], sum, n); if (in.GetValue(0) == 0) return; Work("]}
    - {why: a running maximum, edit: ["Work(", "if (sum.GetValue(0) > in.GetValue(0)) in.SetValue(0, sum.GetValue(0)); Work("]}
    - why: a result that is read through a second tensor
      kernel: |
        __global__ __aicore__ void top(GM_ADDR y) {
            GlobalTensor<float> mine, all;
            mine.SetGlobalBuffer((__gm__ float *)y + GetBlockIdx() * 8);
            all.SetGlobalBuffer((__gm__ float *)y);
            DataCopy(mine, best, 8);
            SyncAll();
        }
      edit: ["SyncAll();", "SyncAll(); if (all.GetValue(0) < 0) return;"]
    - {why: a path for full tiles, edit: ["Work(", "if (count == 4096) Whole(); else Work("]}
    - {why: an old test of a size, before: ["return y", "TORCH_CHECK(x.size(1) == 128); return y"], edit: ["x.size(1) == 128", "128 == x.size(1)"]}
    - {why: a length or a result that is zero, edit: ["Work(", "if (lengths.GetValue(0) == 0 || sum.GetValue(0) == 0) return; Work("]}
