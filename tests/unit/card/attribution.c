/* From a profiler's rows to the times of calls. */
#include "card/calls/attribution.h"

#include "tests/support/playground.h"

#include <string.h>

#define FILE_NAME "kernel_details.csv"
#define HEADER                                                                                     \
    "Name,Type,Start Time(us),Duration(us),Block Dim,Input Shapes,aiv_time(us),aiv_vec_ratio,"     \
    "aiv_scalar_ratio,aiv_mte2_ratio,aiv_mte3_ratio"

enum { SAMPLES = 3, CASES = 2 };
static const struct window_plan plan = {.cases = CASES, .warmup = 1, .samples = SAMPLES};

/* A letter for each launch, in a call or around it. */
static const struct kernel {
    const char *name;
    const char *shapes;
    int us;
    int block_dim;
    char letter;
    bool is_beside; /* on a second stream, 2 µs after the launch before it has started */
} kernels[] = {
    {"short", "8", 4, 8, 'a', false},
    {"long", "8", 10, 40, 'b', false},
    {"side", "8", 20, 2, 's', true},
    {"empty", "8", 0, 1, 'z', false},
    {"ReduceSum", "50331648", 150, 40, 'e', false},
    {"Floor", "3,7,11", 1, 1, 'l', false},
    {"Ceil", "3,7,11", 1, 1, 'm', false},
    {"Ceil", "8", 3, 1, 'c', false},
};

enum steps { STEPS_ALL, STEPS_ABSENT, STEPS_NOT_IN_CALLS };

struct trace {
    const char *calls[CASES];
    enum steps steps;
    int step_error; /* of the calls' rows */
    int lost_first; /* so many rows at the start */
    int lost_row;   /* counted from 1 */
    bool has_only_calls;
    bool has_warmups_too;

    GString *text;
    int rows;
    int64_t start_us, end_us;
};

/* Rows are written in reverse, since a profiler's need not be in order. */
static void launch(struct trace *trace, char letter, int step, bool is_call)
{
    const struct kernel *kernel = kernels;

    while (kernel->letter != letter)
        kernel++;
    trace->start_us = kernel->is_beside ? trace->start_us + 2 : trace->end_us + 5;
    trace->end_us = MAX(trace->end_us, trace->start_us + kernel->us);
    if (++trace->rows <= trace->lost_first || trace->rows == trace->lost_row ||
        (trace->has_only_calls && !is_call && !(trace->has_warmups_too && strchr("ab", letter))))
        return;
    const char *cell = trace->steps == STEPS_ABSENT                    ? ""
                       : trace->steps == STEPS_NOT_IN_CALLS && is_call ? ","
                                                                       : internf("%d,", step);

    g_string_prepend(trace->text,
                     internf("%s%s,%s,%" G_GINT64_FORMAT
                             ".125\t,%d,%d,\"\"\"%s\"\"\",1,0.%d,0.1,0.2,"
                             "0.3\r\n",
                             cell, kernel->name, kernel->name, 1700000000000000 + trace->start_us,
                             kernel->us, kernel->block_dim, kernel->shapes, kernel->block_dim));
}

static void launch_all(struct trace *trace, const char *letters, int step, bool is_call)
{
    for (; *letters; letters++)
        launch(trace, *letters, step, is_call);
}

/* Gives the number of launches, lost or not. */
static int write_trace(struct trace trace)
{
    g_autoptr(GString) text = trace.text = g_string_new("");
    int step = 1;

    launch_all(&trace, "llll", step, false);
    for (int i = 0; i < CASES * SAMPLES; i++, step += 2) {
        if (i % SAMPLES == 0)
            launch_all(&trace, trace.calls[i / SAMPLES], step, false);
        launch_all(&trace, "em", step, false);
        launch_all(&trace, trace.calls[i / SAMPLES], step + 1 + trace.step_error, true);
        launch_all(&trace, "m", step + 2, false);
    }
    launch_all(&trace, "mm", step, false);
    g_string_prepend(text, trace.steps == STEPS_ABSENT ? HEADER "\r\n" : "Step Id," HEADER "\r\n");
    put_file(FILE_NAME, text->str);
    return trace.rows;
}

