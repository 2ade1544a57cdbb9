// Makes the operators available as torch.ops.npu.<name>.
#include <torch/library.h>

#include "ops.h"

TORCH_LIBRARY_FRAGMENT(npu, m)
{
    m.def("bank_add(Tensor x, Tensor y, int x_at, int y_at, int z_at, int x_block_stride, int "
          "x_repeat_stride, int turns) -> Tensor");
    m.def("empty_launch(Tensor x, int cores) -> Tensor");
    m.def("read_shared(Tensor x, int cores, int tile_rows, int tile_columns, bool stagger) -> "
          "Tensor");
    m.def("read_tiles(Tensor x, int cores, int tile_rows, int tile_columns, int passes, int "
          "slices) -> Tensor");
    m.def("row_softmax(Tensor x, str method, int cores, int tile, int buffers) -> Tensor");
    m.def("short_sum(Tensor x, int block_steps, int turns) -> Tensor");
    m.def("stream_sigmoid(Tensor x) -> Tensor");
    m.def("tiled_add(Tensor x, Tensor y, int cores, int tile, int buffers, bool bypass_l2, bool "
          "spread_banks, bool scalar_loop) -> Tensor");
}

TORCH_LIBRARY_IMPL(npu, PrivateUse1, m)
{
    m.impl("bank_add", TORCH_FN(ascend_kernel::bank_add));
    m.impl("empty_launch", TORCH_FN(ascend_kernel::empty_launch));
    m.impl("read_shared", TORCH_FN(ascend_kernel::read_shared));
    m.impl("read_tiles", TORCH_FN(ascend_kernel::read_tiles));
    m.impl("row_softmax", TORCH_FN(ascend_kernel::row_softmax));
    m.impl("short_sum", TORCH_FN(ascend_kernel::short_sum));
    m.impl("stream_sigmoid", TORCH_FN(ascend_kernel::stream_sigmoid));
    m.impl("tiled_add", TORCH_FN(ascend_kernel::tiled_add));
}
