/* Each mechanism of the timing model by itself. */
#include "base/random.h"
#include "tests/support/model.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static double launch_us(int cores)
{
    return MODEL(LAUNCH_US) + MODEL(LAUNCH_CORE_US) * cores;
}

/* Of one call that is alone on its pipe, from its issue to its result. */
static double vector_alone_cycles(uint64_t bytes)
{
    stream_kernel(1);
    unary(1, ub(0, bytes), ub(0, bytes));
    return end_cycles();
}

static const struct evidence *empty_launch(int block_dim)
{
    stream_kernel(block_dim);
    return &stream_end()->evidence;
}

static void a_launch_costs_more_with_more_cores(void **state)
{
    (void)state;
    assert_close(empty_launch(1)->time_us, launch_us(1));
    assert_close(empty_launch(40)->time_us, launch_us(40));
    assert_close(empty_launch(40)->launch_us, launch_us(40));

    stream_kernel(1);
    stream_emit(1, (struct event){.kind = EVENT_PIPE_INIT});
    assert_close(stream_end()->evidence.launch_us, launch_us(1) + MODEL(PIPE_SETUP_US));
}

static double vector_pair_cycles(uint64_t second_source, bool with_barrier)
{
    stream_kernel(1);
    unary(1, ub(0, 8 * KIB), ub(16 * KIB, 8 * KIB));
    if (with_barrier)
        barrier(PIPE_VECTOR);
    unary(2, ub(32 * KIB, 8 * KIB), ub(second_source, 8 * KIB));
    return end_cycles();
}

static void a_vector_call_waits_only_for_one_that_it_depends_on(void **state)
{
    (void)state;
    double independent = vector_pair_cycles(16 * KIB, false);
    double alone = vector_alone_cycles(8 * KIB);
    double busy = vector_alone_cycles(16 * KIB) - alone;
    double dependent = 2 * alone - MODEL(CALL_CYCLES);

    assert_close(independent, alone + busy);
    assert_true(dependent > independent);
    assert_close(vector_pair_cycles(0, false), dependent);
    assert_close(vector_pair_cycles(16 * KIB, true), dependent);
    assert_close(vector_pair_cycles(0, true), dependent);
}

static double read_after_vector_cycles(uint64_t address, bool with_flag)
{
    stream_kernel(1);
    unary(1, ub(0, 16 * KIB), ub(0, 16 * KIB));
    if (with_flag)
        hand_over(PIPE_VECTOR, PIPE_SCALAR);
    get_value(2, ub(address, 4));
    return end_cycles();
}

static void the_scalar_unit_pays_once_for_a_result_and_not_for_other_data(void **state)
{
    (void)state;
    double vector_alone = vector_alone_cycles(16 * KIB);
    double read = MODEL(READ_BACK_CYCLES) + MODEL(SCALAR_UB_CYCLES);

    assert_close(read_after_vector_cycles(32 * KIB, false), vector_alone);
    assert_close(read_after_vector_cycles(0, false), vector_alone + read);
    assert_close(read_after_vector_cycles(0, true), vector_alone + read);
}

static void a_result_is_waited_for_however_many_calls_came_after_it(void **state)
{
    (void)state;
    stream_kernel(1);
    for (uint64_t row = 0; row < 200; row++)
        load(1, ub(row * 512, 512), gm(0, row * 512, 512));
    get_value(2, ub(0, 4));

    const struct evidence *evidence = &stream_end()->evidence;

    assert_true(evidence->core_us > evidence->pipe_us[PIPE_LOAD] + MODEL(READ_BACK_CYCLES) / MHZ);
}

enum link { LINK_NONE, LINK_FLAG, LINK_BARRIER };

static double load_and_vector_cycles(enum link link)
{
    stream_kernel(1);
    load(1, ub(0, 6656), gm(0, 0, 6656));
    if (link == LINK_FLAG)
        hand_over(PIPE_LOAD, PIPE_VECTOR);
    if (link == LINK_BARRIER)
        barrier(PIPE_COUNT);
    unary(2, ub(32 * KIB, 8 * KIB), ub(32 * KIB, 8 * KIB));
    return end_cycles();
}

static void pipes_overlap_until_a_flag_or_a_barrier_joins_them(void **state)
{
    (void)state;
    double loaded = MODEL(CALL_CYCLES) + 6656 / MODEL(LOAD_MISS_BYTES_PER_CYCLE) +
                    MODEL(COPY_LATENCY_CYCLES) + MODEL(MISS_LATENCY_CYCLES);
    double vector = vector_alone_cycles(8 * KIB);

    assert_close(load_and_vector_cycles(LINK_NONE), loaded);
    assert_close(load_and_vector_cycles(LINK_FLAG), loaded + vector - MODEL(CALL_CYCLES));
    assert_close(load_and_vector_cycles(LINK_BARRIER), loaded + MODEL(READ_BACK_CYCLES) + vector);
}

