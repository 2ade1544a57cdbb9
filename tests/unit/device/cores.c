/* Blocks that take turns: their order, their time, their limit, and what is left after a fault. */
#include "simulator/include/optim/kernel/cores_abi.h"
#include "tests/support/core_rig.h"
#include "tests/support/simulate.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

/* The same GM on every block. The first block always starts first. */
static struct optim_global shared_gm(size_t bytes)
{
    static struct optim_global tensor;

    if (optim_block_index() == 0)
        tensor = rig_gm(bytes);
    return tensor;
}

static void work(int64_t accesses)
{
    struct optim_local buffer = rig_buffer(32);

    for (int64_t i = 0; i < accesses; i++)
        optim_local_set(&buffer, 0, OPTIM_FLOAT32, 0, HERE);
}

struct shares {
    int64_t first;
    int64_t others;
};

static void uneven_kernel(void *data)
{
    const struct shares *shares = data;

    work(optim_block_index() == 0 ? shares->first : shares->others);
}

static const struct outcome *run_limited(int64_t limit, int64_t first, int64_t others)
{
    rig_limit(limit);
    return rig_run(uneven_kernel, &(struct shares){first, others}, 40);
}

static void a_call_is_refused_exactly_past_its_limit(void **state)
{
    (void)state;
    const struct outcome *outcome = run_limited(4000, 100, 100);

    assert_clean(outcome);
    assert_int_equal(outcome->instructions, 4000);
    assert_int_equal(outcome->instruction_limit, 4000);
    assert_false(outcome_is_too_large(outcome));

    outcome = run_limited(4000, 101, 100);
    assert_true(outcome_is_too_large(outcome));
    assert_non_null(strstr(outcome->message, "instruction limit"));
    assert_int_equal(outcome->instructions, 4001);
}

static void a_call_far_past_the_limit_is_refused_after_two_blocks(void **state)
{
    (void)state;
    const struct outcome *outcome = run_limited(4000, 1000, 1000);

    assert_true(outcome_is_too_large(outcome));
    assert_int_equal(outcome->instructions, 40 * 1000);
    assert_int_equal(AT(outcome->evidence.sites, struct site_stats, 0)->calls, 2 * 1000);
}

static void a_first_block_that_does_all_the_work_is_not_refused(void **state)
{
    (void)state;
    assert_clean(run_limited(4000, 3900, 1));
}

/* Each of two blocks is the slow one in one half. */
static void alternating_kernel(void *has_barrier)
{
    work(optim_block_index() == 0 ? 10000 : 0);
    if (has_barrier)
        optim_sync_all(true, HERE);
    work(optim_block_index() == 1 ? 10000 : 0);
}

static void a_barrier_waits_for_the_slowest_core(void **state)
{
    const struct chip *chip = chip_find(CHIP_DEFAULT, NULL);
    double half_us = rig_run(alternating_kernel, NULL, 2)->evidence.core_us;
    double whole_us = rig_run(alternating_kernel, state, 2)->evidence.core_us;
    double barrier_us = chip_cycles_us(chip, MODEL_CROSS_CORE_CYCLES) +
                        chip_cycles_us(chip, MODEL_READ_BACK_CYCLES);

    assert_true(G_APPROX_VALUE(whole_us, 2 * half_us + barrier_us, 0.001));
}

static void flag_kernel(void *setter)
{
    uint8_t *flag = shared_gm(64).address;

    if (optim_block_index() == *(const int *)setter) {
        work(10000);
        optim_uncached_set(flag, OPTIM_INT32, 1, HERE);
        return;
    }
    while (optim_uncached_get(flag, OPTIM_INT32, HERE) != 1)
        continue;
    work(10000);
}

static void a_spin_lasts_until_its_flag_is_set(void **state)
{
    (void)state;
    double half_us = rig_run(alternating_kernel, NULL, 2)->evidence.core_us;

    for (int setter = 0; setter < 2; setter++) {
        const struct outcome *outcome = rig_run(flag_kernel, &setter, 2);

        assert_clean(outcome);
        assert_true(G_APPROX_VALUE(outcome->evidence.core_us, 2 * half_us, 0.5));
    }
}

static void unzeroed_kernel(void *is_atomic)
{
    struct optim_global x = rig_gm(64);
    struct optim_local buffer = rig_buffer(64);
    struct optim_copy store = rig_copy(OPTIM_COPY_COUNT, OPTIM_FLOAT32, GM(x), UB(buffer), 16);

    if (!is_atomic) {
        optim_soft_sync_all((struct optim_flag_memory){&x, &buffer, true}, 0, HERE);
        return;
    }
    optim_set_atomic(OPTIM_ATOMIC_ADD, HERE);
    optim_set_atomic_type(OPTIM_FLOAT32);
    optim_copy(&store, HERE);
    optim_set_atomic(OPTIM_ATOMIC_NONE, HERE);
}

