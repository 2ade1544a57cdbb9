/* The conversions, for any processor. */
#include "base/simd/portable.h"

#include "base/conversions_body.h"

const struct conversions conversions_portable = THESE_CONVERSIONS;
