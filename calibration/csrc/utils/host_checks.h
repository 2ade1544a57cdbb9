// What the host functions of these operators have in common.
#pragma once

#include <algorithm>

#include "tiling/platform/platform_ascendc.h"
#include "torch_kernel_helper.h"

namespace ascend_kernel
{

constexpr int64_t UB_BYTES = 192 * 1024;

inline int64_t CeilDiv(int64_t a, int64_t b)
{
    return (a + b - 1) / b;
}

// As many cores as were asked for, but no more than the chip has or than there are pieces of work.
inline uint32_t CoresToLaunch(int64_t wanted, int64_t pieces)
{
    TORCH_CHECK(wanted > 0, "cores must be positive");
    int64_t onChip = platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAiv();
    return static_cast<uint32_t>(std::min({wanted, onChip, pieces}));
}

inline void CheckMatrix(const at::Tensor &x, at::ScalarType dtype)
{
    TORCH_CHECK(x.scalar_type() == dtype, "the tensor has the wrong dtype");
    TORCH_CHECK(x.dim() == 2 && x.numel() > 0, "the tensor must be a matrix that is not empty");
    TORCH_CHECK(x.is_contiguous(), "the tensor must be contiguous");
}

// A tile of the read-only kernels is one copy, into 128 KiB of UB.
inline void CheckTile(int64_t rows, int64_t columns)
{
    TORCH_CHECK(rows > 0 && rows < 4096, "a tile must have 1 to 4095 rows");
    TORCH_CHECK(columns > 0 && columns % 16 == 0, "a tile's rows must be whole 32 B blocks");
    TORCH_CHECK(columns <= 64 * 1024 / rows, "a tile must fit 128 KiB");
}

} // namespace ascend_kernel