static double add_us(int blocks, int buffer_sets)
{
    stream_begin(NULL, false);
    stream_add((struct add_plan){blocks, 4704, 8 * KIB, 8 * KIB, buffer_sets});
    return stream_end()->evidence.time_us;
}

static void double_buffering_gains_most_where_memory_is_not_the_limit(void **state)
{
    (void)state;
    double on_one_core = add_us(1, 1) / add_us(1, 2);

    assert_in_range(on_one_core * 100, 140, 220);
    assert_true(add_us(48, 1) / add_us(48, 2) < on_one_core);
}

static double equal_blocks_us(int blocks)
{
    stream_begin(NULL, false);
    stream_launch(blocks);
    for (int block = 0; block < blocks; block++) {
        stream_block();
        unary(1, ub(0, 64 * KIB), ub(0, 64 * KIB));
    }
    return stream_end()->evidence.core_us;
}

static void blocks_beyond_the_cores_run_in_waves(void **state)
{
    (void)state;
    double wave_us = equal_blocks_us(48);

    assert_close(equal_blocks_us(49), 2 * wave_us + MODEL(BLOCK_RESTART_US));
    assert_close(equal_blocks_us(96), 2 * wave_us + MODEL(BLOCK_RESTART_US));
    assert_close(equal_blocks_us(97), 3 * wave_us + 2 * MODEL(BLOCK_RESTART_US));
}

/* 48 cores load a MiB each, and the first one `first_mib`. The others then compute in vain. */
static double uneven_us(uint64_t first_mib, int vain_calls)
{
    stream_begin(NULL, false);
    stream_launch(48);
    for (uint64_t block = 0; block < 48; block++) {
        stream_block();
        for (uint64_t at = 0; at < (block ? 1 : first_mib) * MIB; at += 64 * KIB)
            load(1, ub(0, 64 * KIB), gm(0, block * 4 * MIB + at, 64 * KIB));
        barrier(PIPE_COUNT);
        for (int i = 0; block && i < vain_calls; i++)
            unary(2, ub(0, 64 * KIB), ub(0, 64 * KIB));
    }
    return stream_end()->evidence.time_us;
}

static void a_core_with_more_to_move_does_the_rest_alone(void **state)
{
    (void)state;
    double alone_us = 2 * MIB / MODEL(LOAD_MISS_BYTES_PER_CYCLE) / MHZ;

    assert_in_range((uneven_us(3, 0) - uneven_us(1, 0)) / alone_us * 100, 98, 105);
}

static void a_launch_is_never_shorter_for_cores_that_take_longer(void **state)
{
    (void)state;
    for (int calls = 0; calls < 160; calls += 40)
        assert_true(uneven_us(3, calls + 40) >= uneven_us(3, calls));
}

static void launches_add_up_and_a_later_one_finds_l2_warm(void **state)
{
    (void)state;
    struct add_plan plan = {8, 1024, 8 * KIB, 8 * KIB, 2};

    stream_begin(NULL, false);
    stream_add(plan);

    struct evidence once = stream_end()->evidence;

    stream_begin(NULL, false);
    stream_add(plan);
    plan.blocks = 48;
    stream_add(plan);

    const struct evidence *twice = &stream_end()->evidence;

    assert_int_equal(twice->launches, 2);
    assert_int_equal(twice->block_dim, 8);
    assert_int_equal(twice->gm_read_bytes, 2 * once.gm_read_bytes);
    assert_close(twice->launch_us, launch_us(8) + launch_us(48));
    assert_close(twice->memory_us - once.memory_us, l2_read_us(16 * MIB));
    assert_true(twice->time_us > once.time_us + twice->memory_us - once.memory_us);
}

static const struct evidence *host_copy(const struct chip *chip, bool crosses)
{
    struct span to = gm(2, 0, 3 * MIB);

    to.is_write = true;
    stream_begin(chip, false);
    stream_emit(7, (struct event){.kind = EVENT_HOST_WORK,
                                  .api = "clone",
                                  .number = crosses,
                                  .span_count = 2,
                                  .spans = {to, gm(0, 0, 3 * MIB)}});
    return &stream_end()->evidence;
}

static void work_moved_to_the_host_code_is_not_free(void **state)
{
    (void)state;
    const struct evidence *evidence = host_copy(NULL, false);

    assert_close(evidence->time_us, MODEL(HOST_CALL_US) + hbm_us(3 * MIB));
    assert_close(evidence->host_us, evidence->time_us);
    assert_close(AT(evidence->sites, struct site_stats, 0)->busy_us, evidence->time_us);
    assert_int_equal(AT(evidence->sites, struct site_stats, 0)->kind, SITE_HOST);
    assert_int_equal(evidence->launches, 0);
    assert_close(host_copy(NULL, true)->time_us,
                 MODEL(HOST_TRANSFER_US) + 3 * MIB / MODEL(HOST_LINK_GB_PER_S) / 1000);
}

