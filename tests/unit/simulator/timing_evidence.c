/* The statistics that rules and reports read. */
#include "tests/support/model.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const struct site_stats *site_at(const struct evidence *evidence, int line)
{
    EACH (const struct site_stats, site, evidence->sites)
        if (site->at.line == line)
            return site;
    fail_msg("no site at line %d", line);
    return NULL;
}

static void sites_total_every_core_and_come_in_source_order(void **state)
{
    (void)state;
    stream_begin(NULL, false);
    stream_add((struct add_plan){4, 40, KIB, 4 * KIB, 1});

    const struct evidence *evidence = &stream_end()->evidence;
    const struct site_stats *first = AT(evidence->sites, struct site_stats, 0);

    assert_string_equal(first->at.file, "kernel.cpp");
    assert_string_equal(first->api, "DataCopy");
    assert_int_equal(first->kind, SITE_COPY_IN);
    assert_int_equal(first->dtype, OPTIM_FLOAT32);
    assert_int_equal(first->calls, 12);
    assert_int_equal(first->bytes, 40 * KIB);
    assert_int_equal(first->max_bytes, 4 * KIB);
    assert_int_equal(first->bursts, 12);
    assert_int_equal(first->stepped_calls, 0);
    assert_int_equal(site_at(evidence, 3)->kind, SITE_VECTOR);
    assert_int_equal(site_at(evidence, 4)->kind, SITE_COPY_OUT);
    assert_int_equal(site_at(evidence, 90)->kind, SITE_SYNC);
    for (guint i = 1; i < evidence->sites->len; i++)
        assert_true(first[i - 1].at.line < first[i].at.line);
    assert_int_equal(evidence->gm_read_bytes, 80 * KIB);
    assert_int_equal(evidence->gm_written_bytes, 40 * KIB);
    assert_float_equal((first->busy_us + site_at(evidence, 2)->busy_us),
                       evidence->pipe_us[PIPE_LOAD], 1e-6);
    assert_float_equal(site_at(evidence, 3)->busy_us, evidence->pipe_us[PIPE_VECTOR], 1e-6);
}

static void the_wait_inside_a_library_call_is_no_second_call(void **state)
{
    (void)state;
    struct event flag = {.kind = EVENT_SET_FLAG,
                         .api = "ReduceSum",
                         .pipe = PIPE_VECTOR,
                         .to_pipe = PIPE_SCALAR,
                         .number = FLAG_FIRST_OF_QUEUES};

    stream_kernel(1);
    unary(1, ub(0, 8 * KIB), ub(0, 8 * KIB));
    stream_emit(2, flag);
    flag.kind = EVENT_WAIT_FLAG;
    stream_emit(2, flag);

    const struct site_stats *wait = site_at(&stream_end()->evidence, 2);

    assert_true(wait->stall_us > 0);
    assert_int_equal(wait->calls, 0);
}

static void idle_cores_do_not_count_in_the_mean(void **state)
{
    (void)state;
    stream_kernel(8);
    get_value(1, gm(0, 0, 4));
    stream_block();
    for (int i = 0; i < 11; i++)
        get_value(1, gm(0, 0, 4));
    for (int block = 2; block < 8; block++)
        stream_block();

    const struct evidence *evidence = &stream_end()->evidence;

    assert_int_equal(evidence->block_dim, 8);
    assert_int_equal(evidence->cores_busy, 2);
    assert_int_equal(evidence->core_list->len, 8);

    const double *cores = AT(evidence->core_list, double, 0);

    assert_true(cores[0] > 0 && cores[2] == 0);
    assert_close(evidence->core_us, MAX(cores[0], cores[1]));
    assert_close(evidence->mean_core_us, (cores[0] + cores[1]) / 2);
    assert_close(site_at(evidence, 1)->busy_us, evidence->mean_core_us);
    assert_int_equal(site_at(evidence, 1)->kind, SITE_SCALAR_GM);
}

static void a_line_is_told_how_long_it_waited_and_for_which_pipe(void **state)
{
    (void)state;
    stream_kernel(1);
    load(1, ub(0, 8 * KIB), gm(0, 0, 8 * KIB));
    hand_over(PIPE_LOAD, PIPE_VECTOR);
    unary(2, ub(16 * KIB, 8 * KIB), ub(0, 8 * KIB));
    get_value(3, ub(16 * KIB, 4));

    const struct evidence *evidence = &stream_end()->evidence;
    const struct site_stats *vector = site_at(evidence, 2);

    assert_true(site_at(evidence, 1)->stall_us == 0);
    assert_int_equal(vector->stalled_on, PIPE_LOAD);
    assert_close(vector->stall_us, site_at(evidence, 1)->busy_us - MODEL(CALL_CYCLES) / MHZ);
    assert_int_equal(site_at(evidence, 3)->stalled_on, PIPE_VECTOR);
    assert_close(site_at(evidence, 3)->stall_us, vector->stall_us + vector->busy_us);
}

