/* The conversions, in AVX2 or NEON. */
#include "base/simd/native.h"

#include "base/conversions_body.h"

const struct conversions conversions_native = THESE_CONVERSIONS;
