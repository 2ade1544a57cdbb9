// bank_add: one Add of 64 repeats, issued `turns` times at UB addresses that the caller chooses.
// If z lies on y, every turn adds x once more.
#include <cstdlib>

#include "host_checks.h"

#include "aclrtlaunch_bank_add.h"

namespace ascend_kernel
{

constexpr int64_t OPERAND_BYTES = 64 * 256;

static bool IsPlace(int64_t address)
{
    return address >= 0 && address % 32 == 0 && address <= UB_BYTES - OPERAND_BYTES;
}

static bool AreApart(int64_t a, int64_t b)
{
    return std::abs(a - b) >= OPERAND_BYTES;
}

at::Tensor bank_add(const at::Tensor &x, const at::Tensor &y, int64_t x_at, int64_t y_at,
                    int64_t z_at, int64_t x_block_stride, int64_t x_repeat_stride, int64_t turns)
{
    CheckMatrix(x, at::kFloat);
    CheckMatrix(y, at::kFloat);
    TORCH_CHECK(x.size(0) == 64 && x.size(1) == 64 && y.sizes() == x.sizes(),
                "bank_add: x and y must be 64 x 64");
    TORCH_CHECK(IsPlace(x_at) && IsPlace(y_at) && IsPlace(z_at),
                "bank_add: an address is misaligned or outside UB");
    TORCH_CHECK(AreApart(x_at, y_at) && AreApart(x_at, z_at) &&
                    (z_at == y_at || AreApart(y_at, z_at)),
                "bank_add: operands overlap");
    TORCH_CHECK(x_block_stride >= 0 && x_block_stride <= 1 && x_repeat_stride >= 0 &&
                    x_repeat_stride <= 8,
                "bank_add: the strides lead out of x");
    TORCH_CHECK(turns > 0, "bank_add: turns must be positive");

    at::Tensor z = at::empty_like(x);
    uint32_t blockDim = 1;
    EXEC_KERNEL_CMD(bank_add, blockDim, x, y, z, x_at, y_at, z_at, x_block_stride, x_repeat_stride,
                    turns);
    return z;
}

} // namespace ascend_kernel
