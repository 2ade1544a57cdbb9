/* Each check of the device, with a faulty kernel and its mended twin. */
#include "simulator/include/optim/launch.h"
#include "tests/support/core_rig.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

/* Where the fault must show. */
#define BLAMED ((struct optim_site){"blamed.cpp", 7})

/* Each kernel takes a number that makes it right or wrong. */
struct check {
    const char *name;
    void (*kernel)(int n);
    int mended;
    int faulty;
    enum fault_kind kind;
    enum { WARNS, FAILS, STOPS } effect;
    const char *words;
};

static void copy_bytes(struct optim_copy_side to, struct optim_copy_side from, int bytes,
                       struct optim_site site)
{
    struct optim_copy copy = rig_copy(OPTIM_COPY_PAD, OPTIM_UINT8, to, from, (uint32_t)bytes);

    optim_copy(&copy, site);
}

static void add(struct optim_local to, struct optim_local from, int count, struct optim_site site)
{
    optim_vector(&(struct optim_vector){OPTIM_OP_Add, OPTIM_FLOAT32, OPTIM_FLOAT32, &to,
                                        .from = {&from, &from}, .count = count},
                 site);
}

static void load_from_100_bytes(int n)
{
    struct optim_global gm = rig_gm(100);
    struct optim_local ub = rig_buffer(1024);

    copy_bytes(UB(ub), GM(gm), n, BLAMED);
    assert_int_equal(((uint8_t *)rig_bytes(ub))[n - 1], RIG_POISON);
}

static void store_into_100_bytes(int n)
{
    struct optim_global gm = rig_gm(100);
    struct optim_local ub = rig_buffer(1024);

    copy_bytes(GM(gm), UB(ub), n, BLAMED);
}

static void read_element(int n)
{
    struct optim_global gm = rig_gm(512);

    optim_global_get(&gm, (uint64_t)n, OPTIM_FLOAT32, BLAMED);
}

static void load_rows_with_gap(int n)
{
    struct optim_global gm = rig_gm(512);
    struct optim_local ub = rig_buffer(64);
    struct optim_copy copy = rig_copy(OPTIM_COPY_PAD, OPTIM_UINT8, UB(ub), GM(gm), 32);

    rig_set_rows(&copy, 2, (uint32_t)n, 0);
    optim_copy(&copy, BLAMED);
}

static void read_unset_global(int n)
{
    struct optim_global gm = n ? (struct optim_global){0} : rig_gm(4);

    optim_global_get(&gm, 0, OPTIM_FLOAT32, BLAMED);
}

static void add_in_16_floats(int n)
{
    add(rig_buffer(64), rig_buffer(1 << 16), n, BLAMED);
}

static void set_in_slot(int n)
{
    struct optim_local slot = optim_alloc_tensor(rig_queue(ROUTE(MTE2, V), 1, 2, 64), HERE);

    optim_local_set(&slot, (uint32_t)n, OPTIM_FLOAT16, 0, BLAMED);
}

static void use_unset_local(int n)
{
    struct optim_local ub = rig_buffer(32);

    add(n ? (struct optim_local){0} : ub, ub, 8, BLAMED);
}

static void add_at_offset(int n)
{
    add(rig_buffer(64), rig_at(rig_buffer(128), (uint32_t)n), 8, BLAMED);
}

static void load_at_offset(int n)
{
    struct optim_global gm = {.address = rig_gm(64).address + 3};
    struct optim_local ub = rig_at(rig_buffer(128), (uint32_t)n);

    copy_bytes(UB(ub), GM(gm), 8, BLAMED);
}

static void load_count(int n)
{
    struct optim_global gm = rig_gm(64);
    struct optim_local ub = rig_buffer(64);
    struct optim_copy copy = rig_copy(OPTIM_COPY_COUNT, OPTIM_FLOAT32, UB(ub), GM(gm), (uint32_t)n);

    optim_copy(&copy, BLAMED);
}

static void sum_to_offset(int n)
{
    struct optim_local from = rig_buffer(64), to = rig_at(from, (uint32_t)n);

    optim_vector(&(struct optim_vector){OPTIM_OP_ReduceSum, OPTIM_FLOAT32, OPTIM_FLOAT32, &to,
                                        .from = {&from}, .count = 16},
                 BLAMED);
}

