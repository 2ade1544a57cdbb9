/* For the programs of tests/unit/simd/, which use only the C library so that scripts/test-neon can
 * build them for another processor. Each prints the instruction set that the product chose, then a
 * line for each test with a digest of all its results. Those lines are the same on every machine.
 */
#pragma once

#include "base/dtype.h"
#include "base/random.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static uint64_t digest;

#define RUN(test)                                                                                  \
    do {                                                                                           \
        digest = 0;                                                                                \
        test(&(struct random){1});                                                                 \
        printf("%s %016" PRIx64 "\n", #test, digest);                                              \
    } while (0)

/* Ends the program unless the bytes are the same. The last arguments are printf's, and say of what.
 */
#define assert_same(ours, plain, bytes, ...)                                                       \
    do {                                                                                           \
        if (!are_same(ours, plain, bytes)) {                                                       \
            fprintf(stderr, "%s:%d: different bits: ", __FILE__, __LINE__);                        \
            fprintf(stderr, __VA_ARGS__);                                                          \
            fputc('\n', stderr);                                                                   \
            exit(EXIT_FAILURE);                                                                    \
        }                                                                                          \
    } while (0)

static inline bool are_same(const void *ours, const void *plain, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        digest = (digest ^ ((const uint8_t *)ours)[i]) * 0x100000001b3U + 1;
    return memcmp(ours, plain, bytes) == 0;
}

/* Special values, numbers near 1 with short fractions (which make ties), and any bits at all, which
 * include subnormals and NaNs of every sign and payload. */
static inline void fill_awkwardly(void *data, enum optim_dtype dtype, size_t count,
                                  struct random *random)
{
    static const double special[] = {0,     -0.0,  1,     -1,     INFINITY, -INFINITY, NAN,
                                     65504, 65520, 1e-7,  1e-40,  3.4e38,   -3.4e38,   88.7,
                                     -100,  127.5, 255.5, 0x1p31, -0x1p31,  0x1p63};

    for (size_t i = 0; i < count; i++) {
        uint8_t *at = (uint8_t *)data + i * dtype_size(dtype);
        int64_t kind = random_between(random, 0, 9);
        int64_t bits = (int64_t)random_next(random) >> (kind % 5 * 9);
        double whole = (double)random_between(random, -8192, 8192);
        double value = kind == 0 ? special[random_next(random) % COUNT_OF(special)]
                                 : ldexp(whole, (int)random_between(random, -13, 1));

        if (kind < 5 && dtype_is_float(dtype))
            dtype_store(at, &value, dtype, 1);
        else
            memcpy(at, &bits, dtype_size(dtype));
    }
}
