/* The memory system of the timing model: L2, its hints, bursts and collisions. */
#include "tests/support/model.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { CORES = 48, TILE = 64 * KIB };

static void hinted_load(struct span from, bool bypasses_l2)
{
    struct span to = ub(0, from.bytes * from.count);

    to.is_write = true;
    stream_emit(1, (struct event){.kind = EVENT_INSTRUCTION,
                                  .api = "DataCopy",
                                  .pipe = PIPE_LOAD,
                                  .is_uncached = bypasses_l2,
                                  .span_count = 2,
                                  .spans = {to, from}});
    barrier(PIPE_LOAD);
}

/* Every core reads the same tiles, from the first on or each from its own. */
static const struct evidence *shared_read(bool is_staggered, bool bypasses_l2)
{
    stream_begin(NULL, false);
    stream_launch(CORES);
    for (uint64_t block = 0; block < CORES; block++) {
        stream_block();
        for (uint64_t tile = 0; tile < CORES; tile++)
            hinted_load(gm(0, (tile + is_staggered * block) % CORES * TILE, TILE), bypasses_l2);
    }
    return &stream_end()->evidence;
}

static void data_that_every_core_reads_comes_from_hbm_once(void **state)
{
    (void)state;
    const struct evidence *evidence = shared_read(true, false);

    assert_int_equal(evidence->hbm_bytes, CORES * TILE);
    assert_close(evidence->memory_us,
                 hbm_us(CORES * TILE) + (CORES - 1) * l2_read_us(CORES * TILE));
    assert_close(evidence->floor_us, hbm_us(CORES * TILE));
}

static void data_that_bypasses_l2_comes_from_hbm_every_time(void **state)
{
    (void)state;
    assert_close(shared_read(true, true)->memory_us, CORES * hbm_us(CORES * TILE));
}

static void cores_that_use_one_line_at_once_take_turns(void **state)
{
    (void)state;
    double apart_us = shared_read(true, true)->memory_us;

    assert_close(shared_read(false, true)->memory_us,
                 apart_us * (1 + MODEL(SAME_ADDRESS_PENALTY) * (CORES - 1) / CORES));
}

static double stream_us(uint64_t bytes, bool bypasses_l2)
{
    stream_kernel(1);
    for (uint64_t at = 0; at < bytes; at += TILE) {
        hinted_load(gm(0, at, TILE), bypasses_l2);
        store(2, gm(2, at, TILE), ub(TILE, TILE));
    }
    return stream_end()->evidence.memory_us;
}

static void bypassing_l2_gains_only_where_the_results_would_be_pushed_out(void **state)
{
    (void)state;
    assert_close(stream_us(MIB, true), stream_us(MIB, false));
    assert_close(stream_us(160 * MIB, true), hbm_us(160 * MIB));
    assert_true(stream_us(160 * MIB, false) > 1.2 * hbm_us(160 * MIB));
}

static int64_t hbm_bytes(struct span from, bool bypasses_l2)
{
    stream_kernel(1);
    hinted_load(from, bypasses_l2);
    return stream_end()->evidence.hbm_bytes;
}

static void a_burst_pays_for_whole_sectors_and_a_misaligned_one_for_whole_lines(void **state)
{
    (void)state;
    assert_int_equal(hbm_bytes(gm(0, 0, 2048), false), 2048);
    assert_int_equal(hbm_bytes(gm(0, 32, 2048), false), 2560);
    assert_int_equal(hbm_bytes(strided(gm(0, 0, 32), 10, KIB), false), 1280);
    assert_int_equal(hbm_bytes(strided(gm(0, 0, 32), 10, KIB), true),
                     (int64_t)(10 * MAX(MODEL(HBM_ACCESS_BYTES), 128)));
}

static int64_t reread_hbm_bytes(uint64_t bytes)
{
    stream_kernel(1);
    for (uint64_t at = 0; at < 2 * bytes; at += TILE)
        hinted_load(gm(0, at % bytes, TILE), false);
    return stream_end()->evidence.hbm_bytes;
}

static void a_second_pass_hits_only_if_the_first_fits_in_l2(void **state)
{
    (void)state;
    assert_int_equal(reread_hbm_bytes(190 * MIB), 190 * MIB);
    assert_int_equal(reread_hbm_bytes(194 * MIB), 2 * 194 * MIB);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(data_that_every_core_reads_comes_from_hbm_once),
        cmocka_unit_test(data_that_bypasses_l2_comes_from_hbm_every_time),
        cmocka_unit_test(cores_that_use_one_line_at_once_take_turns),
        cmocka_unit_test(bypassing_l2_gains_only_where_the_results_would_be_pushed_out),
        cmocka_unit_test(a_burst_pays_for_whole_sectors_and_a_misaligned_one_for_whole_lines),
        cmocka_unit_test(a_second_pass_hits_only_if_the_first_fits_in_l2),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