static void maximum_with_one_block_of_work(int n)
{
    struct optim_local work = rig_buffer(32), data = rig_buffer(4096);

    optim_vector(&(struct optim_vector){OPTIM_OP_ReduceMax, OPTIM_FLOAT32, OPTIM_FLOAT32, &data,
                                        .from = {&data}, .count = n, .work = &work},
                 BLAMED);
}

static void add_shifted(int n)
{
    struct optim_local ub = rig_at(rig_buffer(4096), 1024);

    add(rig_at(ub, (uint32_t)n), ub, 256, BLAMED);
}

static void widen_from_offset(int n)
{
    struct optim_local to = rig_buffer(1024), from = rig_at(to, (uint32_t)n);

    optim_vector(&(struct optim_vector){OPTIM_OP_Cast, OPTIM_FLOAT32, OPTIM_FLOAT16, &to,
                                        .from = {&from}, .count = 256},
                 BLAMED);
}

static void cast(enum optim_dtype to, enum optim_dtype from, int mode)
{
    struct optim_local ub = rig_buffer(32);

    optim_vector(&(struct optim_vector){OPTIM_OP_Cast, to, from, &ub, .from = {&ub}, .count = 8,
                                        .rounding = mode},
                 BLAMED);
}

static void cast_to_bfloat16(int n)
{
    cast(OPTIM_BFLOAT16, OPTIM_FLOAT32, n);
}

static void dequantise(int n)
{
    if (n)
        optim_set_deq_scale(1);
    cast(OPTIM_FLOAT16, OPTIM_INT32, OPTIM_ROUND_NONE);
}

/* A DataCopyPad of one float, with whatever `change` sets. */
static void load_changed(struct optim_copy change)
{
    struct optim_global gm = rig_gm(1 << 17);
    struct optim_local ub = rig_buffer(1 << 17);
    struct optim_copy copy = rig_copy(OPTIM_COPY_PAD, OPTIM_FLOAT32, UB(ub), GM(gm), 4);

    copy.rows = change.rows.asked ? change.rows : copy.rows;
    copy.length = change.length.asked ? change.length : copy.length;
    copy.padding = change.padding;
    optim_copy(&copy, BLAMED);
}

static void load_rows(int n)
{
    load_changed((struct optim_copy){.rows = {(uint16_t)n, n}});
}

static void load_with_16_bit_length(int n)
{
    load_changed((struct optim_copy){.length = {(uint16_t)n, n}});
}

static void load_length(int n)
{
    load_changed((struct optim_copy){.length = {(uint32_t)n, (uint32_t)n}});
}

static void pad_right(int n)
{
    load_changed((struct optim_copy){.padding = {true, 0, (uint8_t)n, 0}});
}

static char a_pipe;

static uint32_t init_queue(int slots, uint32_t bytes)
{
    return optim_init_queue(&a_pipe, (struct optim_queue_plan){ROUTE(MTE2, V), 1, slots, bytes},
                            BLAMED);
}

static void double_buffer(int n)
{
    init_queue(2, (uint32_t)n);
}

static void make_buffers(int n)
{
    for (int i = 0; i < n; i++)
        optim_init_buffer(&a_pipe, 32, BLAMED);
}

static void make_slots(int n)
{
    init_queue(4, 32);
    init_queue(n - 4, 32);
}

static void take_turns_in_nine_queues(int n)
{
    for (int i = 0; i < 9; i++) {
        uint32_t queue = init_queue(1, 32);
        struct optim_local tensor = optim_alloc_tensor(queue, HERE);

        optim_free_tensor(queue, &tensor, BLAMED);
        if (i < n)
            continue;
        optim_free_all_events(queue, HERE);
    }
}

static void enque_twice_at_depth(int n)
{
    uint32_t queue = rig_queue(ROUTE(MTE2, V), n, 2, 32);

    for (int i = 0; i < 2; i++) {
        struct optim_local tensor = optim_alloc_tensor(queue, HERE);

        optim_enque(queue, ROUTE(MTE2, V), &tensor, BLAMED);
    }
}

