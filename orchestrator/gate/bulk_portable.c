/* The gate's bulk arithmetic, for any processor. */
#include "base/simd/portable.h"

#include "orchestrator/gate/bulk_body.h"

const struct bulk bulk_portable = THIS_BULK;
