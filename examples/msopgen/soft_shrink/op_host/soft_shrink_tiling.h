#pragma once

#include "register/tilingdata_base.h"

namespace optiling
{
BEGIN_TILING_DATA_DEF(SoftShrinkTilingData)
TILING_DATA_FIELD_DEF(int64_t, totalLength);
TILING_DATA_FIELD_DEF(int64_t, blockLength);
TILING_DATA_FIELD_DEF(float, limit);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(SoftShrink, SoftShrinkTilingData)
} // namespace optiling
