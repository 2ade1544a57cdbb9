/* What a vector instruction costs: its class, its type, and the banks of its operands. */
#include "simulator/timing/banks.h"
#include "simulator/timing/vector_cost.h"
#include "tests/support/model.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static struct operand_path source(uint32_t address, uint16_t block_stride, uint16_t repeat_stride)
{
    return (struct operand_path){(uint16_t)(address / CHIP_BLOCK_BYTES), block_stride,
                                 repeat_stride, block_stride ? 8 : 1, false};
}

static struct operand_path destination(uint32_t address, uint16_t block_stride)
{
    struct operand_path path = source(address, block_stride, 8);

    path.is_write = true;
    return path;
}

#define STALLS(repeats, ...)                                                                       \
    bank_stalls((struct operand_path[EVENT_MAX_SPANS]){__VA_ARGS__}, repeats, 1)

/* The cycles by which each layout of asc-devkit's bank_conflict_ub is slower than its first. */
static void the_published_layouts_stall_as_long_as_on_a_card(void **state)
{
    (void)state;
    static const struct {
        uint32_t x, y, z;
        uint16_t block_stride, repeat_stride;
        uint32_t stalls;
    } layouts[] = {
        {0, 0x10100, 0x20000, 1, 8, 0},  {0, 0x4000, 0x10000, 1, 8, 64},
        {0, 0x10000, 0x14100, 1, 8, 64}, {0, 0x10100, 0x4000, 1, 8, 0},
        {0, 0x10100, 0x4020, 1, 8, 49},  {0, 0x10100, 0x10100, 1, 8, 0},
        {0, 0x10100, 0x10100, 0, 1, 43}, {0, 0x10100, 0x10100, 0, 8, 0},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++)
        assert_int_equal(
            STALLS(64, destination(layouts[i].z, 1),
                   source(layouts[i].x, layouts[i].block_stride, layouts[i].repeat_stride),
                   source(layouts[i].y, 1, 8)),
            layouts[i].stalls);
}

static void blocks_of_one_operand_in_one_group_are_served_in_turn(void **state)
{
    (void)state;
    assert_int_equal(STALLS(10, source(0, 16, 1)), 70);
    assert_int_equal(STALLS(10, source(0, 8, 1)), 30);
    assert_int_equal(STALLS(10, source(0, 17, 1)), 0);
    assert_int_equal(STALLS(10, destination(0, 16)), 70);
    assert_int_equal(STALLS(10, destination(0, 8)), 30);
}

/* The 2 cycles a repeat that asc-devkit states, and the 6 that Ascend/mskpp measures. */
static void three_sources_at_half_rate_stall_only_in_the_same_groups(void **state)
{
    (void)state;
    struct operand_path apart[EVENT_MAX_SPANS] = {source(0, 1, 8), source(4224, 1, 8),
                                                  source(8448, 1, 8)};
    struct operand_path alike[EVENT_MAX_SPANS] = {source(0, 1, 8), source(4096, 1, 8),
                                                  source(8192, 1, 8)};

    assert_int_equal(bank_stalls(apart, 10, 2), 0);
    assert_int_equal(bank_stalls(alike, 10, 2), 40);
}

static void a_tensor_times_itself_is_read_once(void **state)
{
    (void)state;
    assert_int_equal(STALLS(64, destination(0, 1), source(0, 1, 8), source(0, 1, 8)), 0);
}

static void a_conflict_ends_where_an_operand_leaves_the_banks_of_the_other(void **state)
{
    (void)state;
    uint32_t within = STALLS(128, destination(0x8020, 1), source(0, 1, 8));
    uint32_t leaving = STALLS(128, destination(0xC020, 1), source(0, 1, 8));

    assert_true(leaving > 0 && leaving < within * 2 / 3);
    assert_int_equal(STALLS(128, destination(0x10020, 1), source(0, 1, 8)), 0);
}

