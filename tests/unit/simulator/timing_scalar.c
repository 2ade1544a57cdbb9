/* The scalar unit's time: its data cache, and the kernel's own arithmetic. */
#include "simulator/arithmetic.h"
#include "tests/support/model.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { LINE = CHIP_CACHE_LINE_BYTES };

/* The lines fetched by `passes` over `count` elements that are `stride` bytes apart. */
static double fetches(uint64_t stride, uint64_t count, uint64_t passes)
{
    stream_kernel(1);
    for (uint64_t i = 0; i < passes * count; i++)
        get_value(1, gm(0, i % count * stride, 4));
    return round((end_cycles() - (double)(passes * count) * MODEL(SCALAR_HIT_CYCLES)) /
                 MODEL(SCALAR_MISS_CYCLES));
}

static void a_line_is_fetched_once_while_it_fits_the_cache(void **state G_GNUC_UNUSED)
{
    assert_close(fetches(4, 32 * KIB / 4, 3), 32.0 * KIB / LINE);
    assert_close(fetches(4, 36 * KIB / 4, 3), 3 * 36.0 * KIB / LINE);
}

static void a_stride_of_a_power_of_two_has_only_a_part_of_the_cache(void **state G_GNUC_UNUSED)
{
    assert_close(fetches(KIB, 32, 10), 32);
    assert_close(fetches(KIB, 36, 10), 360);
    assert_close(fetches(KIB + LINE, 256, 10), 256);
    assert_close(fetches(MIB, 8, 10), 8);
}

static void a_line_that_is_in_use_outlasts_those_that_stream_by(void **state G_GNUC_UNUSED)
{
    stream_kernel(1);
    for (uint64_t i = 0; i < 100; i++) {
        get_value(1, gm(0, i * 4 * KIB, 4));
        get_value(2, gm(1, 0, 4));
    }
    assert_close(end_cycles(), 200 * MODEL(SCALAR_HIT_CYCLES) + 101 * MODEL(SCALAR_MISS_CYCLES));
}

static void a_store_fetches_its_line_as_a_load_does(void **state G_GNUC_UNUSED)
{
    stream_kernel(1);
    get_value(1, gm(2, 0, 4));
    for (uint64_t i = 0; i < 2 * LINE; i += 4) {
        set_value(2, gm(2, i, 4));
        get_value(3, gm(2, i, 4));
    }
    assert_close(end_cycles(), 65 * MODEL(SCALAR_HIT_CYCLES) + 2 * MODEL(SCALAR_MISS_CYCLES));
}

static void cleaning_drops_its_line_and_no_other(void **state G_GNUC_UNUSED)
{
    stream_kernel(1);
    for (int pass = 0; pass < 2; pass++) {
        for (uint64_t i = 0; i < 3; i++)
            get_value(1, gm(0, i * 4 * KIB, 4));
        stream_emit(2, (struct event){.kind = EVENT_CACHE_CLEAN,
                                      .api = "DataCacheCleanAndInvalid",
                                      .span_count = 1,
                                      .spans = {gm(0, 4 * KIB, LINE)}});
    }
    assert_close(end_cycles(), 6 * MODEL(SCALAR_HIT_CYCLES) + 4 * MODEL(SCALAR_MISS_CYCLES) +
                                   2 * MODEL(CLEAN_LINE_CYCLES));
}

static void arithmetic_is_charged_to_the_access_that_follows_it(void **state G_GNUC_UNUSED)
{
    double cycles = MODEL(SCALAR_UB_CYCLES) + 5 * MODEL(SCALAR_OPERATION_CYCLES) +
                    MODEL(SCALAR_DIVISION_CYCLES) + 2 * MODEL(SCALAR_DECISION_CYCLES);

    stream_kernel(1);
    for (uint64_t i = 0; i < 10; i++) {
        optim_arithmetic[ARITHMETIC_OPERATION] += 5;
        optim_arithmetic[ARITHMETIC_DIVISION] += 1;
        optim_arithmetic[ARITHMETIC_DECISION] += 2;
        set_value(1, ub(4 * i, 4));
    }

    const struct evidence *evidence = &stream_end()->evidence;

    assert_close(evidence->core_us * MHZ, 10 * cycles);
    assert_close(AT(evidence->sites, struct site_stats, 0)->busy_us * MHZ, 10 * cycles);
}

static double cycles_of_calls(uint64_t host_operations, uint64_t operations_a_call)
{
    optim_arithmetic[ARITHMETIC_OPERATION] += host_operations;
    stream_kernel(1);
    for (int i = 0; i < 1000; i++) {
        optim_arithmetic[ARITHMETIC_OPERATION] += operations_a_call;
        unary(1, ub(0, 256), ub(KIB, 256));
    }
    return end_cycles();
}

static void calls_include_their_offsets_but_not_heavy_arithmetic(void **state G_GNUC_UNUSED)
{
    double bare = cycles_of_calls(0, 0);

    assert_close(cycles_of_calls(1000000, 8), bare);
    assert_in_range(cycles_of_calls(0, 1000) / MODEL(SCALAR_OPERATION_CYCLES), 990000,
                    1000000 + bare / MODEL(SCALAR_OPERATION_CYCLES));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_is_fetched_once_while_it_fits_the_cache),
        cmocka_unit_test(a_stride_of_a_power_of_two_has_only_a_part_of_the_cache),
        cmocka_unit_test(a_line_that_is_in_use_outlasts_those_that_stream_by),
        cmocka_unit_test(a_store_fetches_its_line_as_a_load_does),
        cmocka_unit_test(cleaning_drops_its_line_and_no_other),
        cmocka_unit_test(arithmetic_is_charged_to_the_access_that_follows_it),
        cmocka_unit_test(calls_include_their_offsets_but_not_heavy_arithmetic),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
