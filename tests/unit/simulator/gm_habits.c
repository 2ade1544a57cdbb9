/* The watcher of habits in GM. */
#include "tests/support/stream.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { TILE = 32 * KIB, INPUT = 0, SCRATCH = 2 };

static const struct evidence *evidence;

static void begin(int blocks)
{
    stream_ask((struct timing_request){.habits = true});
    stream_kernel(blocks);
}

static void end(void)
{
    evidence = &stream_end()->evidence;
}

/* `other` is 0 for a kind that has none. */
static int64_t bytes_of(enum habit_kind kind, int line, int other)
{
    EACH (const struct habit, habit, evidence->habits)
        if (habit->kind == kind && habit->at.line == line && habit->other.line == other)
            return habit->bytes;
    return 0;
}

static void fetch(int line, struct span from)
{
    load(line, ub(0, from.bytes * from.count), from);
    barrier(PIPE_COUNT);
}

static void put(int line, struct span to)
{
    store(line, to, ub(0, to.bytes));
    barrier(PIPE_COUNT);
}

static void copy_as(int line, struct event copy, struct span to, struct span from)
{
    to.is_write = true;
    copy.kind = EVENT_INSTRUCTION;
    copy.api = "DataCopy";
    copy.pipe = to.space == SPACE_GM ? PIPE_STORE : PIPE_LOAD;
    copy.span_count = 2;
    copy.spans[0] = to;
    copy.spans[1] = from;
    stream_emit(line, copy);
    barrier(PIPE_COUNT);
}

static void a_burst_is_unaligned_if_it_starts_inside_a_line_and_leaves_it(void **state)
{
    (void)state;
    begin(1);
    fetch(1, gm(INPUT, 512, 4000));
    fetch(2, gm(INPUT, 32, 4000));
    fetch(3, gm(INPUT, 128, 128));
    fetch(4, strided(gm(INPUT, 0, 1024), 4, 1280));
    put(5, gm(SCRATCH, 64, 1024));
    end();
    assert_int_equal(bytes_of(HABIT_UNALIGNED, 1, 0), 0);
    assert_int_equal(bytes_of(HABIT_UNALIGNED, 2, 0), 4000);
    assert_int_equal(bytes_of(HABIT_UNALIGNED, 3, 0), 0);
    assert_int_equal(bytes_of(HABIT_UNALIGNED, 4, 0), 2048);
    assert_int_equal(bytes_of(HABIT_UNALIGNED, 5, 0), 1024);
}

static void input_is_read_once_until_anything_uses_it_again(void **state)
{
    (void)state;
    begin(2);
    for (uint64_t tile = 0; tile < 4; tile++)
        fetch(1, gm(INPUT, tile * TILE, TILE));
    fetch(2, gm(SCRATCH, 0, TILE));
    copy_as(3, (struct event){.is_uncached = true}, ub(0, TILE), gm(1, 0, TILE));
    put(4, gm(INPUT, 0, TILE));
    stream_block();
    fetch(5, gm(INPUT, TILE, TILE));
    end();
    assert_int_equal(bytes_of(HABIT_READ_ONCE, 1, 0), 2 * TILE);
    assert_int_equal(bytes_of(HABIT_READ_ONCE, 2, 0), 0);
    assert_int_equal(bytes_of(HABIT_READ_ONCE, 3, 0), 0);
    assert_int_equal(bytes_of(HABIT_READ_ONCE, 5, 0), 0);
}

static void neighbours_that_share_a_block_are_no_second_use(void **state)
{
    (void)state;
    begin(1);
    for (uint64_t row = 0; row < 64; row++)
        fetch(1, gm(INPUT, row * 100, 100));
    end();
    assert_int_equal(bytes_of(HABIT_READ_ONCE, 1, 0), 6400);
    assert_int_equal(bytes_of(HABIT_READ_AGAIN, 1, 1), 0);
}

/* One core of 48, whose share of L2 is 4 MiB. */
static void read_twice(uint64_t bytes)
{
    begin(48);
    for (int line = 1; line <= 2; line++)
        for (uint64_t at = 0; at < bytes; at += TILE)
            fetch(line, gm(INPUT, at, TILE));
    end();
}

