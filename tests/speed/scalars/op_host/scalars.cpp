#include "aclrtlaunch_scalars.h"
#include "fixture.h"

at::Tensor scalars(const at::Tensor &x, int64_t pattern, int64_t rounds)
{
    at::Tensor y = at::zeros_like(x);

    LAUNCH(scalars, 32, x, y, pattern, rounds);
    return y;
}

REGISTER("op(Tensor x, int pattern, int rounds) -> Tensor", scalars)
