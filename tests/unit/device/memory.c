/* Global memory, copies, single elements and queues, when they are used rightly. */
#include "base/random.h"
#include "simulator/device/global_memory.h"
#include "simulator/include/optim/launch.h"
#include "tests/support/core_rig.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static void count_up(void *data, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        ((uint8_t *)data)[i] = (uint8_t)(i % 160);
}

static void assert_poisoned(const void *data, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        assert_int_equal(((const uint8_t *)data)[i], RIG_POISON);
}

static void copy(const struct optim_copy *what)
{
    optim_copy(what, HERE);
    optim_barrier(OPTIM_PIPE_ALL, HERE);
}

static void fresh_gm_is_aligned_poisoned_and_unwritten(void)
{
    uint8_t *gm = rig_gm(1000).address;

    assert_int_equal((uintptr_t)gm % 512, 0);
    assert_poisoned(gm, 1024);
    assert_int_equal(gm_count_unwritten(gm, 1000), 1000);
    assert_null(gm_last_writer(gm).file);
    assert_true(gm_contains(gm + 999));
    assert_false(gm_contains(&gm));
    assert_null(gm_allocate((size_t)1 << 40, GM_TEMPORARY, "huge", HERE));
}

static void written_bytes_are_known_exactly(void)
{
    enum { BYTES = 40000 }; /* over two pages of marks */
    uint8_t *gm = rig_gm(BYTES).address;
    uint8_t written[BYTES] = {0};
    struct random random = {1};

    for (int round = 0; round < 500; round++) {
        size_t at = (size_t)random_between(&random, 0, BYTES);
        size_t bytes = (size_t)random_between(&random, 0, (int64_t)(BYTES - at));
        const uint8_t *first = memchr(written + at, 0, bytes);
        size_t unwritten = 0;

        for (size_t i = 0; i < bytes; i++)
            unwritten += !written[at + i];
        assert_int_equal(gm_count_unwritten(gm + at, bytes), unwritten);
        assert_int_equal(gm_first_unwritten(gm + at, bytes),
                         first ? (size_t)(first - written) - at : bytes);
        gm_mark(gm + at, bytes, round % 3 != 0);
        memset(written + at, round % 3 != 0, bytes);
    }
}

static void released_gm_lasts_until_the_call_ends(void)
{
    struct optim_global gm = {.address = gm_allocate(64, GM_TEMPORARY, "temporary", HERE)};

    gm.address[3] = 7;
    gm_release(gm.address);
    assert_ptr_not_equal(rig_gm(64).address, gm.address);
    assert_int_equal(optim_global_get(&gm, 3, OPTIM_UINT8, HERE), 7);
}

static void dirty_ub(void *blocks_seen)
{
    struct optim_local ub = rig_buffer(4096);

    assert_int_equal(optim_block_index(), (*(int *)blocks_seen)++);
    assert_int_equal(optim_block_count(), 50);
    assert_int_equal(ub.address, 0);
    assert_poisoned(rig_bytes(ub), 4096);
    count_up(rig_bytes(ub), 4096);
}

static void every_block_starts_with_poisoned_ub(void **state)
{
    int blocks_seen = 0;

    (void)state;
    assert_int_equal(rig_run(dirty_ub, &blocks_seen, 50)->status, CALL_FINISHED);
    assert_int_equal(blocks_seen, 50);
}

static void a_counted_copy_rounds_down_to_whole_blocks(void)
{
    struct optim_global in = rig_gm(256), out = rig_gm(256);
    struct optim_local ub = rig_buffer(256);
    struct optim_copy load = rig_copy(OPTIM_COPY_COUNT, OPTIM_FLOAT16, UB(ub), GM(in), 47);
    struct optim_copy store = rig_copy(OPTIM_COPY_COUNT, OPTIM_FLOAT16, GM(out), UB(ub), 47);

    count_up(in.address, 256);
    copy(&load);
    copy(&store);
    assert_poisoned(rig_bytes(rig_at(ub, 64)), 192);
    assert_memory_equal(out.address, in.address, 64);
    assert_int_equal(gm_first_unwritten(out.address, 256), 64);
    assert_string_equal(gm_last_writer(out.address).file, "kernel.cpp");
}

