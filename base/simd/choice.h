/* The choice between the two compilations of vector code (types.h). */
#pragma once

#include <stdbool.h>

/* The processor has the instructions of native.h, and $OPTIM_PORTABLE is not 1. Set before main. */
extern bool simd_is_native;
