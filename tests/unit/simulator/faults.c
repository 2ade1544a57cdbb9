/* Pipe hazards and races between cores, each as a faulty stream and its mended twin. */
#include "simulator/faults/faults.h"
#include "base/random.h"
#include "tests/support/stream.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static void assert_no_fault(void)
{
    const struct outcome *outcome = stream_end();

    if (outcome->faults)
        fail_msg("%s", AT(outcome->faults, struct fault, 0)->message);
}

/* Ends the stream, which must have just this fault, for one cause or several. The first message
 * has each of the `phrases`. */
static void assert_only(enum fault_kind kind, enum severity severity, int line,
                        const char *const *phrases)
{
    const struct outcome *outcome = stream_end();

    assert_non_null(outcome->faults);
    EACH (const struct fault, each, outcome->faults) {
        assert_int_equal(each->kind, kind);
        assert_int_equal(each->severity, severity);
        assert_int_equal(each->at.line, line);
    }

    const struct fault *fault = array_begin(outcome->faults);

    for (; *phrases; phrases++)
        if (!strstr(fault->message, *phrases))
            fail_msg("no '%s' in: %s", *phrases, fault->message);
}

#define SAYING(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Runs `kernel` without its mend, which must give this error, and then with it. */
static void assert_twins(void (*kernel)(bool mended), enum fault_kind kind, int line,
                         const char *const *phrases)
{
    kernel(false);
    assert_only(kind, SEVERITY_ERROR, line, phrases);
    kernel(true);
    assert_no_fault();
}

static void a_fault_is_listed_once_for_its_line(void **state)
{
    (void)state;
    stream_begin(NULL, false);
    for (int i = 0; i < 3; i++) {
        g_autofree char *file = g_strdup("kernel.cpp");

        fault_report(FAULT_MISALIGNED, SEVERITY_ERROR, (struct optim_site){file, 4}, "turn %d", i);
    }
    assert_only(FAULT_MISALIGNED, SEVERITY_ERROR, 4, SAYING("turn 0"));
}

static void use_after_load(bool mended)
{
    stream_kernel(2);
    stream_block();
    load(1, ub(0, KIB), gm(0, 0, KIB));
    if (mended)
        hand_over(PIPE_LOAD, PIPE_VECTOR);
    unary(2, ub(2 * KIB, 32), ub(KIB - 32, 32));
}

static void using_a_tensor_before_its_load_is_waited_for_is_an_error(void **state)
{
    (void)state;
    assert_twins(use_after_load, FAULT_PIPE_HAZARD, 2,
                 SAYING("core 1", "kernel.cpp:1", "EnQue", "HardEvent::MTE2_V"));
}

static void reload_while_in_use(bool mended)
{
    stream_kernel(1);
    unary(1, ub(2 * KIB, KIB), ub(0, KIB));
    if (mended)
        hand_over(PIPE_VECTOR, PIPE_LOAD);
    load(2, ub(0, KIB), gm(0, 0, KIB));
}

static void refilling_a_buffer_that_is_still_read_is_an_error(void **state)
{
    (void)state;
    assert_twins(reload_while_in_use, FAULT_PIPE_HAZARD, 2,
                 SAYING("kernel.cpp:1", "FreeTensor", "HardEvent::V_MTE2"));
}

static void flag_set_too_early(bool mended)
{
    stream_kernel(1);
    unary(1, ub(0, KIB), ub(0, KIB));
    if (!mended)
        set_flag(PIPE_VECTOR, PIPE_STORE, 0);
    unary(2, ub(0, KIB), ub(0, KIB));
    set_flag(PIPE_VECTOR, PIPE_STORE, 0);
    wait_flag(PIPE_VECTOR, PIPE_STORE, 0);
    store(3, gm(2, 0, KIB), ub(0, KIB));
}

static void a_flag_covers_only_what_came_before_its_set(void **state)
{
    (void)state;
    assert_twins(flag_set_too_early, FAULT_PIPE_HAZARD, 3, SAYING("kernel.cpp:2", "V_MTE3"));
}

