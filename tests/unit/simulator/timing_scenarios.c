/* One run, replayed under other assumptions. */
#include "base/files.h"
#include "base/random.h"
#include "simulator/replay/trace.h"
#include "tests/support/model.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* A seeded mix of all kinds of work, in which some blocks do the same as the one before. */
static const struct outcome *random_call(uint64_t seed, const struct chip *chip)
{
    stream_begin(chip, false);
    stream_keep_values();
    stream_launch(50);
    for (uint64_t block = 0; block < 50; block++) {
        struct random random = {seed + block / 4};

        stream_block();
        for (uint64_t turn = 0; turn < 8; turn++) {
            uint64_t bytes = (uint64_t)random_between(&random, 1, 64) * 128;
            uint64_t at = (block * 8 + turn) * 8 * KIB;

            load(1, ub(0, bytes), gm(0, at, bytes));
            hand_over(PIPE_LOAD, PIPE_VECTOR);
            binary(2, ub(16 * KIB, bytes), ub(0, bytes), ub(32 * KIB, bytes));
            get_value(3, random_between(&random, 0, 1) ? ub(16 * KIB, 4) : gm(1, at, 4));
            store(4, gm(2, at, bytes), ub(16 * KIB, bytes));
            barrier((enum pipe)random_between(&random, 0, PIPE_COUNT));
        }
    }
    stream_add((struct add_plan){3, 30, KIB, 4 * KIB, 2});
    return stream_end();
}

static void a_scenario_or_a_trace_gives_the_time_of_a_run_on_that_chip(void **state)
{
    (void)state;
    const struct chip *usual = chip_find(CHIP_DEFAULT, NULL);
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autoptr(GArray) scenarios = NULL;
    struct outcome once;
    int changed = 0;

    for (const struct chip_constant *one = usual->model; one < usual->model + MODEL_COUNT; one++)
        APPEND(&scenarios, (&(struct scenario){one->key, SCENARIO_SCALED, one->key, .factor = 2}));
    stream_ask((struct timing_request){.scenarios = scenarios, .trace_folder = folder});
    record_copy(&outcome_type, &once, random_call(1, usual));

    g_autoptr(Trace) trace = trace_load(once.trace, NULL);

    assert_close(trace_time_us(trace, usual), once.evidence.time_us);
    for (int i = 0; i < MODEL_COUNT; i++) {
        struct chip other = *usual;

        other.model[i].value *= 2;

        double time_us = random_call(1, &other)->evidence.time_us;

        assert_close(evidence_scenario_us(&once.evidence, other.model[i].key), time_us);
        assert_close(trace_time_us(trace, &other), time_us);
        changed += time_us != once.evidence.time_us;
    }
    assert_true(changed > 15);
    record_clear(&outcome_type, &once);
    path_remove(folder);
}

enum { WITH_VECTOR = 1, WITH_STORE = 2, WITH_READ = 4, WITH_ALL = 7 };

static const struct evidence *chain(int parts)
{
    stream_kernel(1);
    for (uint64_t turn = 0; turn < 4; turn++) {
        load(1, ub(0, 8 * KIB), gm(0, turn * 8 * KIB, 8 * KIB));
        hand_over(PIPE_LOAD, PIPE_VECTOR);
        if (parts & WITH_VECTOR)
            unary(2, ub(16 * KIB, 8 * KIB), ub(0, 8 * KIB));
        hand_over(PIPE_VECTOR, PIPE_STORE);
        if (parts & WITH_STORE)
            store(3, gm(2, turn * 8 * KIB, 8 * KIB), ub(16 * KIB, 8 * KIB));
        hand_over(PIPE_STORE, PIPE_LOAD);
        if (parts & WITH_READ)
            get_value(4, ub(0, 4));
    }
    return &stream_end()->evidence;
}

static double chain_us(struct scenario scenario)
{
    g_autoptr(GArray) scenarios = NULL;

    scenario.name = "what if";
    APPEND(&scenarios, &scenario);
    stream_ask((struct timing_request){.scenarios = scenarios});
    return evidence_scenario_us(chain(WITH_ALL), scenario.name);
}

static double free_line_us(int line)
{
    g_autoptr(GArray) lines = NULL;

    APPEND(&lines, (&(struct location){intern("kernel.cpp"), line}));
    return chain_us((struct scenario){.kind = SCENARIO_FREE_LINES, .lines = lines});
}

static void a_free_line_takes_the_time_of_a_kernel_without_it(void **state)
{
    (void)state;
    assert_close(free_line_us(2), chain(WITH_ALL - WITH_VECTOR)->time_us);
    assert_close(free_line_us(3), chain(WITH_ALL - WITH_STORE)->time_us);
    assert_close(free_line_us(4), chain(WITH_ALL - WITH_READ)->time_us);
    assert_close(free_line_us(77), chain(WITH_ALL)->time_us);
    assert_true(free_line_us(1) < free_line_us(3) && free_line_us(3) < free_line_us(77));
}

static void a_free_pipe_saves_about_as_much_as_its_only_line(void **state)
{
    (void)state;
    double pipe_us = chain_us((struct scenario){.kind = SCENARIO_FREE_PIPE, .pipe = PIPE_STORE});
    double line_us = free_line_us(3);

    assert_true(pipe_us >= line_us && pipe_us <= line_us + 4 * MODEL(CALL_CYCLES) / MHZ);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scenario_or_a_trace_gives_the_time_of_a_run_on_that_chip),
        cmocka_unit_test(a_free_line_takes_the_time_of_a_kernel_without_it),
        cmocka_unit_test(a_free_pipe_saves_about_as_much_as_its_only_line),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