static void atomics_and_flags_need_memory_that_was_written(void **state)
{
    const struct fault *fault =
        assert_fault(rig_run(unzeroed_kernel, state, 1), FAULT_UNINITIALIZED);

    assert_int_equal(fault->severity, SEVERITY_ERROR);
    assert_non_null(strstr(fault->message, "SetAtomicAdd at kernel.cpp"));
    fault = assert_fault(rig_run(unzeroed_kernel, NULL, 1), FAULT_UNINITIALIZED);
    assert_non_null(strstr(fault->message, "SyncAll"));
}

/* Blocks load and store cells of GM, meet at barriers, and pass IB flags on. */
enum { BLOCKS = 4, CELLS = 6, STEPS = 14, CELL_BYTES = 64 };

struct step {
    enum { LOAD, STORE, BARRIER, PASS } kind;
    int block;
    int target; /* a cell, or the block that waits */
};

static void scripted_kernel(void *script)
{
    const struct step *steps = script;
    struct optim_global x = shared_gm((size_t)(CELLS + STEPS) * CELL_BYTES);
    struct optim_global flags = {.address = x.address + (size_t)CELLS * CELL_BYTES};
    struct optim_local buffer = rig_buffer(CELL_BYTES);
    struct optim_flag_memory memory = {&flags, &buffer, true};
    int block = (int)optim_block_index();

    if (block == 0)
        optim_fill_global(OPTIM_FILL, &flags, (size_t)STEPS * CELL_BYTES, OPTIM_UINT8, 0, HERE);
    for (int i = 0; i < STEPS; i++) {
        const struct step *step = &steps[i];
        struct optim_global cell = {.address = x.address + (size_t)step->target * CELL_BYTES};
        struct optim_copy copy =
            step->kind == LOAD
                ? rig_copy(OPTIM_COPY_COUNT, OPTIM_UINT8, UB(buffer), GM(cell), CELL_BYTES)
                : rig_copy(OPTIM_COPY_COUNT, OPTIM_UINT8, GM(cell), UB(buffer), CELL_BYTES);

        if (step->kind == BARRIER)
            optim_sync_all(true, HERE);
        if (step->kind == PASS && block == step->block)
            optim_ib_set(memory, i, 0, HERE);
        if (step->kind == PASS && block == step->target)
            optim_ib_wait(memory, i, 0, HERE);
        if (step->kind <= STORE && block == step->block)
            optim_copy(&copy, HERE);
        optim_barrier(OPTIM_PIPE_ALL, HERE);
    }
}

/* Follows what each step comes before, as a set of blocks that only grows. */
static bool has_race(const struct step *steps)
{
    for (int i = 0; i < STEPS; i++) {
        unsigned after = 1U << steps[i].block;

        for (int j = i + 1; j < STEPS && steps[i].kind <= STORE; j++) {
            bool is_ordered = after >> steps[j].block & 1;

            if (steps[j].kind == BARRIER)
                break;
            if (steps[j].kind == PASS && is_ordered)
                after |= 1U << steps[j].target;
            if (steps[j].kind <= STORE && !is_ordered && steps[j].target == steps[i].target &&
                (steps[i].kind == STORE || steps[j].kind == STORE))
                return true;
        }
    }
    return false;
}

static void a_race_is_found_exactly_where_no_chain_of_waits_orders_it(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int races = 0;
    enum { SCRIPTS = 300 };

    (void)state;
    for (int script = 0; script < SCRIPTS; script++) {
        struct step steps[STEPS];
        bool is_found = false;

        for (int i = 0; i < STEPS; i++) {
            int kind = g_rand_int_range(random, 0, 12);

            steps[i].kind = kind == 0 ? BARRIER : kind < 7 ? PASS : kind < 9 ? LOAD : STORE;
            steps[i].block = g_rand_int_range(random, 0, BLOCKS);
            steps[i].target = g_rand_int_range(random, 0, BLOCKS);
        }

        const struct outcome *outcome = rig_run(scripted_kernel, steps, BLOCKS);

        assert_int_equal(outcome->status, CALL_FINISHED);
        EACH (const struct fault, fault, outcome->faults)
            is_found |= fault->kind == FAULT_CORE_RACE;
        assert_int_equal(is_found, has_race(steps));
        races += is_found;
    }
    assert_in_range(races, SCRIPTS / 5, SCRIPTS * 4 / 5);
}

