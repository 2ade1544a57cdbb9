/* See core_rig.h. */
#include "tests/support/core_rig.h"

#include "simulator/device/global_memory.h"
#include "simulator/include/optim/launch.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static struct outcome outcome;
static GPtrArray *allocations; /* NULL outside a call */
static char the_pipe;
static int64_t next_limit;

static void end_call(void)
{
    machine_end(&outcome);
    g_clear_pointer(&allocations, g_ptr_array_unref);
}

int rig_teardown(void **state)
{
    (void)state;
    if (allocations) /* an assertion left the kernel */
        end_call();
    record_clear(&outcome_type, &outcome);
    return 0;
}

void rig_limit(int64_t instructions)
{
    next_limit = instructions;
}

const struct outcome *rig_run(void (*kernel)(void *), void *argument, uint32_t blocks)
{
    struct machine_settings settings = {.chip = chip_find(CHIP_DEFAULT, NULL),
                                        .poison = RIG_POISON,
                                        .instruction_limit = next_limit};

    assert_non_null(settings.chip);
    next_limit = 0;
    rig_teardown(NULL);
    allocations = g_ptr_array_new_with_free_func(gm_release);
    machine_begin(&settings);
    optim_launch("kernel", (struct optim_site){"entry.cpp", 1}, blocks, kernel, argument);
    end_call();
    return &outcome;
}

void rig_run_clean(void (*kernel)(void *), void *argument)
{
    rig_run(kernel, argument, 1);
    EACH (struct fault, fault, outcome.faults)
        fail_msg("line %d: %s", fault->at.line, fault->message);
    assert_int_equal(outcome.status, CALL_FINISHED);
}

static void call_kernel(void *kernel)
{
    (*(void (**)(void))kernel)();
}

void rig_test(void **state)
{
    rig_run_clean(call_kernel, *state);
}

struct optim_global rig_gm(size_t bytes)
{
    void *base = gm_allocate(bytes, GM_ARGUMENT, "x", HERE);

    assert_non_null(base);
    g_ptr_array_add(allocations, base);
    return (struct optim_global){.address = base};
}

struct optim_local rig_buffer(uint32_t bytes)
{
    return optim_init_buffer(&the_pipe, bytes, HERE);
}

uint32_t rig_queue(struct optim_route route, int depth, int slots, uint32_t bytes)
{
    return optim_init_queue(&the_pipe, (struct optim_queue_plan){route, depth, slots, bytes}, HERE);
}

struct optim_local rig_at(struct optim_local tensor, uint32_t byte_offset)
{
    tensor.address += byte_offset;
    return tensor;
}

void *rig_bytes(struct optim_local tensor)
{
    return optim_ub() + tensor.address;
}

struct optim_copy rig_copy(enum optim_copy_form form, enum optim_dtype dtype,
                           struct optim_copy_side to, struct optim_copy_side from, uint32_t length)
{
    return (struct optim_copy){form, dtype, to, from, .rows = {1, 1}, .length = {length, length}};
}

void rig_set_rows(struct optim_copy *copy, uint32_t rows, uint32_t from_gap, uint32_t to_gap)
{
    copy->rows = (struct optim_field){rows, rows};
    copy->from_gap = (struct optim_field){from_gap, from_gap};
    copy->to_gap = (struct optim_field){to_gap, to_gap};
}
