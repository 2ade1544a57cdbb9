/* The arithmetic of the vector unit is the same whichever instructions the host has. What it
 * should be is stated in tests/api/. */
#include "simulator/device/lanes.h"

#include "base/dtype.h"
#include "base/random.h"
#include "simulator/device/element.h"

#include <glib.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { ROUNDS = 32 };

#define TYPES(name, form, types, ...) [OPTIM_OP_##name] = OPTIM_##types,
static const unsigned types_of[OPTIM_OPERATION_COUNT] = {OPTIM_ARITHMETIC(TYPES)};

/* Special values, numbers near 1 with short fractions (which make ties), and any bits at all. */
static void fill(void *data, enum optim_dtype dtype, size_t count, struct random *random)
{
    static const double special[] = {0,     -0.0,  1,     -1,     INFINITY, -INFINITY, NAN,
                                     65504, 65520, 1e-7,  1e-40,  3.4e38,   -3.4e38,   88.7,
                                     -100,  127.5, 255.5, 0x1p31, -0x1p31,  0x1p63};

    for (size_t i = 0; i < count; i++) {
        uint8_t *at = (uint8_t *)data + i * dtype_size(dtype);
        int64_t kind = random_between(random, 0, 9);
        double value =
            ldexp((double)random_between(random, -8192, 8192), (int)random_between(random, -13, 1));

        if (kind == 0)
            value = special[random_next(random) % G_N_ELEMENTS(special)];
        if (kind < 5 && dtype_is_float(dtype))
            dtype_store(at, &value, dtype, 1);
        else
            element_store(at, dtype, (uint64_t)((int64_t)random_next(random) >> (kind % 5 * 9)));
    }
}

/* One function of both implementations, from the same bytes in memory to bytes in memory. */
static void compare_lanes(struct random *random, enum optim_operation operation,
                          enum optim_dtype from, enum optim_dtype to, enum optim_rounding mode)
{
    const struct lanes *both[] = {lanes_portable(), lanes_avx2()};
    union chunk inputs[3], results[2] = {0};

    for (int i = 0; i < 3; i++)
        fill(&inputs[i], from, CHUNK_LANES, random);
    for (int k = 0; k < 2; k++) {
        union chunk x[3];

        for (int i = 0; i < 3; i++)
            both[k]->load(&x[i], (uint8_t *)&inputs[i], from, CHUNK_LANES);
        if (operation != OPTIM_OP_Cast)
            (dtype_is_float(from) ? both[k]->on_reals : both[k]->on_integers)[operation](
                &x[0], &x[1], &x[2], CHUNK_LANES);
        else if (dtype_is_float(from))
            both[k]->round(&x[0], to, mode, CHUNK_LANES);
        else if (dtype_is_float(to))
            both[k]->to_reals(&x[0], CHUNK_LANES);
        if (dtype_is_float(from) && !dtype_is_float(to))
            both[k]->to_integers(&x[0], to, CHUNK_LANES);
        both[k]->store((uint8_t *)&results[k], &x[0], to, CHUNK_LANES);
    }
    assert_memory_equal(&results[0], &results[1], sizeof results[0]);
}

static void every_processor_gives_the_same_bits(void **state)
{
    struct random random = {2};

    (void)state;
    if (!lanes_avx2())
        skip();
    for (int round = 0; round < ROUNDS; round++)
        for (enum optim_dtype from = 0; from < OPTIM_DTYPE_COUNT; from++) {
            for (enum optim_operation op = 0; op < OPTIM_OPERATION_COUNT; op++)
                if (lanes_portable()->on_reals[op] && types_of[op] >> from & 1)
                    compare_lanes(&random, op, from, from, OPTIM_ROUND_NONE);
            for (enum optim_dtype to = 0; to < OPTIM_DTYPE_COUNT; to++)
                if (optim_cast_modes(from, to) && dtype_size(from) < 8 && dtype_size(to) < 8)
                    compare_lanes(&random, OPTIM_OP_Cast, from, to, round % OPTIM_ROUNDING_COUNT);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_processor_gives_the_same_bits),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
