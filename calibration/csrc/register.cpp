// Makes the operators available as torch.ops.npu.<name>.
#include <torch/library.h>

#include "ops.h"

TORCH_LIBRARY_FRAGMENT(npu, m)
{
    m.def("empty_launch(Tensor x, int cores) -> Tensor");
    m.def("read_shared(Tensor x, int cores, int tile_rows, int tile_columns, bool stagger) -> "
          "Tensor");
    m.def("read_tiles(Tensor x, int cores, int tile_rows, int tile_columns, int passes, int "
          "slices) -> Tensor");
    m.def("tiled_add(Tensor x, Tensor y, int cores, int tile, int buffers, bool bypass_l2, bool "
          "spread_banks, bool scalar_loop) -> Tensor");
}

TORCH_LIBRARY_IMPL(npu, PrivateUse1, m)
{
    m.impl("empty_launch", TORCH_FN(ascend_kernel::empty_launch));
    m.impl("read_shared", TORCH_FN(ascend_kernel::read_shared));
    m.impl("read_tiles", TORCH_FN(ascend_kernel::read_tiles));
    m.impl("tiled_add", TORCH_FN(ascend_kernel::tiled_add));
}
