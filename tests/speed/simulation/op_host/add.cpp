#include "aclrtlaunch_add.h"
#include "fixture.h"

// With `stride` above 0, the scalar unit adds every such element, and no other is written.
at::Tensor add(const at::Tensor &x, const at::Tensor &y, int64_t blocks, int64_t tile,
               int64_t stride, int64_t ready_bytes)
{
    at::Tensor z = stride > 1 ? at::zeros_like(x) : at::empty_like(x);

    LAUNCH(add, blocks, x, y, z, x.numel(), tile, stride, ready_bytes);
    return z;
}

REGISTER("op(Tensor x, Tensor y, int blocks, int tile, int stride, int ready_bytes) -> Tensor", add)
