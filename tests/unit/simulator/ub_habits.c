/* The habits that a core shows in UB. */
#include "tests/support/model.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { TILE = 8 * KIB, TURNS = 4 };
enum { X = 0, Y = 32 * KIB, Z = 64 * KIB };

static void begin(int blocks)
{
    stream_ask((struct timing_request){.habits = true});
    stream_kernel(blocks);
}

/* Ends the stream, and yields each habit of that kind as "line<other xcalls". */
static const char *end_with(enum habit_kind kind)
{
    const GArray *habits = stream_end()->evidence.habits;
    g_autoptr(GArray) found = NULL;

    EACH (const struct habit, habit, habits) {
        const char *route = internf(" %s>%s", pipe_names[habit->from], pipe_names[habit->to]);

        if (habit->kind == kind)
            strings_add(&found, internf("%d<%d x%d%s", habit->at.line, habit->other.line,
                                        (int)habit->calls, kind == HABIT_COVERED ? route : ""));
    }
    return strings_join(found, ", ");
}

#define NONE ub(0, 0)

/* A float call on whole tensors, with up to two sources. */
static void call(int line, const char *api, struct span to, struct span from, struct span other,
                 int64_t scalar)
{
    to.is_write = true;
    stream_emit(line, (struct event){.kind = EVENT_INSTRUCTION,
                                     .api = api,
                                     .pipe = PIPE_VECTOR,
                                     .number = scalar,
                                     .dtype = OPTIM_FLOAT32,
                                     .repeats = (int64_t)to.bytes / 256,
                                     .is_lanewise = true,
                                     .span_count = 1 + (from.bytes > 0) + (other.bytes > 0),
                                     .spans = {to, from, other}});
}

static void queue_call(int line, const char *api, struct span slot)
{
    stream_emit(line, (struct event){
                          .kind = EVENT_QUEUE_CALL, .api = api, .span_count = 1, .spans = {slot}});
}

static void drain(int line)
{
    stream_emit(line,
                (struct event){.kind = EVENT_BARRIER, .api = "PipeBarrier", .pipe = PIPE_COUNT});
}

static void a_load_of_what_is_still_there_is_a_reload_on_each_core(void **state)
{
    (void)state;
    begin(2);
    for (int turn = 0; turn < 2 * TURNS; turn++) {
        if (turn == TURNS)
            stream_block();
        load(1, ub(X, TILE), gm(0, (uint64_t)turn * TILE, TILE));
        load(2, ub(Y, TILE), gm(1, 0, TILE));
        binary(3, ub(X, TILE), ub(X, TILE), ub(Y, TILE));
    }
    assert_string_equal(end_with(HABIT_RELOAD), "2<0 x6");
}

static void a_change_at_either_end_calls_for_the_load(void **state)
{
    (void)state;
    for (int change = 0; change < 4; change++) {
        begin(1);
        load(1, ub(Y, TILE), gm(2, 0, TILE));
        if (change == 0)
            unary(2, ub(Y + TILE - 256, 256), ub(X, 256));
        else if (change == 1)
            set_value(2, ub(Y + 4, 4));
        else if (change == 2)
            store(2, gm(2, 512, 512), ub(X, 512));
        else
            stream_emit(2, (struct event){.kind = EVENT_AWAIT, .api = "SyncAll"});
        load(1, ub(Y, TILE), gm(2, 0, TILE));
        assert_string_equal(end_with(HABIT_RELOAD), "");
    }
}

static void a_fill_is_repeated_only_with_the_same_value(void **state)
{
    (void)state;
    begin(1);
    for (int turn = 0; turn < TURNS; turn++) {
        call(1, "Duplicate", ub(X, TILE), NONE, NONE, 7);
        call(2, "Duplicate", ub(Y, TILE), NONE, NONE, turn);
        get_value(3, ub(X, 4));
    }
    assert_string_equal(end_with(HABIT_RELOAD), "1<0 x3");
}

static const char *moves_of(const char *api, int64_t scalar, uint64_t bytes, int64_t changed)
{
    begin(1);
    load(1, ub(X, TILE), gm(0, 0, TILE));
    if (changed == X)
        unary(5, ub(X, TILE), ub(X, TILE));
    call(2, api, ub(Y, bytes), ub(X, bytes), NONE, scalar);
    if (changed == Y)
        unary(5, ub(Z, TILE), ub(Y, TILE));
    store(3, gm(2, 0, bytes), ub(Y, bytes));
    return end_with(HABIT_PURE_MOVE);
}

