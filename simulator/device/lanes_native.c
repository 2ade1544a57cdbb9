/* The lanes, in AVX2 or NEON. */
#include "base/simd/native.h"

#include "simulator/device/lanes_body.h"

const struct lanes lanes_native = THESE_LANES;
