/* Tables of `case,status,latency_us`, in files and in what a command prints. */
#include "tests/support/playground.h"
#include "workspace/latency_file.h"

#include <string.h>

#define HEADER "case,status,latency_us\n"

/* "a=1,2 b=fail". Frees the series. */
static const char *described(GArray *series)
{
    g_autoptr(GArray) cases = NULL;

    EACH (struct case_time, time, series) {
        g_autoptr(GArray) samples = NULL;

        EACH (struct time_sample, sample, time->samples)
            strings_add(&samples, internf("%g", sample->device_us));
        strings_add(&cases, internf("%s=%s", time->name,
                                    time->status == CASE_PASS ? strings_join(samples, ",")
                                                              : case_status_names[time->status]));
    }
    record_list_free(&case_time_type, &series);
    return strings_join(cases, " ");
}

static const char *from_file(const char *text, GError **err)
{
    GArray *series = NULL;

    put_file("times.csv", text);
    latency_file_read(playground_path("times.csv"), &series, err);
    return described(series);
}

static const char *from_output(const char *text, GError **err)
{
    g_autoptr(GString) output = g_string_new(text);
    GArray *series = NULL;

    latency_output_read(output, playground_path("."), &series, err);
    return described(series);
}

static void repeated_rows_are_samples_and_names_stay_text(void **state)
{
    (void)state;
    assert_string_equal(
        from_file(HEADER "1,pass,5\n01,pass,6\n\"[8, 9]\",pass,7\n1,pass,8\n# a note\n", NULL),
        "1=5,8 01=6 [8, 9]=7");
}

static void the_header_gives_the_unit(void **state)
{
    static const char *const headings[][2] = {
        {"latency_ms", "a=2500"},      {"Latency (ns)", "a=0.0025"}, {"time_s", "a=2.5e+06"},
        {"latency [µs]", "a=2.5"},     {"耗时（毫秒）", "a=2500"},   {"avg_time_ms", "a=2500"},
        {"elapsed_time_ms", "a=2500"},
    };

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
        assert_string_equal(from_file(internf("case,status,%s\na,pass,2.5", headings[i][0]), NULL),
                            headings[i][1]);
    assert_string_equal(from_file("host_time_us;Status;latency_ms;Case\n9;OK;1,5;a\n", NULL),
                        "a=1500");
}

static void a_spreadsheets_decimal_commas_and_totals_are_understood(void **state)
{
    (void)state;
    assert_string_equal(from_file("case;status;latency_us\na;pass;14,125\nTotal;;14,125\n", NULL),
                        "a=14.125");
    assert_string_equal(from_file("case\tstatus\ttime_us\na\tok\t1,125\na\tok\t1.002,5\n", NULL),
                        "a=1.125,1002.5");
    assert_string_equal(from_file(HEADER "total,pass,14.125\na,pass,\"1,002.5\"\n", NULL),
                        "total=14.125 a=1002.5");
}

static void only_a_known_pass_with_a_time_above_zero_passes(void **state)
{
    static const char *const rows[] = {"WA,1",     "FAIL",    "maybe,1",  ",1",        "1,1",
                                       "pass,0",   "pass,-3", "pass,NaN", "pass,inf",  "pass,",
                                       "pass,N/A", "pass",    "fail,x,y", "pass,1e999"};

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        assert_string_equal(from_file(internf(HEADER "a,Pass,1\na,%s\na,OK,1\n", rows[i]), NULL),
                            "a=fail");
    assert_string_equal(from_file(HEADER "a,Skipped,\na,pass,1\nb,skip,\nb,fail,\n", NULL),
                        "a=skip b=fail");
}

static void what_would_be_a_guess_is_refused_with_its_line(void **state)
{
    static const struct {
        const char *text, *words;
        int line;
    } files[] = {
        {"case,status,latency\na,pass,1\n", "no time with a unit", 1},
        {"case,status,times\na,pass,1\n", "no time with a unit", 1},
        {"case,status,host_time_us,device_time_us\na,pass,1,2\n", "several times", 1},
        {"case,latency_us\na,1\n", "expected a header", 1},
        {HEADER, "no rows", 0},
        {HEADER "a,pass,1\na,pass,12,5\n", "more cells", 3},
        {HEADER "a,pass,3 ms\n", "not a plain number", 2},
        {HEADER ",pass,3\n", "names no case", 2},
        {"case\tstatus\tlatency_us\na\tpass\t950\nb\tpass\t14,000\n", "or thousands", 3},
        {"case;status;latency_us\na;pass;9,5\nb;pass;14.000\n", "or thousands", 3},
        {"case;status;latency_us\na;pass;14,000\nb;pass;9.5\n", "or thousands", 2},
        {"case,status,latency_us,latency_us\na,pass,1,2\n", "several times", 1},
        {HEADER "a,pass,1\ncase,status,latency_ms\nb,pass,1\n", "second header", 3},
    };
    GError *error = NULL;

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        from_file(files[i].text, &error);
        expect_error(&error, STATUS_BAD_INPUT, files[i].line, files[i].words);
    }
}

static void a_log_around_the_table_is_passed_over(void **state)
{
    g_autoptr(GString) text = g_string_new(NULL);

    (void)state;
    for (int i = 0; i < 200; i++)
        g_string_append(text, "[INFO] loading, step 1, 50\n");
    g_string_append(text, "10%\r100%\rcase,status,latency_ms\r\na,\033[32mpass\033[0m,1\n"
                          "\"an open quote, and \xff\n[WARN] slow clock, ok, 3, 4\nshape,8,16\n"
                          "b c,pass,2\nDone, bye\n");
    assert_string_equal(from_output(text->str, NULL), "a=1000 b c=2000");
}

static void no_failure_is_taken_for_a_line_of_the_log(void **state)
{
    (void)state;
    assert_string_equal(from_output(HEADER "a,pass,1\na,lost the device, again, twice\n"
                                           "b,Segfault,\nc,fail,bad: 1, 2\nd,pass,12,5\n"
                                           "e f,fail,too far off\n",
                                    NULL),
                        "a=fail b=fail c=fail d=fail e f=fail");
}

static void output_without_a_header_is_in_microseconds_unless_it_hints_otherwise(void **state)
{
    GError *error = NULL;

    (void)state;
    assert_string_equal(from_output("warming up\n0,pass,4\n", NULL), "0=4");
    from_output("shape,verdict,latency_ms\n0,pass,4\n", &error);
    expect_error(&error, STATUS_BAD_INPUT, 1, "expected a header");
    from_output("", &error);
    expect_error(&error, STATUS_BAD_INPUT, 0, "no rows");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAYGROUND_TEST(repeated_rows_are_samples_and_names_stay_text),
        PLAYGROUND_TEST(the_header_gives_the_unit),
        PLAYGROUND_TEST(a_spreadsheets_decimal_commas_and_totals_are_understood),
        PLAYGROUND_TEST(only_a_known_pass_with_a_time_above_zero_passes),
        PLAYGROUND_TEST(what_would_be_a_guess_is_refused_with_its_line),
        PLAYGROUND_TEST(a_log_around_the_table_is_passed_over),
        PLAYGROUND_TEST(no_failure_is_taken_for_a_line_of_the_log),
        PLAYGROUND_TEST(output_without_a_header_is_in_microseconds_unless_it_hints_otherwise),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