static void barrier_between_pipes(bool mended)
{
    stream_kernel(1);
    load(1, ub(0, KIB), gm(0, 0, KIB));
    barrier(mended ? PIPE_COUNT : PIPE_LOAD);
    store(2, gm(2, 0, KIB), ub(0, KIB));
}

static void a_barrier_on_one_pipe_does_not_hold_up_another(void **state)
{
    (void)state;
    assert_twins(barrier_between_pipes, FAULT_PIPE_HAZARD, 2, SAYING("MTE2_MTE3"));
}

static void chain_through_vector(bool mended)
{
    stream_kernel(1);
    load(1, ub(0, KIB), gm(0, 0, KIB));
    if (mended)
        hand_over(PIPE_LOAD, PIPE_VECTOR);
    hand_over(PIPE_VECTOR, PIPE_STORE);
    store(2, gm(2, 0, KIB), ub(0, KIB));
}

static void order_passes_along_a_chain_of_flags(void **state)
{
    (void)state;
    assert_twins(chain_through_vector, FAULT_PIPE_HAZARD, 2, SAYING("kernel.cpp:1"));
}

static void overlapping_loads(bool mended)
{
    stream_kernel(1);
    load(1, ub(0, KIB), gm(0, 0, KIB));
    if (mended)
        barrier(PIPE_LOAD);
    load(2, ub(512, KIB), gm(1, 0, KIB));
    hand_over(PIPE_LOAD, PIPE_VECTOR);
    unary(3, ub(4 * KIB, KIB), ub(0, KIB));
}

/* The third load is ordered after the others, so the store sees only its data if it covers theirs.
 */
static void overlapping_loads_overwritten(bool covers_all)
{
    stream_kernel(1);
    load(1, ub(0, KIB), gm(0, 0, KIB));
    load(2, ub(0, KIB), gm(1, 0, KIB));
    barrier(PIPE_LOAD);
    load(3, ub(0, covers_all ? KIB : 512), gm(1, 0, covers_all ? KIB : 512));
    hand_over(PIPE_LOAD, PIPE_STORE);
    store(4, gm(2, 0, KIB), ub(0, KIB));
}

static void overlapping_stores(bool mended)
{
    stream_kernel(1);
    store(1, strided(gm(2, 0, 64), 4, 200), ub(0, 256));
    store(2, strided(gm(2, 64, 64), 4, 200), ub(0, 256));
    if (mended)
        barrier(PIPE_STORE);
    store(3, gm(2, 520, 32), ub(0, 32));
}

static void overlapping_copies_on_one_pipe_need_a_barrier(void **state)
{
    (void)state;
    assert_twins(overlapping_loads, FAULT_PIPE_HAZARD, 2, SAYING("PipeBarrier<PIPE_MTE2>"));
    assert_twins(overlapping_loads_overwritten, FAULT_PIPE_HAZARD, 2, SAYING("kernel.cpp:1"));
    assert_twins(overlapping_stores, FAULT_PIPE_HAZARD, 3,
                 SAYING("kernel.cpp:2", "PipeBarrier<PIPE_MTE3>"));
}

static void read_back_from_gm(bool mended)
{
    stream_kernel(1);
    store(1, gm(3, 0, KIB), ub(0, KIB));
    if (mended)
        hand_over(PIPE_STORE, PIPE_LOAD);
    load(2, ub(2 * KIB, KIB), gm(3, 0, KIB));
}

static void overwrite_gm_being_read(bool mended)
{
    stream_kernel(1);
    load(1, ub(2 * KIB, KIB), gm(0, 0, KIB));
    if (mended)
        hand_over(PIPE_LOAD, PIPE_STORE);
    store(2, gm(0, 0, KIB), ub(0, KIB));
}

static void gm_that_one_core_both_stores_and_loads_needs_a_flag(void **state)
{
    (void)state;
    assert_twins(read_back_from_gm, FAULT_PIPE_HAZARD, 2, SAYING("reads GM", "MTE3_MTE2"));
    assert_twins(overwrite_gm_being_read, FAULT_PIPE_HAZARD, 2, SAYING("writes GM", "MTE2_MTE3"));
}