static void take_from_two_slots(int n)
{
    uint32_t queue = rig_queue(ROUTE(MTE2, V), 1, 2, 32);

    for (int i = 0; i < n; i++)
        optim_alloc_tensor(queue, BLAMED);
}

static void deque_after_one_enque(int n)
{
    uint32_t queue = rig_queue(ROUTE(MTE2, V), 1, 1, 32);
    struct optim_local tensor = optim_alloc_tensor(queue, HERE);

    optim_enque(queue, ROUTE(MTE2, V), &tensor, HERE);
    for (int i = 0; i < n; i++)
        optim_deque(queue, ROUTE(MTE2, V), BLAMED);
}

static void free_times(int n)
{
    uint32_t queue = rig_queue(ROUTE(MTE2, V), 1, 1, 32);
    struct optim_local tensor = optim_alloc_tensor(queue, HERE);

    for (int i = 0; i < n; i++)
        optim_free_tensor(queue, &tensor, BLAMED);
}

static void free_into_queue(int n)
{
    uint32_t queues[] = {rig_queue(ROUTE(MTE2, V), 1, 1, 32), rig_queue(ROUTE(V, MTE3), 1, 1, 32)};
    struct optim_local tensor = optim_alloc_tensor(queues[0], HERE);

    optim_free_tensor(queues[n], &tensor, HERE);
    optim_alloc_tensor(queues[0], BLAMED);
}

static void use_queue_after_reset(int n)
{
    uint32_t queue = rig_queue(ROUTE(MTE2, V), 1, 1, 32);

    optim_pipe_reset(HERE);

    uint32_t again = rig_queue(ROUTE(MTE2, V), 1, 1, 32);

    optim_alloc_tensor(n ? queue : again, BLAMED);
}

static void use_queue_beside_a_second_pipe(int n)
{
    uint32_t queue = rig_queue(ROUTE(MTE2, V), 1, 1, 32);

    optim_pipe_open(&a_pipe, HERE);
    make_buffers(n);
    optim_alloc_tensor(queue, BLAMED);
}

static void wait_for_id(int n)
{
    optim_set_flag(ROUTE(MTE2, V), 1, HERE);
    optim_wait_flag(ROUTE(MTE2, V), n, BLAMED);
}

static void set_times_and_wait(int n)
{
    for (int i = 0; i < n; i++)
        optim_set_flag(ROUTE(V, MTE3), 0, BLAMED);
    for (int i = 0; i < n; i++)
        optim_wait_flag(ROUTE(V, MTE3), 0, HERE);
}

static void set_and_wait_times(int n)
{
    optim_set_flag(ROUTE(V, MTE3), 0, BLAMED);
    for (int i = 0; i < n; i++)
        optim_wait_flag(ROUTE(V, MTE3), 0, HERE);
}

/* Two tiles through one slot. 1 leaves out EnQue and DeQue, and 2 FreeTensor and AllocTensor. */
static void pipeline_without(int n)
{
    struct optim_global gm = rig_gm(32);
    struct optim_local result = rig_buffer(32);
    uint32_t queue = rig_queue(ROUTE(MTE2, V), 1, 1, 32);
    struct optim_local tile = optim_alloc_tensor(queue, HERE);

    for (int turn = 0; turn < 2; turn++) {
        copy_bytes(UB(tile), GM(gm), 32, BLAMED);
        if (n != 1) {
            optim_enque(queue, ROUTE(MTE2, V), &tile, HERE);
            tile = optim_deque(queue, ROUTE(MTE2, V), HERE);
        }
        add(result, tile, 8, BLAMED);
        if (n != 2) {
            optim_free_tensor(queue, &tile, HERE);
            tile = optim_alloc_tensor(queue, HERE);
        }
    }
}

#define BOUNDS FAULT_OUT_OF_BOUNDS
#define LIMIT FAULT_API_LIMIT

