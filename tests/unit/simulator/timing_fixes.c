/* A scenario that stands for a fix gives about the time of a kernel with that fix. */
#include "tests/support/model.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Plays the slow kernel, or the mended one. */
typedef void kernel(bool is_mended);

static double time_of(kernel *play, bool is_mended, const char *scenario)
{
    stream_begin(NULL, false);
    stream_keep_values();
    play(is_mended);

    const struct evidence *evidence = &stream_end()->evidence;

    return scenario ? evidence_scenario_us(evidence, scenario) : evidence->time_us;
}

/* `line` is 0 for all. The fix must gain four times the tolerance, or nothing would be shown. */
static void expect(kernel *play, enum scenario_kind kind, int line, double factor, double tolerance)
{
    g_autoptr(GArray) scenarios = NULL;
    g_autoptr(GArray) lines = NULL;

    if (line)
        APPEND(&lines, (&(struct location){intern("kernel.cpp"), line}));
    APPEND(&scenarios, (&(struct scenario){"fix", kind, .factor = factor, .lines = lines}));
    stream_ask((struct timing_request){.scenarios = scenarios});

    double predicted = time_of(play, false, "fix");
    double slow = time_of(play, false, NULL), mended = time_of(play, true, NULL);

    if (!(fabs(predicted / mended - 1) <= tolerance) || !(slow / mended - 1 > 4 * tolerance))
        fail_msg("%.2f us is mended to %.2f, and the replay says %.2f", slow, mended, predicted);
}

static void few_cores(bool is_mended)
{
    stream_add((struct add_plan){is_mended ? 48 : 2, 48 * 16, 8 * KIB, 8 * KIB, 2});
}

static void tiny_shares(bool is_mended)
{
    stream_add((struct add_plan){is_mended ? 2 : 48, 48, 64, 8 * KIB, 1});
}

static void cores_are_added_or_taken_away(void **state)
{
    (void)state;
    expect(few_cores, SCENARIO_CORES, 0, 48, 0.1);
    expect(tiny_shares, SCENARIO_CORES, 0, 2, 0.1);
}

static void short_tiles(bool is_mended)
{
    stream_add((struct add_plan){8, 8, 512 * KIB, is_mended ? 16 * KIB : 512, 1});
}

static void short_overlapped_tiles(bool is_mended)
{
    stream_add((struct add_plan){8, 8, 128 * KIB, is_mended ? 32 * KIB : KIB, 2});
}

static void tiles_grow(void **state)
{
    (void)state;
    expect(short_tiles, SCENARIO_LARGER_TILES, 0, 32, 0.05);
    expect(short_overlapped_tiles, SCENARIO_LARGER_TILES, 0, 32, 0.1);
}

static void one_buffer(bool is_mended)
{
    stream_add((struct add_plan){4, 4, MIB, 8 * KIB, is_mended ? 2 : 1});
}

static void a_second_buffer_overlaps_the_pipes(void **state)
{
    (void)state;
    expect(one_buffer, SCENARIO_SECOND_BUFFER, 0, 1, 0.03);
}

/* Each tile has a place of its own, so no load needs to wait. */
static void full_barriers(bool is_mended)
{
    stream_launch(1);
    stream_block();
    for (uint64_t at = 0; at < 128 * KIB; at += 4 * KIB) {
        load(1, ub(at, 4 * KIB), gm(0, at, 4 * KIB));
        is_mended ? hand_over(PIPE_LOAD, PIPE_VECTOR) : barrier(PIPE_COUNT);
        unary(2, ub(at, 4 * KIB), ub(at, 4 * KIB));
        is_mended ? hand_over(PIPE_VECTOR, PIPE_STORE) : barrier(PIPE_COUNT);
        store(3, gm(2, at, 4 * KIB), ub(at, 4 * KIB));
    }
}

static void barriers_become_the_waits_that_are_needed(void **state)
{
    (void)state;
    expect(full_barriers, SCENARIO_EXACT_WAITS, 0, 1, 0.02);
}

static void row_by_row(bool is_mended)
{
    stream_launch(1);
    stream_block();
    for (uint64_t row = 0; row < 1024; row += is_mended ? 64 : 1)
        load(1, ub(row * 128, is_mended ? 64 * 128 : 128),
             strided(gm(0, row * KIB, 128), is_mended ? 64 : 1, KIB));
}

static void calls_merge(void **state)
{
    (void)state;
    expect(row_by_row, SCENARIO_MERGED_CALLS, 1, 64, 0.1);
}

static void reloads(bool is_mended)
{
    stream_launch(1);
    stream_block();
    for (uint64_t turn = 0; turn < 64; turn++) {
        if (!is_mended || turn == 0)
            load(1, ub(64 * KIB, 32 * KIB), gm(1, 0, 32 * KIB));
        load(2, ub(0, 4 * KIB), gm(0, turn * 4 * KIB, 4 * KIB));
    }
}

static void a_load_is_made_once(void **state)
{
    (void)state;
    expect(reloads, SCENARIO_RARER_LINES, 1, 1.0 / 64, 0.1);
}

static void element_loop(bool is_mended)
{
    stream_launch(1);
    stream_block();
    for (uint64_t at = 0; at < 64 * KIB; at += 16 * KIB) {
        load(1, ub(0, 16 * KIB), gm(0, at, 16 * KIB));
        hand_over(PIPE_LOAD, PIPE_VECTOR);
        for (uint64_t i = 0; !is_mended && i < 16 * KIB; i += 4) {
            get_value(2, ub(i, 4));
            set_value(2, ub(32 * KIB + i, 4));
        }
        if (is_mended)
            unary(2, ub(32 * KIB, 16 * KIB), ub(0, 16 * KIB));
        hand_over(PIPE_VECTOR, PIPE_STORE);
        store(3, gm(2, at, 16 * KIB), ub(32 * KIB, 16 * KIB));
        hand_over(PIPE_VECTOR, PIPE_LOAD);
    }
}

