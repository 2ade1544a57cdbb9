/* A run of elements converts to the same bits as its elements do one at a time, which is in plain
 * C.
 */
#include "base/conversions.h"

#include "tests/support/agreement.h"

enum { RUN_LENGTH = 1027, ROUNDS = 16 };

/* The portable vectors, then the processor's own. */
#define ON_BOTH_PATHS(statement)                                                                   \
    do {                                                                                           \
        bool was_native = simd_is_native;                                                          \
                                                                                                   \
        simd_is_native = false;                                                                    \
        statement;                                                                                 \
        simd_is_native = was_native;                                                               \
        statement;                                                                                 \
    } while (0)

static void check_load(const uint8_t *elements, enum optim_dtype dtype)
{
    double ours[RUN_LENGTH], plain[RUN_LENGTH];

    for (size_t i = 0; i < RUN_LENGTH; i++)
        dtype_load(&plain[i], elements + i * dtype_size(dtype), dtype, 1);
    dtype_load(ours, elements, dtype, RUN_LENGTH);
    assert_same(ours, plain, sizeof ours, "loading dtype %d", dtype);
}

static void check_store(const double *values, enum optim_dtype dtype)
{
    double ours[RUN_LENGTH], plain[RUN_LENGTH];

    for (size_t i = 0; i < RUN_LENGTH; i++)
        dtype_store((uint8_t *)plain + i * dtype_size(dtype), &values[i], dtype, 1);
    dtype_store(ours, values, dtype, RUN_LENGTH);
    assert_same(ours, plain, RUN_LENGTH * dtype_size(dtype), "storing dtype %d", dtype);
}

static void runs_convert_as_single_elements_do(struct random *random)
{
    double room[RUN_LENGTH];

    for (int round = 0; round < ROUNDS; round++)
        for (enum optim_dtype dtype = 0; dtype < OPTIM_DTYPE_COUNT; dtype++) {
            fill_awkwardly(room, dtype, RUN_LENGTH, random);
            ON_BOTH_PATHS(check_load((uint8_t *)room, dtype));
            fill_awkwardly(room, OPTIM_FLOAT64, RUN_LENGTH, random);
            ON_BOTH_PATHS(check_store(room, dtype));
        }
}

/* Each number or NaN, the tie above it, and a double just beside that tie. */
static void check_every_value(enum optim_dtype dtype, struct random *random)
{
    uint16_t elements[RUN_LENGTH];
    double values[RUN_LENGTH];

    for (size_t first = 0; first <= UINT16_MAX; first += RUN_LENGTH - 4) {
        for (size_t i = 0; i < RUN_LENGTH; i++)
            elements[i] = (uint16_t)(first + i);
        ON_BOTH_PATHS(check_load((uint8_t *)elements, dtype));
        dtype_load(values, elements, dtype, RUN_LENGTH);
        ON_BOTH_PATHS(check_store(values, dtype));
        for (size_t i = 0; i + 1 < RUN_LENGTH; i++)
            if (isfinite(values[i] + values[i + 1]))
                values[i] = (values[i] + values[i + 1]) / 2;
        ON_BOTH_PATHS(check_store(values, dtype));
        for (size_t i = 0; i < RUN_LENGTH; i++)
            if (isfinite(values[i]))
                values[i] = nextafter(values[i], random_next(random) & 1 ? INFINITY : -INFINITY);
        ON_BOTH_PATHS(check_store(values, dtype));
    }
}

static void every_short_float_and_every_tie_converts_the_same(struct random *random)
{
    check_every_value(OPTIM_FLOAT16, random);
    check_every_value(OPTIM_BFLOAT16, random);
}

int main(void)
{
    puts(conversions_best()->instruction_set);
    RUN(runs_convert_as_single_elements_do);
    RUN(every_short_float_and_every_tie_converts_the_same);
}
