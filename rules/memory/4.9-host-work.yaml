id: "4.9"
stage: memory
title: {en: Extra device work in the host code, zh: host 代码中有额外的 device 操作}
check: host_work
reads_host: true
why:
  en: Padding, copying or uploading a tensor around the launch is another task on the device, with its own start and its own pass over memory. A profile of the kernel alone does not show it.
  zh: 在启动 kernel 前后对张量做填充、拷贝或上传，都是 device 上的额外任务，各有启动开销和一遍内存读写。只看 kernel 本身的 profile 发现不了。
not_when:
  - {en: "The call does nothing for the cases, like contiguous() on a contiguous tensor.", zh: 该调用对这些用例不产生实际操作，例如对已连续的张量调用 contiguous()。}
  - {en: An upload is cached between calls., zh: 上传的数据在多次调用之间已被缓存。}
  - {en: The kernel's atomic stores or barriers need zeroed memory., zh: kernel 的原子写或核间同步需要预先清零的内存。}
fix: agent
priority: 45
messages:
  run:
    en: "In case {case} tensor calls of the host code take {all_busy_us} of {time_us} us, {api} the most."
    zh: "用例 {case} 的总耗时 {time_us} us 中，host 代码的张量操作占 {all_busy_us} us，其中 {api} 最多。"
  copy:
    en: "{call} copies a tensor in a device task of its own, on every call that reaches this line."
    zh: "每次执行到这一行，{call} 都会用一个单独的 device 任务拷贝张量。"
  transfer:
    en: "{call} moves data between host and device on every call."
    zh: "每次调用都会通过 {call} 在 host 与 device 之间传输数据。"
advice:
  en: Let the kernel read and write the caller's tensors as they are, with DataCopyPad for odd lengths and strides for views. Pass tiling values as launch arguments, or keep the uploaded copy. Allocate with empty() what the kernel fills.
  zh: 让 kernel 直接读写调用方的张量：非对齐长度用 DataCopyPad，视图用 stride 处理。tiling 参数通过启动参数传入，或缓存已上传的副本。会被 kernel 写满的张量用 empty() 分配。
source:
  - Ascend/agent-skills, ascendc-operator-code-gen (its row template pads and narrows)
  - sgl-project/sgl-kernel-npu, apply_token_bitmask and alloc_extend
examples:
  given:
    host: |
      at::Tensor op(const at::Tensor &x) {
          at::Tensor input = x.contiguous();
          EXEC_KERNEL_CMD(op, blockDim, input);
          return input;
      }
    kernel: |
      __global__ __aicore__ void op(GM_ADDR x) { DataCopy(xGm, local, 64); }
    run: {time_us: 20, host_us: 8, sites: [{at: DataCopy, api: "at::zeros", kind: host, calls: 1, busy_us: 8}]}
    what_if: {free_lines: 1.6}
  match:
    - {why: padding, edit: ["x.contiguous()", "at::constant_pad_nd(x, {0, 3}, 0)"], at: constant_pad_nd}
    - {why: cutting it off again, edit: ["return input", "return input.narrow(-1, 0, n).contiguous()"], at: narrow}
    - {why: a transposed copy, edit: ["x.contiguous()", "x.transpose(0, 1).contiguous()"]}
    - {why: a copy back, edit: ["return input", "if (is_padded) x.copy_(input); return x"], at: copy_}
    - {why: an upload, edit: ["EXEC", "auto tiling = TorchNpuHelper::CopyTensorHostToDevice(buffer); EXEC"]}
    - {why: work that a run shows, run: {}, speedup: [1.59, 1.61]}
    - {why: a search for non-zeros fills nothing, edit: ["DataCopy(", "SetAtomicAdd<float>(); DataCopy("], run: {sites: [{at: DataCopy, api: "at::nonzero", kind: host, calls: 1, busy_us: 8}]}, says: nonzero}
  no_match:
    - {why: another library's padding, edit: ["x.contiguous()", "x; auto text = format::pad(name, 8)"], verdict: unknown}
    - {why: most inputs are contiguous, verdict: unknown}
    - {why: the first rows are contiguous too, edit: ["return input", "return input.narrow(0, 0, n).contiguous()"], verdict: unknown}
    - {why: a cached upload, edit: ["EXEC", "if (!cache.count(key)) cache[key] = TorchNpuHelper::CopyTensorHostToDevice(buffer); EXEC"], verdict: unknown}
    - {why: filling that cache, edit: ["EXEC", "if (is_new) cached.copy_(Upload()); EXEC"], verdict: unknown}
    - {why: no work in the run, run: {sites: []}, verdict: clean}
    - {why: zeros for atomic stores, edit: ["DataCopy(", "SetAtomicAdd<float>(); DataCopy("], run: {}, verdict: clean}
    - {why: a tiling function, edit: ["EXEC_KERNEL_CMD(op, blockDim, input)", "context->SetBlockDim(8)"], verdict: not_applicable}
