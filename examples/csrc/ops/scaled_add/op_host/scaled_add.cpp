// scaled_add: z = x + alpha * y
#include <algorithm>
#include <cmath>

#include "tiling/platform/platform_ascendc.h"
#include "torch_kernel_helper.h"

#include "aclrtlaunch_scaled_add.h"

namespace ascend_kernel
{

// Global memory is fastest from addresses that are multiples of this.
constexpr int64_t LINE_BYTES = 512;
// Starting one more core takes as long as this many elements do, so the best count is a square
// root.
constexpr int64_t CORE_START_LENGTH = 1024;

static int64_t CeilDiv(int64_t a, int64_t b)
{
    return (a + b - 1) / b;
}

at::Tensor scaled_add(const at::Tensor &x, const at::Tensor &y, double alpha)
{
    TORCH_CHECK(x.scalar_type() == at::kHalf || x.scalar_type() == at::kFloat,
                "scaled_add: x must be float16 or float32");
    TORCH_CHECK(y.scalar_type() == x.scalar_type(), "scaled_add: x and y differ in dtype");
    TORCH_CHECK(y.sizes() == x.sizes(), "scaled_add: x and y differ in shape");

    at::Tensor left = x.contiguous();
    at::Tensor right = y.contiguous();
    at::Tensor z = at::empty_like(left);
    int64_t totalLength = left.numel();
    if (totalLength == 0) {
        return z;
    }

    auto platform = platform_ascendc::PlatformAscendCManager::GetInstance();
    int64_t coreNum = platform->GetCoreNumAiv();
    uint64_t ubSize = 0;
    platform->GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubSize);

    // Between cores: equal shares of whole lines, and the last core takes what is left.
    int64_t elementSize = left.element_size();
    int64_t lineLength = LINE_BYTES / elementSize;
    int64_t usefulCores = static_cast<int64_t>(std::sqrt(totalLength / CORE_START_LENGTH)) + 1;
    int64_t wantedCores = std::min(coreNum, usefulCores);
    int64_t coreLength = CeilDiv(CeilDiv(totalLength, wantedCores), lineLength) * lineLength;
    uint32_t blockDim = static_cast<uint32_t>(CeilDiv(totalLength, coreLength));

    // Within a core: three queues of two buffers each, and two float32 buffers for float16.
    int64_t bytesPerElement = 6 * elementSize + (x.scalar_type() == at::kHalf ? 8 : 0);
    int64_t tileLength = static_cast<int64_t>(ubSize) / bytesPerElement / lineLength * lineLength;

    float scale = static_cast<float>(alpha);
    EXEC_KERNEL_CMD(scaled_add, blockDim, left, right, z, scale, totalLength, coreLength,
                    tileLength, elementSize);
    return z;
}

} // namespace ascend_kernel
