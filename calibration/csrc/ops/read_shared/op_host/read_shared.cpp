// read_shared: every core loads all of x, past L2. The result is the first element.
#include "host_checks.h"

#include "aclrtlaunch_read_shared.h"

namespace ascend_kernel
{

at::Tensor read_shared(const at::Tensor &x, int64_t cores, int64_t tile_rows, int64_t tile_columns,
                       bool stagger)
{
    CheckMatrix(x, at::kHalf);
    CheckTile(tile_rows, tile_columns);

    at::Tensor first = at::empty({1}, x.options());
    int64_t rows = x.size(0);
    int64_t columns = x.size(1);
    int64_t bandsApart = stagger ? 1 : 0;
    uint32_t blockDim = CoresToLaunch(cores, cores);
    EXEC_KERNEL_CMD(read_shared, blockDim, x, first, rows, columns, tile_rows, tile_columns,
                    bandsApart);
    return first;
}

} // namespace ascend_kernel