static void elements_are_done_in_bulk(void **state)
{
    (void)state;
    expect(element_loop, SCENARIO_VECTORISED, 2, 1, 0.2);
}

static void round_trips(bool is_mended)
{
    stream_launch(1);
    stream_block();
    for (uint64_t row = 0; row < 256; row++) {
        load(1, ub(row % 64 * KIB, KIB), gm(0, row * KIB, KIB));
        hand_over(PIPE_LOAD, PIPE_VECTOR);
        unary(2, ub(64 * KIB, KIB), ub(row % 64 * KIB, KIB));
        is_mended ? unary(3, ub(80 * KIB, 256), ub(64 * KIB, 256)) : get_value(3, ub(64 * KIB, 4));
        binary(4, ub(96 * KIB, KIB), ub(64 * KIB, KIB), ub(80 * KIB, KIB));
    }
}

static void results_stay_in_ub(void **state)
{
    (void)state;
    expect(round_trips, SCENARIO_KEPT_IN_UB, 3, 1, 0.15);
}

static void read_by_all(uint64_t pitch, uint64_t bytes, uint64_t shift, uint64_t each)
{
    stream_launch(48);
    for (uint64_t block = 0; block < 48; block++) {
        stream_block();
        for (uint64_t turn = 0; turn < 48; turn++)
            load(1, ub(0, 32 * bytes),
                 strided(gm(0, block * each + (turn + block * shift) % 48 * 32 * pitch, bytes), 32,
                         pitch));
    }
}

static void unaligned_rows(bool is_mended)
{
    read_by_all(is_mended ? 2 * KIB : 2 * KIB + 32, KIB, 0, 4 * MIB);
}

static void same_lines(bool is_mended)
{
    read_by_all(2 * KIB, 2 * KIB, is_mended, 0);
}

static void copies_are_aligned_or_staggered(void **state)
{
    (void)state;
    expect(unaligned_rows, SCENARIO_ALIGNED, 1, 1, 0.03);
    expect(same_lines, SCENARIO_STAGGERED, 1, 1, 0.03);
}

static void read_once(bool is_mended)
{
    struct span place = ub(0, 64 * KIB);

    place.is_write = true;
    stream_launch(48);
    for (uint64_t at = 0; at < 192 * MIB; at += 64 * KIB) {
        if (at % (4 * MIB) == 0)
            stream_block();
        stream_emit(1, (struct event){.kind = EVENT_INSTRUCTION,
                                      .api = "DataCopy",
                                      .pipe = PIPE_LOAD,
                                      .is_uncached = is_mended,
                                      .span_count = 2,
                                      .spans = {place, gm(0, at, 64 * KIB)}});
        store(2, gm(2, at, 64 * KIB), ub(0, 64 * KIB));
    }
}

/* Each core reads its 8 MiB twice: all of them, or a quarter at a time. */
static void read_twice(bool is_mended)
{
    uint64_t slice = is_mended ? 2 * MIB : 8 * MIB;

    stream_launch(48);
    for (uint64_t start = 0; start < 384 * MIB; start += slice) {
        if (start % (8 * MIB) == 0)
            stream_block();
        for (int line = 1; line <= 2; line++)
            for (uint64_t at = start; at < start + slice; at += 64 * KIB)
                load(line, ub(0, 64 * KIB), gm(0, at, 64 * KIB));
    }
}

static void loads_pass_l2_by_or_find_their_data_there(void **state)
{
    (void)state;
    expect(read_once, SCENARIO_BYPASS_L2, 1, 1, 0.02);
    expect(read_twice, SCENARIO_L2_HITS, 2, 1, 0.02);
}

static void same_banks(bool is_mended)
{
    struct span to = ub(64 * KIB, 16 * KIB), other = ub(16 * KIB + is_mended * 256, 16 * KIB);

    stream_launch(1);
    stream_block();
    to.is_write = true;
    for (int turn = 0; turn < 256; turn++)
        stream_emit(1, (struct event){.kind = EVENT_INSTRUCTION,
                                      .api = "Add",
                                      .pipe = PIPE_VECTOR,
                                      .dtype = OPTIM_FLOAT32,
                                      .repeats = 64,
                                      .is_lanewise = true,
                                      .span_count = 3,
                                      .spans = {to, ub(0, 16 * KIB), other}});
}

static void operands_leave_each_others_banks(void **state)
{
    (void)state;
    expect(same_banks, SCENARIO_SPREAD_BANKS, 1, 1, 0.06);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cores_are_added_or_taken_away),
        cmocka_unit_test(tiles_grow),
        cmocka_unit_test(a_second_buffer_overlaps_the_pipes),
        cmocka_unit_test(barriers_become_the_waits_that_are_needed),
        cmocka_unit_test(calls_merge),
        cmocka_unit_test(a_load_is_made_once),
        cmocka_unit_test(elements_are_done_in_bulk),
        cmocka_unit_test(results_stay_in_ub),
        cmocka_unit_test(copies_are_aligned_or_staggered),
        cmocka_unit_test(loads_pass_l2_by_or_find_their_data_there),
        cmocka_unit_test(operands_leave_each_others_banks),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
