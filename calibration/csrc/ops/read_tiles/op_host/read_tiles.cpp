// read_tiles: every core loads its own rows of x, tile by tile. The result is the first element.
#include "host_checks.h"

#include "aclrtlaunch_read_tiles.h"

namespace ascend_kernel
{

at::Tensor read_tiles(const at::Tensor &x, int64_t cores, int64_t tile_rows, int64_t tile_columns,
                      int64_t passes, int64_t slices)
{
    CheckMatrix(x, at::kHalf);
    CheckTile(tile_rows, tile_columns);
    TORCH_CHECK(passes > 0 && slices > 0, "read_tiles: passes and slices must be positive");

    at::Tensor first = at::empty({1}, x.options());
    int64_t rows = x.size(0);
    int64_t columns = x.size(1);
    int64_t sliceColumns = CeilDiv(columns, slices);
    uint32_t blockDim = CoresToLaunch(cores, rows);
    EXEC_KERNEL_CMD(read_tiles, blockDim, x, first, rows, columns, tile_rows, tile_columns, passes,
                    sliceColumns);
    return first;
}

} // namespace ascend_kernel
