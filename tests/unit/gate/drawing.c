/* A seed gives the inputs that it has always given, since an interrupted run resumes by its seeds.
 * Here they are stated one element at a time. */
#include "base/simd/choice.h"
#include "orchestrator/gate/draw.h"
#include "tests/support/playground.h"

#include <math.h>
#include <stdio.h>

static double bell(struct random *random)
{
    uint64_t bits = random_next(random);
    int sum = (int)((bits & 0xffff) + (bits >> 16 & 0xffff) + (bits >> 32 & 0xffff) + (bits >> 48));

    return (sum - 131070.3) * (1.7320508075688772 / 65536);
}

static double special(struct random *random, enum optim_dtype dtype)
{
    const double values[] = {
        NAN, INFINITY, -INFINITY, -0.0, dtype_highest(dtype), dtype_lowest(dtype)};

    return values[random_between(random, 0, G_N_ELEMENTS(values) - 1)];
}

static double draw_float(struct random *random, enum fill fill, enum optim_dtype dtype)
{
    switch (fill) {
    case FILL_ZERO:
        return 0;
    case FILL_NEGATIVE:
        return -fabs(bell(random));
    case FILL_SMALL:
        return bell(random) / 8;
    case FILL_LARGE:
        return bell(random) * 4;
    case FILL_CONSTANT:
        return 1;
    case FILL_OFFSET:
        return 100 + bell(random);
    case FILL_TINY:
        return bell(random) / 8192;
    case FILL_HUGE:
        return bell(random) * 512;
    case FILL_SPECIAL:
        return random_between(random, 0, 4095) ? bell(random) : special(random, dtype);
    default:
        return bell(random);
    }
}

static double draw_within(struct random *random, enum fill fill, enum optim_dtype dtype, double low,
                          double high)
{
    if (fill == FILL_ZERO)
        return low;
    if (fill == FILL_CONSTANT)
        return high;
    if (fill == FILL_LARGE)
        return random_next(random) & 1 ? high : low;
    double unit = random_unit(random);

    if (dtype_is_float(dtype))
        return low * (1 - unit) + high * unit;
    return MIN(floor(low + unit * (high - low + 1)), high);
}

static double draw(struct random *random, enum fill fill, enum optim_dtype dtype,
                   const struct case_input *input)
{
    if (input->has_range)
        return draw_within(random, fill, dtype, input->low, input->high);
    if (dtype_is_float(dtype))
        return draw_float(random, fill, dtype);
    return draw_within(random, fill, dtype, MAX(-100, dtype_lowest(dtype)),
                       MIN(100, dtype_highest(dtype)));
}

static void assert_drawn_as_stated(enum optim_dtype dtype, int64_t count,
                                   const struct case_input *input, enum fill fill,
                                   struct random start)
{
    g_autoptr(GArray) shape = NULL;
    g_autofree uint8_t *stated = g_malloc((size_t)count * dtype_size(dtype));
    struct random random = start;
    bool was_native = simd_is_native;

    APPEND(&shape, &count);
    for (int64_t i = 0; i < count; i++)
        dtype_store(stated + i * dtype_size(dtype), &(double){draw(&random, fill, dtype, input)},
                    dtype, 1);
    for (int path = 0; path < 2; path++) {
        struct tensor tensor = {.dtype = dtype, .shape = shape, .path = playground_path("input")};

        simd_is_native = path && was_native;
        assert_true(tensor_draw(&tensor, input, fill, start, NULL));
        g_autoptr(GBytes) drawn = tensor_map(&tensor, NULL);

        assert_non_null(drawn);
        assert_memory_equal(g_bytes_get_data(drawn, NULL), stated, tensor_bytes(&tensor));
        assert_int_equal(remove(tensor.path), 0);
    }
}

static void every_dtype_fill_and_range_keeps_its_values(void **state)
{
    static const struct case_input inputs[] = {
        {.has_range = false},
        {.has_range = true, .low = -3, .high = 1000},
        {.has_range = true, .low = -0x1p62, .high = 0x1p62},
    };
    struct random random = {3};

    (void)state;
    for (enum optim_dtype dtype = 0; dtype < OPTIM_DTYPE_COUNT; dtype++)
        for (enum fill fill = 0; fill < FILL_COUNT; fill++)
            for (size_t k = 0; k < G_N_ELEMENTS(inputs); k++) {
                int64_t count = random_between(&random, 1, 2000);

                assert_drawn_as_stated(dtype, count, &inputs[k], fill, random);
            }
}

static void a_long_input_keeps_its_values_and_its_rare_special_ones(void **state)
{
    (void)state;
    assert_drawn_as_stated(OPTIM_FLOAT16, 300001, &(struct case_input){0}, FILL_SPECIAL,
                           (struct random){4});
    assert_drawn_as_stated(OPTIM_FLOAT32, 300001, &(struct case_input){0}, FILL_RANDOM,
                           (struct random){5});
}

/* Its well-known first numbers from the seed 1234567. */
static void the_random_numbers_are_splitmix64(void **state)
{
    struct random random = {1234567};

    (void)state;
    assert_true(random_next(&random) == 6457827717110365317U);
    assert_true(random_next(&random) == 3203168211198807973U);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAYGROUND_TEST(every_dtype_fill_and_range_keeps_its_values),
        PLAYGROUND_TEST(a_long_input_keeps_its_values_and_its_rare_special_ones),
        cmocka_unit_test(the_random_numbers_are_splitmix64),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