static void a_tile_that_only_passes_through_is_a_pure_move(void **state)
{
    (void)state;
    assert_string_equal(moves_of("DataCopy", 0, TILE, -1), "2<1 x1");
    assert_string_equal(moves_of("Adds", 0, TILE, -1), "2<1 x1");
    assert_string_equal(moves_of("Muls", 0x3F800000, TILE, -1), "2<1 x1");
    assert_string_equal(moves_of("Muls", 0, TILE, -1), "");
    assert_string_equal(moves_of("Exp", 0, TILE, -1), "");
    assert_string_equal(moves_of("DataCopy", 0, TILE / 2, -1), "");
    assert_string_equal(moves_of("DataCopy", 0, TILE, X), "");
    assert_string_equal(moves_of("DataCopy", 0, TILE, Y), "");
}

static void sources_in_the_same_banks_lose_half_of_a_call(void **state)
{
    (void)state;
    begin(1);
    call(1, "Add", ub(Z, 16 * KIB), ub(X, 16 * KIB), ub(Y, 16 * KIB), 0);
    call(2, "Add", ub(Z, 16 * KIB), ub(X, 16 * KIB), ub(Y + 256, 16 * KIB), 0);
    call(3, "Abs", ub(X, 16 * KIB), ub(X, 16 * KIB), NONE, 0);

    const GArray *habits = stream_end()->evidence.habits;

    assert_int_equal(LENGTH(habits), 1);
    EACH (const struct habit, habit, habits) {
        assert_int_equal(habit->kind, HABIT_BANK_CONFLICT);
        assert_int_equal(habit->at.line, 1);
        assert_in_range(habit->bytes, 7 * KIB, 8 * KIB);
    }
}

static const char *holds_of(int later_calls, bool is_read_last)
{
    begin(1);
    queue_call(1, "DeQue", ub(X, TILE));
    for (int i = 0; i < TURNS; i++)
        unary(2, ub(Z, TILE), ub(X, TILE));
    for (int i = 0; i < later_calls; i++)
        unary(3, ub(Z, TILE), ub(Z, TILE));
    if (is_read_last)
        get_value(4, ub(X, 4));
    queue_call(5, "FreeTensor", ub(X, TILE));
    return end_with(HABIT_HELD);
}

static void a_slot_is_held_if_much_work_follows_its_last_use(void **state)
{
    (void)state;
    assert_string_equal(holds_of(TURNS, false), "5<2 x1");
    assert_string_equal(holds_of(1, false), "");
    assert_string_equal(holds_of(TURNS, true), "");
}

static void a_barrier_covers_only_what_no_flag_orders(void **state)
{
    (void)state;
    begin(1);
    for (uint64_t turn = 0; turn < TURNS; turn++) {
        load(1, ub(X, TILE), gm(0, turn * TILE, TILE));
        drain(2);
        unary(3, ub(X, TILE), ub(X, TILE));
        unary(4, ub(X, TILE), ub(X, TILE));
        hand_over(PIPE_VECTOR, PIPE_STORE);
        drain(5);
        store(6, gm(2, turn * TILE, TILE), ub(X, TILE));
        hand_over(PIPE_STORE, PIPE_LOAD);
    }
    assert_string_equal(end_with(HABIT_COVERED), "2<3 x4 MTE2>vector");
}

static void a_barrier_covers_a_hazard_in_gm_however_long_ago(void **state)
{
    (void)state;
    begin(1);
    for (uint64_t row = 0; row < 100; row++)
        store(1, gm(2, row * TILE, TILE), ub(X, TILE));
    drain(2);
    load(3, ub(Y, TILE), gm(0, 0, TILE));
    load(4, ub(Z, TILE), gm(2, 0, TILE));
    assert_string_equal(end_with(HABIT_COVERED), "2<4 x1 MTE3>MTE2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_load_of_what_is_still_there_is_a_reload_on_each_core),
        cmocka_unit_test(a_change_at_either_end_calls_for_the_load),
        cmocka_unit_test(a_fill_is_repeated_only_with_the_same_value),
        cmocka_unit_test(a_tile_that_only_passes_through_is_a_pure_move),
        cmocka_unit_test(sources_in_the_same_banks_lose_half_of_a_call),
        cmocka_unit_test(a_slot_is_held_if_much_work_follows_its_last_use),
        cmocka_unit_test(a_barrier_covers_only_what_no_flag_orders),
        cmocka_unit_test(a_barrier_covers_a_hazard_in_gm_however_long_ago),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