static void the_speed_of_a_frameworks_kernel_is_a_guess(void **state)
{
    (void)state;
    static struct chip doubted;

    doubted = *chip_find(CHIP_DEFAULT, NULL);
    assert_false(doubted.model[MODEL_HOST_TRAFFIC_FACTOR].calibrated);
    doubted.model[MODEL_HOST_TRAFFIC_FACTOR].value = 2;
    assert_close(host_copy(&doubted, false)->time_us, MODEL(HOST_CALL_US) + 2 * hbm_us(3 * MIB));
}

static void the_floor_leaves_out_temporaries_and_what_an_update_does_not_touch(void **state)
{
    (void)state;
    stream_kernel(1);
    load(1, ub(0, 4 * KIB), gm(0, 0, 4 * KIB));
    store(2, gm(3, 0, 4 * KIB), ub(0, 4 * KIB));
    load(3, ub(0, 4 * KIB), gm(3, 0, 4 * KIB));
    store(4, gm(1, MIB, 4 * KIB), ub(0, 4 * KIB));
    stream_end_launch();
    stream_emit(
        0, (struct event){.kind = EVENT_RESULT, .span_count = 1, .spans = {gm(1, 0, 64 * MIB)}});
    assert_close(stream_end()->evidence.floor_us, hbm_us(4096));
}

static void random_access(struct random *random)
{
    uint64_t bytes = (uint64_t)random_between(random, 1, 4096);
    struct span element =
        gm((int)random_between(random, 0, 3), (uint64_t)random_between(random, 0, 256 * KIB), 1);
    struct span runs = element;

    runs.bytes = bytes;
    runs = strided(runs, (uint64_t)random_between(random, 1, 8),
                   bytes + (uint64_t)random_between(random, 0, 999));
    switch (random_between(random, 0, 3)) {
    case 0:
        load(1, ub(0, bytes * runs.count), runs);
        break;
    case 1:
        store(2, runs, ub(0, bytes * runs.count));
        break;
    case 2:
        get_value(3, element);
        break;
    default:
        set_value(4, element);
    }
}

static char *random_evidence(uint64_t seed, uint64_t shift)
{
    struct random random = {seed};
    int blocks = (int)random_between(&random, 1, 60);

    stream_shift_tensors(shift);
    stream_begin(NULL, false);
    stream_keep_values();
    stream_launch(blocks);
    for (int block = 0; block < blocks; block++) {
        stream_block();
        for (int i = 0; i < 10; i++)
            random_access(&random);
    }
    stream_end_launch();
    stream_emit(0, (struct event){.kind = EVENT_RESULT, .span_count = 1, .spans = {gm(2, 0, MIB)}});

    const struct evidence *evidence = &stream_end()->evidence;
    g_autoptr(cJSON) json = record_to_json(&evidence_type, evidence);

    assert_true(evidence->floor_us > 0 && evidence->memory_us >= evidence->floor_us);
    assert_true(evidence->time_us >= evidence->launch_us + evidence->memory_us);
    assert_true(evidence->core_us >= evidence->mean_core_us);
    return cJSON_PrintUnformatted(json);
}

static void no_figure_depends_on_where_the_tensors_lie(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 20; seed++) {
        g_autofree char *here = random_evidence(seed, 0);
        g_autofree char *there = random_evidence(seed, seed * 37 * 512);

        assert_string_equal(here, there);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_launch_costs_more_with_more_cores),
        cmocka_unit_test(a_vector_call_waits_only_for_one_that_it_depends_on),
        cmocka_unit_test(the_scalar_unit_pays_once_for_a_result_and_not_for_other_data),
        cmocka_unit_test(a_result_is_waited_for_however_many_calls_came_after_it),
        cmocka_unit_test(pipes_overlap_until_a_flag_or_a_barrier_joins_them),
        cmocka_unit_test(double_buffering_gains_most_where_memory_is_not_the_limit),
        cmocka_unit_test(blocks_beyond_the_cores_run_in_waves),
        cmocka_unit_test(a_core_with_more_to_move_does_the_rest_alone),
        cmocka_unit_test(a_launch_is_never_shorter_for_cores_that_take_longer),
        cmocka_unit_test(launches_add_up_and_a_later_one_finds_l2_warm),
        cmocka_unit_test(work_moved_to_the_host_code_is_not_free),
        cmocka_unit_test(the_speed_of_a_frameworks_kernel_is_a_guess),
        cmocka_unit_test(the_floor_leaves_out_temporaries_and_what_an_update_does_not_touch),
        cmocka_unit_test(no_figure_depends_on_where_the_tensors_lie),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