/* clang-format off */
static const struct check checks[] = {
    {"a read within the padding is a warning", load_from_100_bytes, 100, 512, BOUNDS, WARNS, "412 B past the end of x"},
    {"a read beyond the padding fails", load_from_100_bytes, 100, 513, BOUNDS, FAILS, "0 to 512 of x"},
    {"a write to the end of the block is a warning", store_into_100_bytes, 100, 128, BOUNDS, WARNS, "28 B past"},
    {"a write beyond the block fails", store_into_100_bytes, 100, 129, BOUNDS, FAILS, "writes bytes 0 to 128"},
    {"an element past the end fails", read_element, 127, 128, BOUNDS, FAILS, "GetValue on core 0"},
    {"an element before the start fails", read_element, 0, -1, BOUNDS, FAILS, "-4 to -1"},
    {"a wild index stops the launch", read_element, 0, INT_MAX, BOUNDS, STOPS, "far from any"},
    {"the last row counts for bounds", load_rows_with_gap, 448, 449, BOUNDS, FAILS, "0 to 512"},
    {"a wild gap stops the launch", load_rows_with_gap, 0, -32, BOUNDS, STOPS, "which has 512"},
    {"an unset GlobalTensor is named", read_unset_global, 0, 1, BOUNDS, STOPS, "SetGlobalBuffer"},
    {"an operand stays in its buffer", add_in_16_floats, 16, 17, BOUNDS, FAILS, "InitBuffer at kernel.cpp:"},
    {"leaving UB stops the launch", add_in_16_floats, 16, 1 << 20, BOUNDS, STOPS, "that has 64"},
    {"a slot does not reach into the next", set_in_slot, 31, 32, BOUNDS, FAILS, "64 to 65"},
    {"a negative index in UB stops the launch", set_in_slot, 0, -1, BOUNDS, STOPS, "-2 to -1"},
    {"an unset LocalTensor is named", use_unset_local, 0, 1, BOUNDS, STOPS, "no buffer"},
    {"a work tensor must be large enough", maximum_with_one_block_of_work, 256, 257, BOUNDS, FAILS, "writes bytes 0 to 39"},
    {"vector operands are aligned", add_at_offset, 32, 16, FAULT_MISALIGNED, FAILS, "source 16 B past"},
    {"copies are aligned in UB only", load_at_offset, 32, 8, FAULT_MISALIGNED, FAILS, "destination 8 B past"},
    {"a sum needs only its own alignment", sum_to_offset, 4, 2, FAULT_MISALIGNED, FAILS, "4 B boundary"},
    {"a copy of less than a block is pointed out", load_count, 8, 7, FAULT_MISALIGNED, WARNS, "moves nothing"},
    {"UB holds 192 KiB", double_buffer, 98304, 98305, FAULT_BUFFER_OVERFLOW, STOPS, "196672 B"},
    {"a size near 4 GiB does not wrap", double_buffer, 32, -1, FAULT_BUFFER_OVERFLOW, STOPS, "4294967296"},
    {"operands coincide fully or not at all", add_shifted, 0, -32, LIMIT, FAILS, "partly overlaps"},
    {"a destination may trail but not lead", add_shifted, -256, 256, LIMIT, FAILS, "256 B apart"},
    {"widening in place needs the upper half", widen_from_offset, 512, 0, LIMIT, FAILS, "partly overlaps"},
    {"a count is not negative", add_in_16_floats, 0, -3, LIMIT, STOPS, "count of -3"},
    {"a cast needs a mode that its types allow", cast_to_bfloat16, OPTIM_ROUND_RINT, OPTIM_ROUND_NONE, LIMIT, STOPS, "Use CAST_RINT"},
    {"int32 to half needs a scale", dequantise, 1, 0, FAULT_UNINITIALIZED, FAILS, "SetDeqScale"},
    {"a copy has at most 4095 rows", load_rows, 4095, 4096, LIMIT, FAILS, "limit is 4095"},
    {"a field that wraps is reported", load_with_16_bit_length, 65532, 65536, LIMIT, FAILS, "blockLen of 65536"},
    {"a row has a greatest length", load_length, 4, -4, LIMIT, STOPS, "2097151"},
    {"a row is whole elements", load_length, 8, 7, LIMIT, FAILS, "counts bytes"},
    {"padding is at most a block", pad_right, 8, 9, LIMIT, FAILS, "36 B"},
    {"a kernel has at most 64 buffers", make_buffers, 64, 65, LIMIT, STOPS, "65 buffers"},
    {"a position has at most 8 buffers", make_slots, 8, 9, LIMIT, FAILS, "more than 8"},
    {"a queue has a buffer", make_slots, 5, 4, LIMIT, STOPS, "0 buffers"},
    {"FreeAllEvent must come in time", take_turns_in_nine_queues, 7, 8, LIMIT, FAILS, "event id for V_MTE2"},
    {"a queue holds no more than its depth", enque_twice_at_depth, 2, 1, LIMIT, STOPS, "depth 1"},
    {"a tensor is freed once", free_times, 1, 2, LIMIT, STOPS, "already free"},
    {"Reset ends a queue", use_queue_after_reset, 0, 1, LIMIT, STOPS, "InitBuffer again"},
    {"a second TPipe takes UB only when it is used", use_queue_beside_a_second_pipe, 0, 1, LIMIT, STOPS, "second TPipe"},
    {"event ids run to 7", wait_for_id, 1, 8, LIMIT, STOPS, "event id 8"},
    {"a flag is not set twice", set_times_and_wait, 1, 2, LIMIT, WARNS, "still set"},
    {"a flag is not left set", set_and_wait_times, 1, 0, LIMIT, WARNS, "next kernel"},
    {"AllocTensor needs a free slot", take_from_two_slots, 2, 3, FAULT_DEADLOCK, STOPS, "FreeTensor"},
    {"DeQue needs an EnQue", deque_after_one_enque, 1, 2, FAULT_DEADLOCK, STOPS, "is empty"},
    {"a tensor goes back to its own queue", free_into_queue, 0, 1, FAULT_DEADLOCK, STOPS, "MTE3_V"},
    {"a wait needs its set", wait_for_id, 1, 2, FAULT_DEADLOCK, STOPS, "MTE2_V 2"},
    {"EnQue and DeQue order the copy first", pipeline_without, 0, 1, FAULT_PIPE_HAZARD, FAILS, "Add"},
    {"FreeTensor holds the next copy back", pipeline_without, 0, 2, FAULT_PIPE_HAZARD, FAILS, "writes UB"},
};
/* clang-format on */

