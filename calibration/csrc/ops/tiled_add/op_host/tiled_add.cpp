// tiled_add: z = x + y in float16, with the tiling and the UB plan chosen by the caller
#include "host_checks.h"

#include "aclrtlaunch_tiled_add.h"

namespace ascend_kernel
{

constexpr int64_t BLOCK_LENGTH = 16;
constexpr int64_t SLOT_BYTES = 32 * 1024;
constexpr int64_t BANK_BYTES = 64 * 1024;

// Byte addresses in UB. The first x is at 0, and the second set lies one step above the first.
struct UbPlan {
    int64_t y;
    int64_t z;
    int64_t inputStep;
    int64_t outputStep;
};

// Equal slots, in which x and y start in the same bank group.
static UbPlan SlotPlan(int64_t tileBytes)
{
    int64_t slot = std::max(SLOT_BYTES, tileBytes);
    return {slot, 2 * slot, 3 * slot, 3 * slot};
}

// y follows x directly, which parts their bank groups if a tile is an odd number of repeats, and
// the outputs have the third bank of every group to themselves.
static UbPlan SpreadPlan(int64_t tileBytes)
{
    TORCH_CHECK(2 * tileBytes <= BANK_BYTES, "tiled_add: the tile is too long for spread_banks");
    return {tileBytes, 2 * BANK_BYTES, BANK_BYTES, tileBytes};
}

at::Tensor tiled_add(const at::Tensor &x, const at::Tensor &y, int64_t cores, int64_t tile,
                     int64_t buffers, bool bypass_l2, bool spread_banks, bool scalar_loop)
{
    CheckMatrix(x, at::kHalf);
    CheckMatrix(y, at::kHalf);
    TORCH_CHECK(y.sizes() == x.sizes(), "tiled_add: x and y differ in shape");
    TORCH_CHECK(x.size(1) % BLOCK_LENGTH == 0, "tiled_add: a row must be whole 32 B blocks");
    TORCH_CHECK(tile > 0 && tile <= UB_BYTES && tile % BLOCK_LENGTH == 0,
                "tiled_add: a tile must be whole 32 B blocks");
    TORCH_CHECK(buffers == 1 || buffers == 2, "tiled_add: buffers must be 1 or 2");

    int64_t tileBytes = tile * x.element_size();
    UbPlan plan = spread_banks ? SpreadPlan(tileBytes) : SlotPlan(tileBytes);
    TORCH_CHECK(plan.z + (buffers - 1) * plan.outputStep + tileBytes <= UB_BYTES,
                "tiled_add: the buffers do not fit UB");

    at::Tensor z = at::empty_like(x);
    int64_t rows = x.size(0);
    int64_t columns = x.size(1);
    int64_t bypassL2 = bypass_l2;
    int64_t scalarLoop = scalar_loop;
    uint32_t blockDim = CoresToLaunch(cores, rows);
    EXEC_KERNEL_CMD(tiled_add, blockDim, x, y, z, rows, columns, tile, buffers, bypassL2,
                    scalarLoop, plan.y, plan.z, plan.inputStep, plan.outputStep);
    return z;
}

} // namespace ascend_kernel
