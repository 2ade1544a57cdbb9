// The host function of every operator.
#pragma once

#include <ATen/ATen.h>

namespace ascend_kernel
{

at::Tensor empty_launch(const at::Tensor &x, int64_t cores);
at::Tensor read_shared(const at::Tensor &x, int64_t cores, int64_t tile_rows, int64_t tile_columns,
                       bool stagger);
at::Tensor read_tiles(const at::Tensor &x, int64_t cores, int64_t tile_rows, int64_t tile_columns,
                      int64_t passes, int64_t slices);
at::Tensor tiled_add(const at::Tensor &x, const at::Tensor &y, int64_t cores, int64_t tile,
                     int64_t buffers, bool bypass_l2, bool spread_banks, bool scalar_loop);

} // namespace ascend_kernel
