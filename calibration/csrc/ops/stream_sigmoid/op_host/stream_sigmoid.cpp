// stream_sigmoid: y = 1 / (1 + exp(-x)), as a double-buffered stream on every core
#include "host_checks.h"

#include "aclrtlaunch_stream_sigmoid.h"

namespace ascend_kernel
{

at::Tensor stream_sigmoid(const at::Tensor &x)
{
    int64_t isHalf = x.scalar_type() == at::kHalf;
    int64_t isBfloat = x.scalar_type() == at::kBFloat16;
    TORCH_CHECK(isHalf || isBfloat || x.scalar_type() == at::kFloat,
                "stream_sigmoid: x must be float16, bfloat16 or float32");
    TORCH_CHECK(x.numel() > 0 && x.is_contiguous(),
                "stream_sigmoid: x must be contiguous and not empty");

    // Equal shares of whole 512 B lines, and the last core takes what is left.
    int64_t length = x.numel();
    int64_t lineLength = 512 / x.element_size();
    int64_t lines = CeilDiv(length, lineLength);
    int64_t coreLength = CeilDiv(lines, CoresToLaunch(lines, lines)) * lineLength;
    uint32_t blockDim = static_cast<uint32_t>(CeilDiv(length, coreLength));

    at::Tensor y = at::empty_like(x);
    EXEC_KERNEL_CMD(stream_sigmoid, blockDim, x, y, length, coreLength, isHalf, isBfloat);
    return y;
}

} // namespace ascend_kernel
