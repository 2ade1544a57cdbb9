/* The tiling structs of the library's functions, under the names that kernels use. */
#pragma once

#include "../optim/kernel/library_tilings.h"

#define OPTIM_GLOBAL_TILING(name) using AscendC::tiling::name;
OPTIM_TILINGS(OPTIM_GLOBAL_TILING)
