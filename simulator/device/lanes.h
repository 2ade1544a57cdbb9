/* The arithmetic of the vector unit, on chunks of 32-bit lanes.
 *
 * Floats of every width are widened to float, and integers to int32_t. A half operation done in
 * float and narrowed again is correctly rounded. Each implementation gives the same bits, because
 * all are one text (lanes_body.h) that uses only exactly defined IEEE operations, and because every
 * NaN is stored as the card's own. */
#pragma once

#include "base/simd/choice.h"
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

/* The same from memory to memory in one loop, for half or float and whole groups. `to` is a source,
 * or apart from both. If `b_repeats`, `b` is one group of equal elements. */
typedef void direct_function(uint8_t *to, const uint8_t *a, const uint8_t *b, bool b_repeats,
                             enum optim_dtype dtype, size_t count);

/* What follows each step of a reduction. A finite half saturates, and takes NaN as 0. */
enum step_rounding { STEP_UNROUNDED, STEP_TO_HALF, STEP_TO_FINITE_HALF };

struct reducer {
    /* Combines neighbours, up a tree, until `results` are left at the start of the chunk. */
    void (*fold)(union chunk *chunk, size_t lanes, size_t results, enum step_rounding rounding);
    /* Combines `total` with each of the first `count` lanes in turn. */
    float (*chain)(float total, const union chunk *chunk, size_t count,
                   enum step_rounding rounding);
};

struct lanes {
    const char *instruction_set;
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
    /* `load` and `store` in one loop, between float and a 16-bit float that lie apart. */
    void (*cast)(uint8_t *to, enum optim_dtype to_dtype, const uint8_t *from,
                 enum optim_dtype from_dtype, size_t count);
    lane_function *on_reals[OPTIM_OPERATION_COUNT];
    lane_function *on_integers[OPTIM_OPERATION_COUNT];
    direct_function *directly[OPTIM_OPERATION_COUNT];
    struct reducer reducers[OPTIM_OPERATION_COUNT];
};
extern const struct lanes lanes_portable, lanes_native;

static inline const struct lanes *lanes_best(void)
{
    return simd_is_native ? &lanes_native : &lanes_portable;
}

/* `store`, touching no byte past the last element. */
void lanes_store_exactly(uint8_t *to, const union chunk *from, enum optim_dtype dtype,
                         size_t count);
