// short_sum: the sum of a short row, worked out `turns` times over. The first `block_steps` steps
// reduce each block, and the others each repeat.
#include "host_checks.h"

#include "aclrtlaunch_short_sum.h"

namespace ascend_kernel
{

at::Tensor short_sum(const at::Tensor &x, int64_t block_steps, int64_t turns)
{
    CheckMatrix(x, at::kFloat);
    int64_t length = x.numel();
    TORCH_CHECK(length > 64 && length <= 512, "short_sum: x must have 65 to 512 elements");
    TORCH_CHECK(block_steps == 0 || block_steps == 1 || block_steps == 3,
                "short_sum: block_steps must be 0, 1 or 3");
    TORCH_CHECK(turns > 0, "short_sum: turns must be positive");

    at::Tensor sum = at::empty({1}, x.options());
    uint32_t blockDim = 1;
    EXEC_KERNEL_CMD(short_sum, blockDim, x, sum, length, block_steps, turns);
    return sum;
}

} // namespace ascend_kernel
