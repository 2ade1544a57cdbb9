/* Loads and poison that are put off show as if they had been made at once. */
#include "base/random.h"
#include "simulator/device/global_memory.h"
#include "simulator/device/lazy_loads.h"
#include "simulator/include/optim/kernel/cores_abi.h"
#include "simulator/include/optim/kernel/vector_abi.h"
#include "tests/support/core_rig.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { UNIT = 256 /* floats */, FLOATS = 12 * UNIT, BLOCKS = 2, STEPS = 14 };

struct trial {
    uint64_t seed;
    bool is_input; /* only then are loads put off */
    struct optim_global x;
    int lazy_steps;
    float ub[BLOCKS][FLOATS];
};

static void move(struct optim_copy_side to, struct optim_copy_side from, int64_t count)
{
    struct optim_copy copy = rig_copy(OPTIM_COPY_COUNT, OPTIM_FLOAT32, to, from, (uint32_t)count);

    optim_copy(&copy, HERE);
}

static struct optim_local any_place(struct optim_local buffer, struct random *random)
{
    return rig_at(buffer, (uint32_t)random_between(random, 0, 4) * 2 * UNIT * sizeof(float));
}

static void take_step(struct trial *trial, struct optim_local buffer, struct random *random)
{
    struct optim_local to = any_place(buffer, random);
    struct optim_local a = any_place(buffer, random), b = any_place(buffer, random);
    struct optim_global x = {.address = trial->x.address + random_between(random, 0, 99) * 4};
    int64_t count = random_between(random, 1, 3) * UNIT, step = random_between(random, 0, 11);
    static const enum optim_operation operations[] = {OPTIM_OP_Add, OPTIM_OP_MulAddDst};

    if (step < 5)
        move(UB(to), GM(x), count);
    else if (step < 8)
        optim_vector(&(struct optim_vector){operations[step % 2],
                                            OPTIM_FLOAT32,
                                            OPTIM_FLOAT32,
                                            &to,
                                            {&a, &b},
                                            .count = count - (step == 7)},
                     HERE);
    else if (step == 8)
        move(GM(x), UB(a), random_between(random, 0, 3) ? 0 : count);
    else if (step == 9)
        move(UB(to), UB(a), UNIT);
    else if (step == 10)
        optim_local_set(&to, 3, OPTIM_FLOAT32, optim_local_get(&a, 5, OPTIM_FLOAT32, HERE), HERE);
    trial->lazy_steps += lazy_load_count > 0;
}

static void take_steps(void *data)
{
    struct trial *trial = data;
    int64_t block = optim_block_index();
    struct random random = random_stream(trial->seed, block);
    struct optim_local buffer = rig_buffer(FLOATS * sizeof(float));
    struct optim_global out = rig_gm(FLOATS * sizeof(float));

    if (block == 0) {
        trial->x = rig_gm(FLOATS * sizeof(float));
        for (int i = 0; i < FLOATS; i++)
            ((float *)trial->x.address)[i] = (float)i / FLOATS;
        if (trial->is_input)
            gm_declare_input(trial->x.address);
    }
    move(UB(buffer), GM(trial->x), FLOATS);
    for (int step = 0; step < STEPS; step++) {
        take_step(trial, buffer, &random);
        if (step == STEPS / 2)
            optim_sync_all(true, HERE);
    }
    move(GM(out), UB(buffer), FLOATS);
    memcpy(trial->ub[block], out.address, sizeof trial->ub[block]);
}

static void loads_that_are_put_off_change_no_result(void **state)
{
    static struct trial eager, lazy;
    int lazy_steps = 0;

    (void)state;
    for (uint64_t seed = 0; seed < 300; seed++) {
        eager = (struct trial){.seed = seed};
        lazy = (struct trial){seed, .is_input = true};
        assert_int_equal(rig_run(take_steps, &eager, BLOCKS)->status, CALL_FINISHED);
        assert_int_equal(rig_run(take_steps, &lazy, BLOCKS)->status, CALL_FINISHED);
        assert_memory_equal(lazy.ub, eager.ub, sizeof lazy.ub);
        assert_int_equal(eager.lazy_steps, 0);
        lazy_steps += lazy.lazy_steps;
    }
    assert_true(lazy_steps > 1000);
}

static void a_large_tensor_is_poisoned_where_nothing_wrote_it(void)
{
    struct optim_global large = rig_gm(1 << 20);

    optim_global_set(&large, 1000, OPTIM_UINT8, 7, HERE);
    assert_int_equal(optim_global_get(&large, 1000, OPTIM_UINT8, HERE), 7);
    assert_int_equal(optim_global_get(&large, 1001, OPTIM_UINT8, HERE), RIG_POISON);
    assert_int_equal(optim_global_get(&large, 999, OPTIM_UINT8, HERE), RIG_POISON);
}

/* Last, since nothing is put off after it. */
static void a_pointer_into_ub_sees_every_load(void)
{
    struct optim_local buffer = rig_buffer(FLOATS * sizeof(float));
    struct optim_global x = rig_gm(FLOATS * sizeof(float));

    gm_declare_input(x.address);
    for (int value = 1; value <= 2; value++) {
        memset(x.address, value, FLOATS * sizeof(float));
        move(UB(buffer), GM(x), FLOATS);
        optim_barrier(OPTIM_PIPE_ALL, HERE);
        assert_int_equal(lazy_load_count, value == 1);
        assert_memory_equal(optim_ub() + buffer.address, x.address, FLOATS * sizeof(float));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(loads_that_are_put_off_change_no_result, rig_teardown),
        RIG_TEST(a_large_tensor_is_poisoned_where_nothing_wrote_it),
        RIG_TEST(a_pointer_into_ub_sees_every_load),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