struct attempt {
    const struct check *check;
    int n;
};

static void attempt_kernel(void *data)
{
    const struct attempt *attempt = data;

    attempt->check->kernel(attempt->n);
}

static void run_check(void **state)
{
    const struct check *check = *state;
    const struct fault *found = NULL;

    rig_run_clean(attempt_kernel, &(struct attempt){check, check->mended});

    const struct outcome *outcome =
        rig_run(attempt_kernel, &(struct attempt){check, check->faulty}, 1);

    EACH (struct fault, fault, outcome->faults)
        if (!found && fault->kind == check->kind && strcmp(fault->at.file, BLAMED.file) == 0)
            found = fault;
    if (!found || !strstr(found->message, check->words)) {
        fail_msg("expected '%s', but got: %s", check->words, found ? found->message : "no fault");
        return;
    }
    assert_int_equal(found->at.line, BLAMED.line);
    assert_int_equal(found->severity, check->effect == WARNS ? SEVERITY_WARNING : SEVERITY_ERROR);
    assert_int_equal(outcome->status, check->effect == STOPS ? CALL_ABORTED : CALL_FINISHED);
}

static void count_blocks(void *count)
{
    ++*(int *)count;
}

static void a_launch_needs_a_block(void **state)
{
    int count = 0;
    const struct outcome *outcome = rig_run(count_blocks, &count, 0);

    (void)state;
    assert_int_equal(outcome->status, CALL_ABORTED);
    assert_int_equal(AT(outcome->faults, struct fault, 0)->kind, FAULT_API_LIMIT);
    assert_string_equal(AT(outcome->faults, struct fault, 0)->at.file, "entry.cpp");
    assert_int_equal(optim_launch("next", HERE, 1, count_blocks, &count), 1);
    assert_int_equal(count, 0);
}

int main(void)
{
    struct CMUnitTest tests[G_N_ELEMENTS(checks) + 1] = {
        cmocka_unit_test_teardown(a_launch_needs_a_block, rig_teardown)};

    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++)
        tests[i + 1] =
            (struct CMUnitTest){checks[i].name, run_check, NULL, rig_teardown, (void *)&checks[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