static void only_a_bare_loop_of_evenly_spaced_copies_counts_as_stepped(void **state)
{
    (void)state;
    stream_kernel(1);
    for (uint64_t i = 0; i < 10; i++)
        load(1, ub(i * 64, 64), gm(0, i * 4096, 64));
    for (uint64_t i = 0; i < 10; i++)
        load(2, ub(i * 64, 64), gm(0, i * i * 4096, 64));
    for (uint64_t i = 0; i < 10; i++) {
        load(3, ub(i * 64, 64), gm(0, i * 4096, 64));
        unary(4, ub(KIB, 64), ub(KIB, 64));
    }

    const struct evidence *evidence = &stream_end()->evidence;

    assert_int_equal(site_at(evidence, 1)->stepped_calls, 9);
    assert_int_equal(site_at(evidence, 2)->stepped_calls, 1);
    assert_int_equal(site_at(evidence, 3)->stepped_calls, 0);
}

static void truncated_copies_and_repeat_counts_are_kept_for_the_guards(void **state)
{
    (void)state;
    struct event copy = {.kind = EVENT_INSTRUCTION,
                         .api = "DataCopy",
                         .pipe = PIPE_LOAD,
                         .truncated = true,
                         .span_count = 2,
                         .spans = {ub(0, 0), gm(0, 0, 0)}};
    struct event add = {.kind = EVENT_INSTRUCTION,
                        .api = "Add",
                        .pipe = PIPE_VECTOR,
                        .repeats = 44,
                        .asked_repeats = 300,
                        .span_count = 1,
                        .spans = {ub(0, 44 * 256)}};

    stream_kernel(1);
    stream_emit(1, copy);
    stream_emit(2, add);
    load(3, ub(0, 256), strided(gm(0, 0, 32), 8, 100));

    const struct evidence *evidence = &stream_end()->evidence;

    assert_int_equal(site_at(evidence, 1)->truncated_calls, 1);
    assert_int_equal(site_at(evidence, 2)->max_repeat, 300);
    assert_int_equal(site_at(evidence, 3)->bursts, 8);
    assert_int_equal(site_at(evidence, 3)->truncated_calls, 0);
}

static void one_place_is_one_site_however_many_places_there_are(void **state)
{
    (void)state;
    enum { LINES = 1500 };
    stream_kernel(1);
    for (int pass = 0; pass < 2; pass++)
        for (int line = 1; line <= LINES; line++)
            get_value(line, ub(0, 4));

    const struct evidence *evidence = &stream_end()->evidence;

    assert_int_equal(evidence->sites->len, LINES);
    EACH (const struct site_stats, site, evidence->sites)
        assert_int_equal(site->calls, 2);
}

static void init_buffer(int line, bool is_queue, struct span slots)
{
    stream_emit(line,
                (struct event){
                    .kind = EVENT_BUFFER, .number = is_queue, .span_count = 1, .spans = {slots}});
}

static void use_buffers(uint64_t turns)
{
    stream_block();
    stream_emit(1, (struct event){.kind = EVENT_PIPE_INIT});
    init_buffer(12, true, strided(ub(0, 4 * KIB), 2, 4 * KIB));
    init_buffer(11, false, ub(8 * KIB, 2 * KIB));
    init_buffer(13, false, ub(10 * KIB, KIB));
    for (uint64_t turn = 0; turn < turns; turn++) {
        uint64_t slot = turn % 2 * 4 * KIB;

        stream_emit(20, (struct event){.kind = EVENT_QUEUE_CALL,
                                       .api = "AllocTensor",
                                       .number = 1,
                                       .span_count = 1,
                                       .spans = {ub(slot, 4 * KIB)}});
        load(21, ub(slot, KIB), gm(0, 0, KIB));
        get_value(22, ub(slot + KIB, 4));
        store(23, gm(2, 0, 64), ub(8 * KIB + 32, 64));
    }
}

static void buffers_show_what_the_busiest_core_used_of_them(void **state)
{
    (void)state;
    stream_begin(NULL, false);
    stream_launch(2);
    use_buffers(5);
    use_buffers(3);

    const struct evidence *evidence = &stream_end()->evidence;
    const struct buffer_stats *scratch = AT(evidence->buffers, struct buffer_stats, 0);
    const struct buffer_stats *queue = scratch + 1;
    const struct buffer_stats *unused = scratch + 2;

    assert_int_equal(evidence->buffers->len, 3);
    assert_int_equal(evidence->ub_peak_bytes, 11 * KIB);
    assert_int_equal(queue->at.line, 12);
    assert_true(queue->is_queue && queue->copied_in && !queue->copied_out);
    assert_int_equal(queue->slots, 2);
    assert_int_equal(queue->slot_bytes, 4 * KIB);
    assert_int_equal(queue->touched_bytes, KIB + 4);
    assert_int_equal(queue->turns, 5);
    assert_true(!scratch->is_queue && !scratch->copied_in && scratch->copied_out);
    assert_int_equal(scratch->touched_bytes, 96);
    assert_int_equal(unused->touched_bytes, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sites_total_every_core_and_come_in_source_order),
        cmocka_unit_test(the_wait_inside_a_library_call_is_no_second_call),
        cmocka_unit_test(idle_cores_do_not_count_in_the_mean),
        cmocka_unit_test(a_line_is_told_how_long_it_waited_and_for_which_pipe),
        cmocka_unit_test(only_a_bare_loop_of_evenly_spaced_copies_counts_as_stepped),
        cmocka_unit_test(truncated_copies_and_repeat_counts_are_kept_for_the_guards),
        cmocka_unit_test(one_place_is_one_site_however_many_places_there_are),
        cmocka_unit_test(buffers_show_what_the_busiest_core_used_of_them),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