/* "launches:union/sum" for each case, if its samples agree; or the doubt. */
static const char *read_trace(int known_launches)
{
    struct case_time times[CASES] = {{.launches = known_launches}};
    const char *doubt = attribute_launches(FILE_NAME, plan, times);
    g_autoptr(GArray) found = NULL;

    for (int i = 0; i < CASES; i++) {
        assert_int_equal(LENGTH(times[i].samples), doubt || !times[i].launches ? 0 : SAMPLES);
        g_autoptr(GArray) samples = NULL;

        EACH (const struct time_sample, sample, times[i].samples)
            strings_add_once(&samples, internf("%g/%g", sample->device_us, sample->sum_us));
        strings_add(&found, internf("%d:%s", times[i].launches, strings_join(samples, "|")));
        record_clear(&case_time_type, &times[i]);
    }
    return doubt ? doubt : strings_join(found, " ");
}

static const char *timed(struct trace trace)
{
    write_trace(trace);
    return read_trace(0);
}

#define assert_has(text, words) assert_non_null(strstr(text, words))

static void every_kernel_of_a_call_counts_and_nothing_else(void **state G_GNUC_UNUSED)
{
    for (enum steps steps = STEPS_ALL; steps <= STEPS_NOT_IN_CALLS; steps++)
        assert_string_equal(timed((struct trace){{"a", "aba"}, .steps = steps}), "1:4/4 3:18/18");
}

static void a_second_stream_counts_towards_the_time(void **state G_GNUC_UNUSED)
{
    assert_string_equal(timed((struct trace){.calls = {"as", "bs"}}), "2:22/24 2:22/30");
}

static void a_call_may_use_the_kernels_that_optim_does(void **state G_GNUC_UNUSED)
{
    assert_string_equal(timed((struct trace){{"e", "cl"}, .steps = STEPS_ABSENT}),
                        "1:150/150 2:4/4");
    assert_string_equal(timed((struct trace){.calls = {"am", "b"}}), "2:5/5 1:10/10");
    assert_has(timed((struct trace){{"am", "b"}, .steps = STEPS_ABSENT}), "cannot be matched");
}

static void steps_serve_where_no_marker_shows(void **state G_GNUC_UNUSED)
{
    assert_string_equal(timed((struct trace){{"ab", "aaa"}, .has_only_calls = true}),
                        "2:14/14 3:12/12");
    assert_has(timed((struct trace){{"a", "b"}, .has_only_calls = true, .lost_row = 8}), "lost");
}

static void a_trace_of_nothing_but_calls_needs_no_steps(void **state G_GNUC_UNUSED)
{
    struct trace trace = {.steps = STEPS_ABSENT, .has_only_calls = true, .has_warmups_too = true};

    trace.calls[0] = trace.calls[1] = "a";
    assert_string_equal(timed(trace), "1:4/4 1:4/4");
    trace.calls[0] = "aa";
    assert_has(timed(trace), "the profiler");
    trace.calls[0] = "bab";
    assert_string_equal(timed(trace), "3:24/24 1:4/4");
    for (int rows = write_trace(trace); ++trace.lost_row <= rows;) {
        const char *found = timed(trace);

        if (!g_str_has_prefix(found, "the profiler"))
            assert_string_equal(found, "3:24/24 1:4/4");
    }
}

static void the_lead_in_may_be_lost(void **state G_GNUC_UNUSED)
{
    assert_string_equal(timed((struct trace){{"a", "b"}, .lost_first = 5}), "1:4/4 1:10/10");
    assert_has(timed((struct trace){{"a", "b"}, .lost_first = 8}), "lost launches");
}

