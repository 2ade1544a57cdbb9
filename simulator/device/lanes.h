/* The arithmetic of the vector unit, on chunks of 32-bit lanes.
 *
 * Floats of every width are widened to float, and integers to int32_t. A half operation done in
 * float and narrowed again is correctly rounded. Each implementation gives the same bits, because
 * all are one text (lanes_body.h) that uses only exactly defined IEEE operations, and because every
 * NaN is stored as the card's own. */
#pragma once

#include "simulator/include/optim/kernel/operations.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The functions below may go on to the next multiple of LANE_GROUP, in chunks and in memory. */
enum { CHUNK_LANES = 512, LANE_GROUP = 8 };

union chunk {
    _Alignas(32) float reals[CHUNK_LANES];
    int32_t integers[CHUNK_LANES];
};

/* `out` may be `a` or `b`. */
typedef void lane_function(union chunk *out, const union chunk *a, const union chunk *b,
                           size_t count);

struct lanes {
    void (*load)(union chunk *to, const uint8_t *from, enum optim_dtype dtype, size_t count);
    /* Floats round to nearest, and integers wrap. */
    void (*store)(uint8_t *to, const union chunk *from, enum optim_dtype dtype, size_t count);
    /* Rounds floats, in place, to the values of half or bfloat16_t; for any other type, to whole
     * numbers. */
    void (*round)(union chunk *chunk, enum optim_dtype dtype, enum optim_rounding mode,
                  size_t count);
    /* Whole floats to integers that saturate at the type's limits; NaN gives 0. */
    void (*to_integers)(union chunk *chunk, enum optim_dtype dtype, size_t count);
    /* Integers to the nearest floats. */
    void (*to_reals)(union chunk *chunk, size_t count);
    lane_function *on_reals[OPTIM_OPERATION_COUNT];
    lane_function *on_integers[OPTIM_OPERATION_COUNT];
};

const struct lanes *lanes_portable(void);
/* NULL unless the processor has AVX2 and F16C. */
const struct lanes *lanes_avx2(void);
/* The fastest there is; the portable one if $OPTIM_PORTABLE is 1. */
const struct lanes *lanes_best(void);

/* `store`, touching no byte past the last element. */
void lanes_store_exactly(uint8_t *to, const union chunk *from, enum optim_dtype dtype,
                         size_t count);