static void block_copies_count_lengths_and_gaps_in_blocks(void)
{
    struct optim_global in = rig_gm(1024), out = rig_gm(1024);
    struct optim_local a = rig_buffer(1024), b = rig_buffer(1024);
    struct optim_copy steps[] = {rig_copy(OPTIM_COPY_BLOCKS, OPTIM_FLOAT32, UB(a), GM(in), 2),
                                 rig_copy(OPTIM_COPY_BLOCKS, OPTIM_FLOAT32, UB(b), UB(a), 2),
                                 rig_copy(OPTIM_COPY_BLOCKS, OPTIM_FLOAT32, GM(out), UB(b), 2)};

    count_up(in.address, 1024);
    for (uint32_t i = 0; i < 3; i++) {
        rig_set_rows(&steps[i], 3, i + 1, i + 2);
        copy(&steps[i]);
    }
    for (size_t row = 0; row < 3; row++) {
        assert_memory_equal(out.address + row * 192, in.address + row * 96, 64);
        assert_poisoned(out.address + row * 192 + 64, 128);
    }
    assert_int_equal(gm_count_unwritten(out.address, 1024), 1024 - 3 * 64);
}

/* Two rows of 5 halves, 3 B apart in GM and a block apart in UB. */
static void check_padding(struct optim_padding padding, uint16_t filler[2])
{
    struct optim_global in = rig_gm(23);
    struct optim_local ub = rig_buffer(96);
    struct optim_copy load = rig_copy(OPTIM_COPY_PAD, OPTIM_FLOAT16, UB(ub), GM(in), 10);

    count_up(in.address, 23);
    rig_set_rows(&load, 2, 3, 1);
    load.padding = padding;
    copy(&load);
    for (uint32_t row = 0; row < 2; row++) {
        uint16_t expected[16];

        for (int i = 0; i < 16; i++)
            expected[i] = filler[row];
        memcpy(expected + padding.left, in.address + row * 13, 10);
        assert_memory_equal(rig_bytes(rig_at(ub, row * 64)), expected, 32);
    }
    assert_poisoned(rig_bytes(rig_at(ub, 32)), 32);
}

static void padded_rows_are_filled_as_documented(void)
{
    uint16_t poison = RIG_POISON * 0x101;

    check_padding((struct optim_padding){true, 2, 1, 0x3c00}, (uint16_t[]){0x3c00, 0x3c00});
    check_padding((struct optim_padding){false, 0, 3, 0x3c00}, (uint16_t[]){poison, poison});
    check_padding((struct optim_padding){true, 0, 0, 0x3c00}, (uint16_t[]){0x0100, 0x0e0d});
}

static void a_padded_copy_out_writes_only_its_bytes(void)
{
    struct optim_global out = rig_gm(100);
    struct optim_local ub = rig_buffer(160);
    struct optim_copy store = rig_copy(OPTIM_COPY_PAD, OPTIM_UINT8, GM(out), UB(ub), 33);

    count_up(rig_bytes(ub), 160);
    rig_set_rows(&store, 2, 1, 5);
    copy(&store);
    assert_memory_equal(out.address, rig_bytes(ub), 33);
    assert_poisoned(out.address + 33, 5);
    assert_memory_equal(out.address + 38, rig_bytes(rig_at(ub, 96)), 33);
    assert_int_equal(gm_count_unwritten(out.address, 100), 34);
}

