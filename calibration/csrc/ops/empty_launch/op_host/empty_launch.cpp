// empty_launch: starts cores that have nothing to do. The result has no elements.
#include "host_checks.h"

#include "aclrtlaunch_empty_launch.h"

namespace ascend_kernel
{

at::Tensor empty_launch(const at::Tensor &x, int64_t cores)
{
    CheckMatrix(x, at::kFloat);
    uint32_t blockDim = CoresToLaunch(cores, cores);
    EXEC_KERNEL_CMD(empty_launch, blockDim, x);
    return at::empty({0}, x.options());
}

} // namespace ascend_kernel