static void no_lost_launch_ever_passes_for_a_gain(void **state G_GNUC_UNUSED)
{
    for (enum steps steps = STEPS_ALL; steps <= STEPS_NOT_IN_CALLS; steps++) {
        struct trace trace = {{"a", "bab"}, .steps = steps};
        int rows = write_trace(trace), doubts = 0;

        for (trace.lost_row = 1; trace.lost_row <= rows; trace.lost_row++) {
            const char *found = timed(trace);

            if (g_str_has_prefix(found, "the profiler"))
                doubts++;
            else
                assert_string_equal(found, "1:4/4 3:24/24");
        }
        assert_true(doubts >= SAMPLES * 4);
    }
}

static void a_count_must_be_that_of_earlier_sweeps(void **state G_GNUC_UNUSED)
{
    write_trace((struct trace){.calls = {"ab", "a"}});
    assert_string_equal(read_trace(2), "2:14/14 1:4/4");
    assert_has(read_trace(3), "lost launches");
    assert_has(read_trace(1), "lost launches");
}

static void steps_that_contradict_the_markers_are_a_doubt(void **state G_GNUC_UNUSED)
{
    assert_string_equal(timed((struct trace){{"a", "b"}, .step_error = -1}), "1:4/4 1:10/10");
    assert_has(timed((struct trace){{"a", "b"}, .step_error = 2}), "disagree");
}

static void a_call_that_launches_nothing_has_no_time(void **state G_GNUC_UNUSED)
{
    assert_string_equal(timed((struct trace){.calls = {"", "b"}}), "0: 1:10/10");
    assert_has(timed((struct trace){{"", "b"}, .has_only_calls = true}), "no device activity");
    assert_has(timed((struct trace){.calls = {"z", "b"}}), "took no time");
}

static void a_missing_empty_or_torn_file_is_no_time(void **state G_GNUC_UNUSED)
{
    assert_has(read_trace(0), "cannot be read");
    assert_has(timed((struct trace){{"a", "b"}, .lost_first = 1000}), "no device activity");
    write_trace((struct trace){.calls = {"a", "b"}});
    put_file(FILE_NAME, internf("%s2,short,short,N/A,N/A\r\n", file_text(FILE_NAME)));
    assert_has(read_trace(0), "damaged");
}

static void cores_and_pipes_are_those_of_the_longest_launch(void **state G_GNUC_UNUSED)
{
    struct case_time times[CASES] = {0};

    write_trace((struct trace){.calls = {"aba", "a"}});
    assert_null(attribute_launches(FILE_NAME, plan, times));
    assert_int_equal(times[0].block_dim, 40);
    assert_int_equal(times[1].block_dim, 8);
    assert_float_equal(*AT(times[0].pipe_shares, double, PIPE_VECTOR), 0.4, 1e-6);
    for (int i = 0; i < CASES; i++)
        record_clear(&case_time_type, &times[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAYGROUND_TEST(every_kernel_of_a_call_counts_and_nothing_else),
        PLAYGROUND_TEST(a_second_stream_counts_towards_the_time),
        PLAYGROUND_TEST(a_call_may_use_the_kernels_that_optim_does),
        PLAYGROUND_TEST(steps_serve_where_no_marker_shows),
        PLAYGROUND_TEST(a_trace_of_nothing_but_calls_needs_no_steps),
        PLAYGROUND_TEST(the_lead_in_may_be_lost),
        PLAYGROUND_TEST(no_lost_launch_ever_passes_for_a_gain),
        PLAYGROUND_TEST(a_count_must_be_that_of_earlier_sweeps),
        PLAYGROUND_TEST(steps_that_contradict_the_markers_are_a_doubt),
        PLAYGROUND_TEST(a_call_that_launches_nothing_has_no_time),
        PLAYGROUND_TEST(a_missing_empty_or_torn_file_is_no_time),
        PLAYGROUND_TEST(cores_and_pipes_are_those_of_the_longest_launch),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