static void a_second_pass_is_evicted_only_if_it_outgrows_l2(void **state)
{
    (void)state;
    read_twice(MIB);
    assert_int_equal(bytes_of(HABIT_EVICTED, 2, 1), 0);
    assert_int_equal(bytes_of(HABIT_READ_AGAIN, 2, 1), MIB);
    read_twice(8 * (uint64_t)MIB);
    assert_int_equal(bytes_of(HABIT_EVICTED, 2, 1), 8 * MIB);
    assert_int_equal(bytes_of(HABIT_EVICTED, 1, 0), 0);
}

static void read_on_two_cores(uint64_t tiles_apart)
{
    begin(2);
    for (uint64_t block = 0; block < 2; block++) {
        if (block)
            stream_block();
        for (uint64_t tile = 0; tile < 4; tile++)
            fetch(1, gm(INPUT, (tile + block * tiles_apart) % 4 * TILE, TILE));
    }
    end();
}

static void cores_contest_only_what_they_read_in_step(void **state)
{
    (void)state;
    read_on_two_cores(0);
    assert_int_equal(bytes_of(HABIT_CONTESTED, 1, 0), 4 * TILE);
    assert_int_equal(bytes_of(HABIT_READ_AGAIN, 1, 1), 0);
    read_on_two_cores(1);
    assert_int_equal(bytes_of(HABIT_CONTESTED, 1, 0), 0);
}

static void a_core_parks_what_it_stores_and_soon_loads(void **state)
{
    (void)state;
    begin(2);
    fetch(1, gm(SCRATCH, 0, TILE));
    put(2, gm(SCRATCH, 0, TILE));
    fetch(3, gm(SCRATCH, 0, TILE));
    copy_as(4, (struct event){.is_atomic = true}, gm(SCRATCH, TILE, TILE), ub(0, TILE));
    fetch(5, gm(SCRATCH, TILE, TILE));
    stream_block();
    fetch(6, gm(SCRATCH, 0, TILE));
    end();
    assert_int_equal(bytes_of(HABIT_PARKED, 3, 2), TILE);
    assert_int_equal(bytes_of(HABIT_READ_AGAIN, 3, 1), 0);
    assert_int_equal(bytes_of(HABIT_PARKED, 5, 4), 0);
    assert_int_equal(bytes_of(HABIT_PARKED, 6, 2), 0);
}

static void what_outgrows_ub_or_outlives_the_launch_is_not_parked(void **state)
{
    (void)state;
    begin(1);
    for (uint64_t tile = 0; tile < 8; tile++)
        put(1, gm(SCRATCH, tile * TILE, TILE));
    fetch(2, gm(SCRATCH, 0, TILE));
    stream_launch(1);
    stream_block();
    fetch(3, gm(SCRATCH, 7 * (uint64_t)TILE, TILE));
    end();
    assert_int_equal(bytes_of(HABIT_PARKED, 2, 1), 0);
    assert_int_equal(bytes_of(HABIT_PARKED, 3, 1), 0);
}

static void a_store_replaces_only_what_was_loaded_back(void **state)
{
    (void)state;
    begin(1);
    put(1, gm(SCRATCH, 0, TILE));
    put(2, gm(SCRATCH, 0, TILE));
    fetch(3, gm(SCRATCH, 0, KIB));
    put(4, gm(SCRATCH, 0, TILE));
    end();
    assert_int_equal(bytes_of(HABIT_REPLACED, 2, 1), 0);
    assert_int_equal(bytes_of(HABIT_REPLACED, 4, 2), KIB);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_burst_is_unaligned_if_it_starts_inside_a_line_and_leaves_it),
        cmocka_unit_test(input_is_read_once_until_anything_uses_it_again),
        cmocka_unit_test(neighbours_that_share_a_block_are_no_second_use),
        cmocka_unit_test(a_second_pass_is_evicted_only_if_it_outgrows_l2),
        cmocka_unit_test(cores_contest_only_what_they_read_in_step),
        cmocka_unit_test(a_core_parks_what_it_stores_and_soon_loads),
        cmocka_unit_test(what_outgrows_ub_or_outlives_the_launch_is_not_parked),
        cmocka_unit_test(a_store_replaces_only_what_was_loaded_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