static void vector_after_vector(bool automatic)
{
    stream_begin(NULL, !automatic);
    stream_launch(1);
    stream_block();
    unary(1, ub(0, KIB), ub(KIB, KIB));
    binary(2, ub(0, KIB), ub(0, KIB), ub(0, KIB));
    barrier(PIPE_VECTOR);
    unary(3, ub(0, KIB), ub(0, KIB));
}

static void scalar_after_vector(bool automatic)
{
    stream_begin(NULL, !automatic);
    stream_launch(1);
    stream_block();
    get_value(1, ub(0, 4));
    unary(2, ub(0, KIB), ub(KIB, KIB));
    get_value(1, ub(0, 4));
}

static void store_after_scalar(bool automatic)
{
    stream_begin(NULL, !automatic);
    stream_launch(1);
    stream_block();
    set_value(1, ub(0, 4));
    hand_over(PIPE_SCALAR, PIPE_STORE);
    store(2, gm(2, 0, 32), ub(0, 32));
    set_value(3, ub(32, 4));
    store(4, gm(2, 32, 32), ub(32, 32));
}

static void what_the_compiler_orders_is_an_error_only_with_its_option_off(void **state)
{
    (void)state;
    assert_twins(vector_after_vector, FAULT_PIPE_HAZARD, 2, SAYING("PipeBarrier<PIPE_V>"));
    assert_twins(scalar_after_vector, FAULT_PIPE_HAZARD, 1, SAYING("is off", "HardEvent::V_S"));
    assert_twins(store_after_scalar, FAULT_PIPE_HAZARD, 4, SAYING("HardEvent::S_MTE3"));
}

static void wait_by_reading(bool mended)
{
    stream_kernel(1);
    load(1, ub(0, KIB), gm(0, 0, KIB));
    get_value(2, ub(mended ? 0 : KIB, 4));
    unary(3, ub(0, KIB), ub(0, KIB));
}

static void a_scalar_read_of_a_load_orders_what_is_issued_after_it(void **state)
{
    (void)state;
    assert_twins(wait_by_reading, FAULT_PIPE_HAZARD, 3, SAYING("kernel.cpp:1"));
}

static void a_correct_pipeline_has_no_fault_however_it_is_buffered(void **state)
{
    (void)state;
    for (int sets = 1; sets <= 2; sets++) {
        stream_begin(NULL, false);
        stream_add((struct add_plan){7, 100, 1000, 4 * KIB, sets});
        stream_add((struct add_plan){50, 100, 1000, 4 * KIB, sets});
        assert_no_fault();
    }
}

static void store_shares(bool exact)
{
    for (uint64_t block = 0; block < 2; block++) {
        if (block)
            stream_block();
        store(1, gm(2, block * 1000, 512), ub(0, 512));
        store(2, gm(2, block * 1000 + 512, exact ? 488 : 512), ub(512, 512));
    }
}

static void rounded_up_tail(bool mended)
{
    stream_kernel(2);
    store_shares(mended);
}

static void a_tail_rounded_up_into_the_next_core_is_an_error(void **state)
{
    (void)state;
    assert_twins(rounded_up_tail, FAULT_CORE_RACE, 1,
                 SAYING("On core 1", "kernel.cpp:2", "on core 0", "DataCopyPad"));
}

static void cores_that_write_equal_values_get_a_warning(void **state)
{
    (void)state;
    stream_kernel(2);
    stream_keep_values();
    store_shares(false);
    assert_only(FAULT_CORE_RACE, SEVERITY_WARNING, 1, SAYING("changed no value"));

    stream_begin(NULL, false);
    stream_keep_values();
    stream_launch(3);
    for (int block = 0; block < 3; block++) {
        stream_block();
        set_value(1, gm(2, 0, 4));
        set_value(1, gm(2, 4, 4));
        get_value(2, gm(2, 0, 4));
    }
    assert_only(FAULT_CORE_RACE, SEVERITY_WARNING, 1, SAYING("changed no value"));
}