static void an_answer_does_not_depend_on_what_was_asked_before(void **state)
{
    (void)state;
    enum { PATTERNS = 2000 };
    static struct operand_path paths[PATTERNS][EVENT_MAX_SPANS];
    static uint32_t stalls[PATTERNS];
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int i = 0; i < PATTERNS; i++) {
        paths[i][0] = destination(g_rand_int(random) % (160 * KIB), 1);
        paths[i][1] =
            source(g_rand_int(random) % (160 * KIB), (uint16_t)(g_rand_int(random) % 3), 8);
        stalls[i] = bank_stalls(paths[i], 24, 1);
    }
    for (int i = PATTERNS - 1; i >= 0; i--)
        assert_int_equal(bank_stalls(paths[i], 24, 1), stalls[i]);
}

/* Of ten repeats on sources that are `apart` bytes from each other. */
static struct cycles cycles_of(enum vector_cost cost, enum optim_dtype dtype, uint64_t apart,
                               bool is_counted)
{
    struct event event = {.cost = cost,
                          .dtype = dtype,
                          .repeats = 10,
                          .is_lanewise = true,
                          .is_counted = is_counted,
                          .span_count = 2,
                          .spans = {ub(0, 2560), ub(apart, 2560)}};
    struct vector_work work = vector_work_of(&event);

    return vector_work_cycles(&work, chip_find(CHIP_DEFAULT, NULL));
}

static void a_call_costs_by_its_class_its_type_and_its_banks(void **state)
{
    (void)state;
    enum { SPREAD = 4352, ALIKE = 4096 };
    static const struct {
        enum vector_cost cost;
        enum optim_dtype dtype;
        uint64_t apart;
        double cycles; /* of a repeat: as asc-devkit states it, or Ascend/mskpp measures it */
    } calls[] = {
        {COST_SIMPLE, OPTIM_FLOAT16, SPREAD, 1},
        {COST_SIMPLE, OPTIM_FLOAT32, ALIKE, 2},
        {COST_DIVIDE, OPTIM_FLOAT32, SPREAD, 2},
        {COST_DIVIDE, OPTIM_FLOAT32, ALIKE, 4},
        {COST_TRANSCENDENTAL, OPTIM_FLOAT16, 0, 4},
        {COST_TRANSCENDENTAL, OPTIM_FLOAT32, 0, 2},
        {COST_REDUCE, OPTIM_FLOAT32, 0, 7},
        {COST_REDUCE_FLOAT_BLOCKS, OPTIM_FLOAT32, 0, 1},
        {COST_REDUCE_FLOAT_SUM, OPTIM_FLOAT32, 0, 3},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
        assert_close(cycles_of(calls[i].cost, calls[i].dtype, calls[i].apart, false).work,
                     10 * calls[i].cycles);
}

static void a_result_comes_later_from_a_reduction_and_in_counter_mode(void **state)
{
    (void)state;
    struct cycles plain = cycles_of(COST_SIMPLE, OPTIM_FLOAT32, 0, false);
    struct cycles counted = cycles_of(COST_SIMPLE, OPTIM_FLOAT32, 0, true);

    assert_close(counted.work, plain.work);
    assert_close(counted.latency, plain.latency + MODEL(COUNTER_MODE_CYCLES));
    assert_true(cycles_of(COST_REDUCE, OPTIM_FLOAT32, 0, false).latency > plain.latency);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_published_layouts_stall_as_long_as_on_a_card),
        cmocka_unit_test(blocks_of_one_operand_in_one_group_are_served_in_turn),
        cmocka_unit_test(three_sources_at_half_rate_stall_only_in_the_same_groups),
        cmocka_unit_test(a_tensor_times_itself_is_read_once),
        cmocka_unit_test(a_conflict_ends_where_an_operand_leaves_the_banks_of_the_other),
        cmocka_unit_test(an_answer_does_not_depend_on_what_was_asked_before),
        cmocka_unit_test(a_call_costs_by_its_class_its_type_and_its_banks),
        cmocka_unit_test(a_result_comes_later_from_a_reduction_and_in_counter_mode),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
