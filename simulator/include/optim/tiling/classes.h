/* The tiling structs of the library's functions as classes of the host. */
#pragma once

#include "../../register/tilingdata_base.h"
#include "../kernel/library_tilings.h"

#define OPTIM_HOST_FIELD(type, name) TILING_DATA_FIELD_DEF(type, name)
#define OPTIM_HOST_UNSIGNED(name) TILING_DATA_FIELD_DEF(uint32_t, name)
#define OPTIM_HOST_SIGNED(name) TILING_DATA_FIELD_DEF(int32_t, name)
#define OPTIM_HOST_CLASS(name)                                                                     \
    BEGIN_TILING_DATA_DEF(name)                                                                    \
    OPTIM_FIELDS_##name(OPTIM_HOST_UNSIGNED, OPTIM_HOST_SIGNED, OPTIM_HOST_FIELD)                  \
        END_TILING_DATA_DEF static_assert(sizeof(name) == sizeof(AscendC::tiling::name));

namespace optiling
{
OPTIM_TILINGS(OPTIM_HOST_CLASS)
}
