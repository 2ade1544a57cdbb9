/* The gate's bulk arithmetic, in AVX2 or NEON. */
#include "base/simd/native.h"

#include "orchestrator/gate/bulk_body.h"

const struct bulk bulk_native = THIS_BULK;