static const char kernel_source[] =
    "#include \"kernel_operator.h\"\n"
    "using namespace AscendC;\n"
    "__attribute__((noinline)) int deep(volatile int *up) { volatile int room[999] = {*up};\n"
    "    return deep(room) + room[1]; }\n"
    "extern \"C\" __global__ __aicore__ void mixed(GM_ADDR y, int64_t mischief) {\n"
    "    int64_t place[] = {GetBlockNum(), GetSubBlockIdx(), GetTaskRation(), block_idx};\n"
    "    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);\n"
    "    SetSysWorkspace(y);\n"
    "    SyncAll<false>();\n"
    "    volatile int one = 1;\n"
    "    if (GetBlockIdx() == 2 && mischief == 1) *(volatile int *)8 = 1; // crash\n"
    "    if (GetBlockIdx() == 2 && mischief == 2) deep(&one);\n"
    "    if (GetBlockIdx() == 2 && mischief == 3) while (one) {} // hang\n"
    "    if (GetBlockIdx() == 2 && mischief == 4) WaitFlag<HardEvent::V_S>(0);\n"
    "    SyncAll();\n"
    "    auto *row = (__gm__ int64_t *)y + 8 * GetBlockIdx();\n"
    "    for (int i = 0; i < 8; i++) row[i] = i < 4 ? place[i] : GetUserWorkspace(0) - y;\n"
    "}\n";

static const char host_source[] = "#include \"aclrtlaunch_mixed.h\"\n"
                                  "#include \"fixture.h\"\n"
                                  "at::Tensor op(const at::Tensor &x, int64_t mischief) {\n"
                                  "    at::Tensor y = at::empty({4, 8}, x.options()); "
                                  "LAUNCH(mixed, 2, y, mischief); return y; }\n"
                                  "REGISTER(\"op(Tensor x, int mischief) -> Tensor\", op)\n";

static int build(void **state)
{
    *state = simulate_sources(kernel_source, host_source);
    return 0;
}

static int release(void **state)
{
    simulation_free(*state);
    return rig_teardown(NULL);
}

static const int64_t nothing;
#define MISCHIEF(number) ARRAY(OPTIM_INT64, &nothing, 1), INTEGER(number)

static void a_mixed_launch_runs_two_vector_blocks_for_each(void **state)
{
    assert_clean(SIMULATE(*state, MISCHIEF(0)));

    const int64_t *row = simulate_result(*state, 0);

    for (int block = 0; block < 4; block++, row += 8)
        assert_memory_equal(row, ((int64_t[]){2, block % 2, 2, block / 2, 16 << 20}), 40);
}

static void a_core_that_has_waited_crashes_at_its_line(void **state)
{
    Simulation *simulation = *state;
    const struct fault *fault = assert_fault(SIMULATE(simulation, MISCHIEF(1)), FAULT_CRASH);

    assert_int_equal(fault->at.line, simulate_line(simulation, "op_kernel/op.cpp", "// crash"));
    assert_non_null(strstr(fault->message, "core 2"));
    fault = assert_fault(SIMULATE(simulation, MISCHIEF(2)), FAULT_CRASH);
    assert_non_null(strstr(fault->message, "overflowed its stack"));

    simulation->request.timeout_s = 0.5;
    fault = assert_fault(SIMULATE(simulation, MISCHIEF(3)), FAULT_TIMEOUT);
    simulation->request.timeout_s = 20;
    assert_int_equal(fault->at.line, simulate_line(simulation, "op_kernel/op.cpp", "// hang"));
}

static void a_launch_that_was_stopped_midway_leaves_nothing_behind(void **state)
{
    const struct outcome *outcomes =
        simulate_calls(*state, (const struct argument[]){MISCHIEF(4), MISCHIEF(0)}, 2, 2);

    assert_fault(&outcomes[0], FAULT_DEADLOCK);
    assert_clean(&outcomes[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_call_is_refused_exactly_past_its_limit),
        cmocka_unit_test(a_call_far_past_the_limit_is_refused_after_two_blocks),
        cmocka_unit_test(a_first_block_that_does_all_the_work_is_not_refused),
        cmocka_unit_test(a_barrier_waits_for_the_slowest_core),
        cmocka_unit_test(a_spin_lasts_until_its_flag_is_set),
        cmocka_unit_test(atomics_and_flags_need_memory_that_was_written),
        cmocka_unit_test(a_race_is_found_exactly_where_no_chain_of_waits_orders_it),
        cmocka_unit_test(a_mixed_launch_runs_two_vector_blocks_for_each),
        cmocka_unit_test(a_core_that_has_waited_crashes_at_its_line),
        cmocka_unit_test(a_launch_that_was_stopped_midway_leaves_nothing_behind),
    };

    return cmocka_run_group_tests(tests, build, release);
}
