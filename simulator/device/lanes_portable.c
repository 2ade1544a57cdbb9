/* The lanes, for any processor. */
#include "base/simd/portable.h"

#include "simulator/device/lanes_body.h"

const struct lanes lanes_portable = THESE_LANES;