static void next_core_or_launch(bool mended)
{
    if (mended)
        stream_launch(2);
    stream_block();
}

static void read_after_other_core(bool mended)
{
    stream_kernel(2);
    store(1, gm(3, 0, 64), ub(0, 64));
    next_core_or_launch(mended);
    get_value(2, gm(3, 60, 4));
}

static void write_after_other_core(bool mended)
{
    stream_kernel(2);
    load(1, ub(0, 128), gm(0, 0, 128));
    next_core_or_launch(mended);
    store(2, gm(0, 64, 64), ub(0, 64));
}

static void reading_what_another_core_writes_is_an_error_in_either_order(void **state)
{
    (void)state;
    assert_twins(read_after_other_core, FAULT_CORE_RACE, 2, SAYING("kernel.cpp:1", "two launches"));
    assert_twins(write_after_other_core, FAULT_CORE_RACE, 2, SAYING("kernel.cpp:1 reads"));
}

static void update_row(uint64_t row, uint64_t read_bytes)
{
    load(1, ub(0, 128), gm(0, row * 100, read_bytes));
    barrier(PIPE_COUNT);
    store(2, gm(0, row * 100, 100), ub(0, 128));
}

static void updating_in_place_is_no_error_even_if_loads_are_rounded_up(void **state)
{
    (void)state;
    for (uint64_t first = 0; first < 2; first++) {
        stream_kernel(2);
        update_row(first, 100);
        stream_block();
        update_row(1 - first, 100);
        assert_no_fault();

        stream_kernel(2);
        update_row(first, 128);
        stream_block();
        update_row(1 - first, 128);
        assert_only(FAULT_CORE_RACE, SEVERITY_WARNING, first ? 1 : 2, SAYING("padding"));
    }
}

static void scalar_stores(bool mended)
{
    stream_kernel(2);
    set_value(1, gm(2, 0, 4));
    stream_block();
    set_value(2, gm(2, mended ? 64 : 60, 4));
}

static void scalar_tail_before_a_copy(bool mended)
{
    stream_kernel(2);
    if (mended)
        store(1, gm(2, 0, 4), ub(0, 32));
    else
        set_value(1, gm(2, 0, 4));
    stream_block();
    store(2, gm(2, 4, 32), ub(0, 32));
}

static void a_scalar_store_into_a_line_that_another_core_writes_is_an_error(void **state)
{
    (void)state;
    assert_twins(scalar_stores, FAULT_CORE_RACE, 2, SAYING("64 B line", "kernel.cpp:1", "core 0"));
    assert_twins(scalar_tail_before_a_copy, FAULT_CORE_RACE, 2, SAYING("64 B line"));
}

static void scalar_loop(bool mended)
{
    stream_kernel(2);
    for (uint64_t at = 1024; at < 2048; at += 4)
        set_value(1, gm(2, at + 8, 4));
    stream_block();
    for (uint64_t at = 0; at < (mended ? 1024 : 1028); at += 4)
        set_value(2, gm(2, at, 4));
}

static void a_loop_of_scalar_stores_is_checked_to_its_last_turn(void **state)
{
    (void)state;
    assert_twins(scalar_loop, FAULT_CORE_RACE, 2, SAYING("64 B line"));
}

enum { ARENA = 96 * KIB };

/* Marks the span's bytes with bit `who`, and says whether another had marked any in `against`. */
static bool mark(uint8_t *marks, const uint8_t *against, uint64_t offset, struct span span, int who)
{
    bool met = false;

    for (uint64_t run = 0; run < span.count; run++)
        for (uint64_t at = offset + run * span.pitch, end = at + span.bytes; at < end; at++) {
            met |= (against[at] & ~(1 << who)) != 0;
            marks[at] |= (uint8_t)(1 << who);
        }
    return met;
}