static void empty_calls_touch_nothing(void)
{
    struct optim_global nowhere = {0};
    struct optim_local ub = rig_buffer(32);
    struct optim_copy load = rig_copy(OPTIM_COPY_PAD, OPTIM_UINT8, UB(ub), GM(nowhere), 0);

    copy(&load);
    load.length = (struct optim_field){8, 8};
    rig_set_rows(&load, 0, 0, 0);
    copy(&load);
    optim_vector(&(struct optim_vector){OPTIM_OP_ReduceSum, .to = &ub, .from = {&ub}}, HERE);
    assert_poisoned(rig_bytes(ub), 32);
}

static void single_elements_keep_their_bits_and_their_width(void)
{
    const uint64_t bits = 0x8877665544332211U;

    for (enum optim_dtype dtype = 0; dtype < OPTIM_DTYPE_COUNT; dtype++) {
        size_t size = dtype_size(dtype);
        struct optim_global gm = rig_gm(32);
        struct optim_local ub = rig_buffer(32);

        optim_local_set(&ub, 2, dtype, bits, HERE);
        optim_global_set(&gm, 1, dtype, optim_local_get(&ub, 2, dtype, HERE), HERE);
        assert_int_equal(optim_global_get(&gm, 1, dtype, HERE),
                         bits & UINT64_MAX >> (64 - 8 * size));
        assert_memory_equal(optim_local_element(&ub, 2, dtype, HERE), &bits, size);
        assert_poisoned(gm.address + 2 * size, 32 - 2 * size);
        assert_int_equal(gm_count_unwritten(gm.address, 32), 32 - size);
    }
}

static void stores_through_pointers_count_as_written(void)
{
    uint8_t *gm = rig_gm(16).address;

    optim_raw_access(&gm, sizeof gm, true, __builtin_return_address(0));
    optim_raw_access(gm, 4, false, __builtin_return_address(0));
    optim_raw_access(gm + 8, 8, true, __builtin_return_address(0));
    assert_int_equal(gm_count_unwritten(gm, 8), 8);
    assert_int_equal(gm_count_unwritten(gm + 8, 8), 0);
    assert_true(g_str_has_prefix(gm_last_writer(gm).file, "code:"));
}

static void a_queue_takes_its_slots_in_turn_and_keeps_their_order(void)
{
    uint32_t queue = rig_queue(ROUTE(MTE2, V), 2, 3, 33);

    for (uint32_t turn = 0; turn < 6; turn += 2) {
        struct optim_local a = optim_alloc_tensor(queue, HERE), b = optim_alloc_tensor(queue, HERE);

        assert_int_equal(a.address, turn % 3 * 64);
        assert_int_equal(a.bytes, 64);
        optim_enque(queue, ROUTE(MTE2, V), &b, HERE);
        optim_enque(queue, ROUTE(MTE2, V), &a, HERE);
        assert_int_equal(optim_query_queue(queue, HERE).queued, 2);
        assert_int_equal(optim_query_queue(queue, HERE).free_slots, 1);
        assert_int_equal(optim_deque(queue, ROUTE(MTE2, V), HERE).address, b.address);
        assert_int_equal(optim_deque(queue, ROUTE(MTE2, V), HERE).address, a.address);
        optim_free_tensor(queue, &a, HERE);
        optim_free_tensor(queue, &b, HERE);
    }
}

static void event_ids_are_shared_with_the_queues(void)
{
    uint32_t queue = rig_queue(ROUTE(MTE2, V), 1, 1, 32);
    struct optim_local tensor = optim_alloc_tensor(queue, HERE);

    assert_int_equal(optim_fetch_event(ROUTE(V, MTE2), HERE), 0);
    optim_free_tensor(queue, &tensor, HERE);
    assert_int_equal(optim_fetch_event(ROUTE(V, MTE2), HERE), 1);
    assert_int_equal(optim_allocate_event(ROUTE(V, MTE2), HERE), 1);
    assert_int_equal(optim_allocate_event(ROUTE(V, MTE2), HERE), 2);
    optim_release_event(ROUTE(V, MTE2), 1, HERE);
    assert_int_equal(optim_fetch_event(ROUTE(V, MTE2), HERE), 1);
    assert_int_equal(optim_fetch_event(ROUTE(MTE2, V), HERE), 0);
}

