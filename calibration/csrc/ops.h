// The host function of every operator.
#pragma once

#include <ATen/ATen.h>

namespace ascend_kernel
{

at::Tensor bank_add(const at::Tensor &x, const at::Tensor &y, int64_t x_at, int64_t y_at,
                    int64_t z_at, int64_t x_block_stride, int64_t x_repeat_stride, int64_t turns);
at::Tensor empty_launch(const at::Tensor &x, int64_t cores);
at::Tensor read_shared(const at::Tensor &x, int64_t cores, int64_t tile_rows, int64_t tile_columns,
                       bool stagger);
at::Tensor read_tiles(const at::Tensor &x, int64_t cores, int64_t tile_rows, int64_t tile_columns,
                      int64_t passes, int64_t slices);
at::Tensor row_softmax(const at::Tensor &x, c10::string_view method, int64_t cores, int64_t tile,
                       int64_t buffers);
at::Tensor short_sum(const at::Tensor &x, int64_t block_steps, int64_t turns);
at::Tensor stream_sigmoid(const at::Tensor &x);
at::Tensor tiled_add(const at::Tensor &x, const at::Tensor &y, int64_t cores, int64_t tile,
                     int64_t buffers, bool bypass_l2, bool spread_banks, bool scalar_loop);

} // namespace ascend_kernel
