// Launches an Ascend C kernel from a PyTorch operator, through torch_npu's task queue.
#pragma once

#include <tuple>
#include <type_traits>

#include <ATen/ATen.h>

#include "torch_npu/csrc/core/npu/NPUStream.h"
#include "torch_npu/csrc/framework/OpCommand.h"

namespace ascend_kernel
{

// A kernel sees a tensor as the address of its data, and anything else as it is.
template <typename T>
auto KernelArgument(T &value)
{
    if constexpr (std::is_same_v<std::remove_const_t<T>, at::Tensor>) {
        return const_cast<void *>(value.data_ptr());
    } else {
        return value;
    }
}

// The queue may run the task after the operator has returned, so the task owns its arguments.
template <typename Launcher, typename... Args>
void EnqueueKernel(const char *name, Launcher launcher, uint32_t blockDim, Args &...args)
{
    auto stream = c10_npu::getCurrentNPUStream().stream(false);
    auto arguments = std::make_tuple(blockDim, stream, KernelArgument(args)...);
    at_npu::native::OpCommand::RunOpApi(name, [launcher, arguments]() -> int {
        return static_cast<int>(std::apply(launcher, arguments));
    });
}

} // namespace ascend_kernel

// Runs `kernel` on `blockDim` cores. Every argument must be a named variable.
#define EXEC_KERNEL_CMD(kernel, blockDim, ...)                                                     \
    ascend_kernel::EnqueueKernel(                                                                  \
        #kernel, [](auto... values) { return ACLRT_LAUNCH_KERNEL(kernel)(values...); }, blockDim,  \
        __VA_ARGS__)