/* Random copies, by four cores on GM or by two pipes on UB, against a check of every byte. */
static bool check_random_copies(uint64_t seed, bool between_cores)
{
    struct random random = {seed};
    g_autofree uint8_t *used = g_malloc0(ARENA);
    g_autofree uint8_t *written = g_malloc0(ARENA);
    bool expected = false;

    stream_kernel(4);
    for (int i = 0; i < 16; i++) {
        uint64_t offset = 2 * (uint64_t)random_between(&random, 0, 24 * KIB);
        uint64_t bytes = 2 * (uint64_t)random_between(&random, 1, 100);
        uint64_t pitch = bytes + 2 * (uint64_t)random_between(&random, 0, 2000);
        struct span span = strided(between_cores ? gm(0, offset, bytes) : ub(offset, bytes),
                                   (uint64_t)random_between(&random, 1, 4), pitch);
        bool is_write = random_between(&random, 0, 1);
        int who = between_cores ? i / 4 : is_write;

        if (between_cores && i && i % 4 == 0)
            stream_block();
        expected |= mark(used, written, offset, span, who);
        if (is_write)
            expected |= mark(written, used, offset, span, who);
        if (between_cores == is_write)
            store(i, between_cores ? span : gm(2, 0, 32), between_cores ? ub(0, 32) : span);
        else
            load(i, between_cores ? ub(0, 32) : span, between_cores ? span : gm(0, 0, 32));
        barrier(between_cores ? PIPE_COUNT : is_write ? PIPE_LOAD : PIPE_STORE);
    }
    assert_int_equal(stream_end()->faults != NULL, expected);
    return expected;
}

static void a_fault_is_found_exactly_when_bytes_are_shared(void **state)
{
    (void)state;
    for (int between_cores = 0; between_cores < 2; between_cores++) {
        int faulty = 0;

        for (uint64_t seed = 0; seed < 1000; seed++)
            faulty += check_random_copies(seed, between_cores);
        assert_in_range(faulty, 100, 900);
    }
}

static void read_back_by_element(bool mended)
{
    stream_begin(NULL, /*auto_sync_off=*/true);
    stream_launch(1);
    stream_block();
    store(1, gm(2, 0, 64), ub(0, 64));
    if (mended)
        hand_over(PIPE_STORE, PIPE_SCALAR);
    get_value(2, gm(2, 8, 4));
}

static void without_automatic_waits_an_element_may_be_read_before_its_copy_lands(void **state)
{
    (void)state;
    assert_twins(read_back_by_element, FAULT_PIPE_HAZARD, 2, SAYING("kernel.cpp:1", "data cache"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_automatic_waits_an_element_may_be_read_before_its_copy_lands),
        cmocka_unit_test(a_fault_is_listed_once_for_its_line),
        cmocka_unit_test(using_a_tensor_before_its_load_is_waited_for_is_an_error),
        cmocka_unit_test(refilling_a_buffer_that_is_still_read_is_an_error),
        cmocka_unit_test(a_flag_covers_only_what_came_before_its_set),
        cmocka_unit_test(a_barrier_on_one_pipe_does_not_hold_up_another),
        cmocka_unit_test(order_passes_along_a_chain_of_flags),
        cmocka_unit_test(overlapping_copies_on_one_pipe_need_a_barrier),
        cmocka_unit_test(gm_that_one_core_both_stores_and_loads_needs_a_flag),
        cmocka_unit_test(what_the_compiler_orders_is_an_error_only_with_its_option_off),
        cmocka_unit_test(a_scalar_read_of_a_load_orders_what_is_issued_after_it),
        cmocka_unit_test(a_correct_pipeline_has_no_fault_however_it_is_buffered),
        cmocka_unit_test(a_tail_rounded_up_into_the_next_core_is_an_error),
        cmocka_unit_test(cores_that_write_equal_values_get_a_warning),
        cmocka_unit_test(reading_what_another_core_writes_is_an_error_in_either_order),
        cmocka_unit_test(updating_in_place_is_no_error_even_if_loads_are_rounded_up),
        cmocka_unit_test(a_scalar_store_into_a_line_that_another_core_writes_is_an_error),
        cmocka_unit_test(a_loop_of_scalar_stores_is_checked_to_its_last_turn),
        cmocka_unit_test(a_fault_is_found_exactly_when_bytes_are_shared),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
