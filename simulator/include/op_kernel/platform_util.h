/* Sizes of the core for kernels, from the vendor's base library of operators. */
#pragma once

#include "kernel_operator.h"

namespace Ops::Base
{
constexpr uint32_t GetUbBlockSize()
{
    return AscendC::ONE_BLK_SIZE;
}

constexpr uint32_t GetVRegSize()
{
    return AscendC::ONE_REPEAT_BYTE_SIZE;
}
} // namespace Ops::Base
