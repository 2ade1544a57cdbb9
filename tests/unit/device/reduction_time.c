/* A reduction with a count takes the rounds that the vendor's implementation issues. */
#include "tests/support/core_rig.h"
#include "tests/support/model.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void reduce(void *argument)
{
    struct optim_local from = rig_buffer(8192), work = rig_buffer(1024), to = rig_buffer(32);
    struct optim_vector call = *(struct optim_vector *)argument;
    struct optim_vector fill = {OPTIM_OP_Duplicate, OPTIM_FLOAT32, OPTIM_FLOAT32, &from,
                                .count = 2048};

    call.to = &to;
    call.from[0] = &from;
    call.work = &work;
    optim_vector(&fill, HERE);
    optim_vector(&call, HERE);
}

static double vector_cycles(enum optim_operation operation, int64_t count)
{
    struct optim_vector call = {operation, OPTIM_FLOAT32, OPTIM_FLOAT32, .count = count};
    const struct outcome *outcome = rig_run(reduce, &call, 1);

    return outcome->evidence.pipe_us[PIPE_VECTOR] * MHZ;
}

static void a_maximum_takes_two_more_rounds_for_many_repeats_and_for_a_tail(void **state)
{
    (void)state;
    double repeat = MODEL(REDUCE_CYCLES);
    double each_round = repeat + MODEL(REDUCE_LATENCY_CYCLES) + MODEL(REDUCE_FURTHER_CYCLES);
    double one = vector_cycles(OPTIM_OP_ReduceMax, 64);
    double many = vector_cycles(OPTIM_OP_ReduceMax, 1024);

    assert_close(many - one, 15 * repeat + 2 * each_round);
    assert_close(vector_cycles(OPTIM_OP_ReduceMax, 1025) - many, repeat + 2 * each_round);
}

static void a_sum_is_one_instruction(void **state)
{
    (void)state;
    double repeat = MODEL(FLOAT_SUM_CYCLES);

    assert_close(vector_cycles(OPTIM_OP_ReduceSum, 1025) - vector_cycles(OPTIM_OP_ReduceSum, 64),
                 16 * repeat);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_maximum_takes_two_more_rounds_for_many_repeats_and_for_a_tail,
                                  rig_teardown),
        cmocka_unit_test_teardown(a_sum_is_one_instruction, rig_teardown),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