static void a_reduction_may_be_copied_out_at_once(void)
{
    struct optim_global out = rig_gm(2);
    struct optim_local ub = rig_buffer(64);
    struct optim_copy store = rig_copy(OPTIM_COPY_PAD, OPTIM_FLOAT16, GM(out), UB(ub), 2);
    struct optim_vector call = {OPTIM_OP_Duplicate, .to = &ub, .count = 32, .scalar = 0x3c00};

    optim_vector(&call, HERE);
    call.operation = OPTIM_OP_ReduceSum;
    call.from[0] = &ub;
    optim_vector(&call, HERE);
    optim_copy(&store, HERE);
    assert_int_equal(*(uint16_t *)out.address, 0x5000);
}

static void unsupported_kernel(void *went_on)
{
    machine_unsupported(HERE, "Mmad");
    *(bool *)went_on = true;
}

static void an_unsupported_call_stops_the_launch_by_name(void **state)
{
    bool went_on = false;
    const struct outcome *outcome = rig_run(unsupported_kernel, &went_on, 2);

    (void)state;
    assert_false(went_on);
    assert_int_equal(outcome->status, CALL_UNSUPPORTED);
    assert_string_equal(outcome->message, "Mmad");
    assert_string_equal(outcome->at.file, "kernel.cpp");
    assert_int_equal(machine_block(), -1);
}

static void copy_seven_floats(void *unused)
{
    struct optim_global gm = rig_gm(32);
    struct optim_local ub = rig_buffer(64), upper = rig_at(ub, 32);
    struct optim_copy_side sides[] = {GM(gm), UB(ub), UB(upper), GM(gm)};

    (void)unused;
    for (int i = 0; i < 3; i++) {
        struct optim_copy step =
            rig_copy(OPTIM_COPY_COUNT, OPTIM_FLOAT32, sides[i + 1], sides[i], 7);

        optim_copy(&step, HERE);
    }
    assert_int_equal(gm_first_unwritten(gm.address, 32), 0);
}

static void a_copy_of_less_than_a_block_counts_as_truncated(void **state)
{
    const struct outcome *outcome = rig_run(copy_seven_floats, NULL, 1);

    (void)state;
    assert_int_equal(LENGTH(outcome->evidence.sites), 3);
    EACH (const struct site_stats, site, outcome->evidence.sites) {
        assert_int_equal(site->truncated_calls, 1);
        assert_int_equal(site->bytes, 0);
    }
    EACH (const struct fault, fault, outcome->faults)
        assert_int_equal(fault->severity, SEVERITY_WARNING);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(fresh_gm_is_aligned_poisoned_and_unwritten),
        RIG_TEST(written_bytes_are_known_exactly),
        RIG_TEST(released_gm_lasts_until_the_call_ends),
        cmocka_unit_test_teardown(every_block_starts_with_poisoned_ub, rig_teardown),
        RIG_TEST(a_counted_copy_rounds_down_to_whole_blocks),
        cmocka_unit_test_teardown(a_copy_of_less_than_a_block_counts_as_truncated, rig_teardown),
        RIG_TEST(block_copies_count_lengths_and_gaps_in_blocks),
        RIG_TEST(padded_rows_are_filled_as_documented),
        RIG_TEST(a_padded_copy_out_writes_only_its_bytes),
        RIG_TEST(empty_calls_touch_nothing),
        RIG_TEST(single_elements_keep_their_bits_and_their_width),
        RIG_TEST(stores_through_pointers_count_as_written),
        RIG_TEST(a_queue_takes_its_slots_in_turn_and_keeps_their_order),
        RIG_TEST(event_ids_are_shared_with_the_queues),
        RIG_TEST(a_reduction_may_be_copied_out_at_once),
        cmocka_unit_test_teardown(an_unsupported_call_stops_the_launch_by_name, rig_teardown),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
