/* The figures that a profiler's files give, and which files count. */
#include "base/array.h"
#include "base/random.h"
#include "tests/support/profile_rig.h"
#include "tests/support/simulate.h"

#include <math.h>
#include <string.h>

#define FIRST "0,blend,Blend,AI_VECTOR_CORE," EPOCH "100.001\t,10,40\n"
#define SECOND "0,blend,Blend,AI_VECTOR_CORE," EPOCH "105.001\t,10,40\n"
#define THIRD "0,copy,Copy,AI_VECTOR_CORE," EPOCH "200\t,1,40\n"
#define EXPORT "PROF_000001_x/mindstudio_profiler_output/"

/* In no order of time; the second and third overlap by 0.0015 us. */
static const char details[] =
    DETAILS "8,2,hcom_all__1,hcom_all,HCCL," EPOCH "300\t,7.25,0,N/A,N/A,N/A,N/A,N/A,N/A\r\n"
            "7,2,blend,Blend,AI_VECTOR_CORE," EPOCH
            "100.001\t,10.0015,40,\"\"\"8,16;16\"\"\",0.0,0.2,0.1,0.8,0\r\n"
            "7,3,blend,Blend,AI_VECTOR_CORE,\"" EPOCH
            "110.001\t\",30.0045,32,\"\"\"8,16;16\"\"\",0,0.6,0.1,0.4,0\r\n"
            ",2,fill,N/A,N/A," EPOCH "120.5\t,2,0,N/A,0,0,0,0,0\r\n";

static const char *figures_of(const char *path)
{
    g_auto(CardProfile) profile = must_read_profile(path);

    return profile_figures(&profile);
}

static const char *uses_in(const char *path)
{
    g_auto(CardProfile) profile = must_read_profile(path);
    g_autoptr(GArray) uses = NULL;

    EACH (struct profile_file, file, profile.files)
        strings_add(&uses, file_use_names[file->use]);
    return strings_join(uses, " ");
}

static void expect_warning(const char *path, int line, const char *words)
{
    g_auto(CardProfile) profile = must_read_profile(path);

    EACH (struct profile_warning, warning, profile.warnings)
        if (warning->at.line == line && strstr(warning->text.in[LANGUAGE_EN], words))
            return;
    fail_msg("no warning at line %d says: %s", line, words);
}

static void launches_are_summed_up_to_their_last_decimal(void **state)
{
    (void)state;
    put_file("any name.txt", details);
    g_auto(CardProfile) profile = must_read_profile("any name.txt");
    const struct kernel_summary *blend = array_begin(profile.kernels);

    assert_string_equal(profile_figures(&profile), "4 49.256 47.2545");
    assert_true(profile.coverage.span_us == 207.249 && profile.median_us == 8.62575);
    assert_string_equal(profile.longest_name, "blend");
    assert_string_equal(blend->shapes, "8,16;16");
    assert_int_equal(blend->block_dim, 32);
    assert_true(blend->ratios[COUNTER_VECTOR] == 0.5 && blend->ratios[COUNTER_STORE] == 0);
    assert_true(isnan(blend->ratios[COUNTER_CUBE]));
    assert_int_equal(counters_busiest(blend[2].ratios), COUNTER_COUNT);
    assert_null(blend[2].core);
    assert_int_equal(LENGTH(profile.cores), 3);
    assert_int_equal(LENGTH(profile.steps), 2);
    assert_true(AT(profile.steps, struct step_summary, 0)->coverage.union_us == 40.0045);
    assert_int_equal(LENGTH(profile.warnings), 0);
}

static void the_union_is_the_time_in_which_any_launch_runs(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct random random = {seed};
        g_autoptr(GArray) intervals = NULL;
        bool busy[600] = {0};
        int covered_ns = 0;

        for (int64_t left = random_between(&random, 1, 30); left > 0; left--) {
            int64_t start = random_between(&random, 0, 500),
                    length = random_between(&random, 0, 50);
            struct interval interval = {1790000000000000000 + start, length * 1000};

            APPEND(&intervals, &interval);
            for (int64_t ns = start; ns < start + length; busy[ns++] = true)
                covered_ns += !busy[ns];
        }
        assert_true(intervals_cover(intervals).union_us == covered_ns / 1000.0);
    }
}

static void the_leaders_among_many_names_have_exact_totals(void **state)
{
    g_autoptr(GString) text = g_string_new(SUMMARY);

    (void)state;
    /* "steady" is never long, and is pushed out of the leaders before it catches up. */
    for (int i = 1; i <= 1000; i++)
        g_string_append_printf(text, "0,k%d,K,HCCL,%d,%d,0\n0,steady,S,HCCL,0,%d,0\n", i, 2000 * i,
                               i, i > 900 ? 20 : 0);
    put_file("a.csv", text->str);
    g_auto(CardProfile) profile = must_read_profile("a.csv");
    const struct kernel_summary *kernels = array_begin(profile.kernels);

    assert_int_equal(profile.kernel_count, 1001);
    assert_int_equal(LENGTH(profile.kernels), LISTED_KERNELS);
    assert_string_equal(kernels[0].name, "steady");
    assert_true(kernels[0].launches == 1000 && kernels[0].total_us == 2000);
    for (int i = 1; i < LISTED_KERNELS; i++)
        assert_string_equal(kernels[i].name, internf("k%d", 1001 - i));
}

static void a_capture_counts_once_from_any_level_of_its_folders(void **state)
{
    (void)state;
    put_file("t/h_1_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv", details);
    put_file("t/h_1_ascend_pt/ASCEND_PROFILER_OUTPUT/op_statistic.csv",
             STATISTIC "m,Blend,MIX_AIV,2,40,30,100\n");
    put_file("t/h_1_ascend_pt/ASCEND_PROFILER_OUTPUT/api_statistic.csv",
             "API Name,Time(us),Count\nlaunch,9,2\n");
    put_file("t/h_1_ascend_pt/" EXPORT "op_summary_20260101000000.csv", SUMMARY FIRST);
    put_file("t/h_1_ascend_pt/profiler_info_3.json",
             "{\"config\": {\"experimental_config\": {\"_profiler_level\": \"Level1\"}}, "
             "\"rank_id\": 3}");
    put_file("t/h_1_ascend_pt/ASCEND_PROFILER_OUTPUT/operator_memory.csv",
             "Name,Size(KB),Allocation Time(us),Duration(us)\naten::empty,4,100,900\n");
    put_file("t/z/OpBasicInfo.csv", BASIC_INFO "blend,vector,9,8,0,1,1800,1800,\n");

    assert_string_equal(uses_in("t"), "read other_view other_view replayed");
    assert_string_equal(figures_of("t"), "4 49.256 47.2545");
    assert_string_equal(figures_of("t/h_1_ascend_pt/profiler_info_3.json"), "4 49.256 47.2545");
    assert_string_equal(figures_of("t/h_1_ascend_pt/PROF_000001_x"), "1 10 10");
    g_auto(CardProfile) profile = must_read_profile("t/h_1_ascend_pt/ASCEND_PROFILER_OUTPUT");
    const struct capture_info *info = array_begin(profile.infos);

    assert_string_equal(info->level, "Level1");
    assert_string_equal(info->rank, "3");
    assert_null(info->cann_version);
}

static void slices_are_joined_and_repeated_exports_are_not(void **state)
{
    (void)state;
    put_file(EXPORT "op_summary_20260101000000.csv", SUMMARY FIRST SECOND);
    put_file(EXPORT "op_summary_20260102000000.csv", SUMMARY FIRST SECOND);
    put_file(EXPORT "op_summary_slice_1_20260101000001.csv", SUMMARY THIRD);
    put_file(EXPORT "op_summary_slice_1_20260102000001.csv", SUMMARY THIRD);
    assert_string_equal(uses_in("PROF_000001_x"), "older read older read");
    assert_string_equal(figures_of("PROF_000001_x"), "3 21 16");

    put_file("gathered/a.csv", SUMMARY FIRST SECOND);
    put_file("gathered/b.csv", SUMMARY SECOND THIRD);
    put_file("gathered/c.csv", "Name,Start Time(us),Duration(us)\nblend," EPOCH "100.001,10.000\n");
    assert_string_equal(uses_in("gathered"), "read read copy");
    assert_string_equal(figures_of("gathered"), "3 21 16");
    expect_warning("gathered", 0, "counted once");
}

static void totals_give_no_union_and_show_a_table_that_is_cut_short(void **state)
{
    const char *totals =
        STATISTIC "m,Sum,AI_CORE,2,5.5,3,50\nm,Sum,AI_CPU,3,4.5,2,50\nTotal,,,5,10,,\n";

    (void)state;
    put_file("t/op_statistic_1.csv", totals);
    put_file("t/op_statistic_2.csv", totals);
    assert_string_equal(figures_of("t"), "5 10 nan");
    put_file("t/op_summary.csv", SUMMARY FIRST);
    assert_string_equal(figures_of("t"), "1 10 10");
    expect_warning("t", 0, "It counts 5 launches, but only 1");
}

static void each_replayed_launch_keeps_its_own_cores(void **state)
{
    (void)state;
    put_file("o/device0/blend/0/OpBasicInfo_20260101000000000.csv",
             BASIC_INFO "blend,vector,4,2,0,1,1800,1800,\n");
    put_file("o/device0/blend/1/OpBasicInfo_20260101000001000.csv",
             BASIC_INFO "blend,vector,9.5,3,0,1,800,1800,\n");
    put_file("o/device0/blend/1/PipeUtilization_20260101000001007.csv",
             PIPES "0,vector0,NA,NA,3,0.1,0.9,0.2,0.2,\n1,vector0,NA,NA,9,0.3,0.8,0.2,0.2,\n");
    g_auto(CardProfile) profile = must_read_profile("o");
    const struct kernel_summary *blend = array_begin(profile.kernels);

    assert_string_equal(profile_figures(&profile), "2 13.5 nan");
    assert_true(blend->ratios[COUNTER_SCALAR] == 0.85 && isnan(blend->ratios[COUNTER_CUBE]));
    assert_true(blend->replay.mean_us == 6 && blend->replay.clock_mhz == 800);
    assert_true(isnan(blend->replay.conflicts));
    expect_warning("o", 0, "rows for 2 cores");
    assert_string_equal(figures_of("o/device0/blend/1/PipeUtilization_20260101000001007.csv"),
                        "1 nan nan");
}

static void flawed_rows_are_named_and_never_taken_for_zero(void **state)
{
    (void)state;
    put_file("ragged.csv", SUMMARY FIRST "0,copy,Copy,AI_CORE," EPOCH "200,3\n0,cut,Cu");
    assert_string_equal(figures_of("ragged.csv"), "2 13 13");
    expect_warning("ragged.csv", 3, "There are 2 such rows");
    expect_warning("ragged.csv", 4, "no duration");
    put_file("rounded.csv", SUMMARY "0,a,A,AI_CORE,1.79E+15,1,1\n0,a,A,AI_CORE,1.79E+15,2,1\n");
    assert_string_equal(figures_of("rounded.csv"), "2 3 nan");
    expect_warning("rounded.csv", 2, "rounded");
    put_file("sum.csv", "Name,Start Time(us),Duration(us)\nsum,5,2\nSum,,2\n");
    assert_string_equal(figures_of("sum.csv"), "1 2 2");
    expect_warning("sum.csv", 3, "totals");
    put_file("no_start.csv", SUMMARY FIRST "0,a,A,AI_CORE,N/A,2,1\n");
    assert_string_equal(figures_of("no_start.csv"), "2 12 nan");
}

static void what_holds_no_launch_is_an_error(void **state)
{
    static const struct {
        const char *text;
        int line;
        const char *words;
    } cases[] = {
        {"", 0, "empty"},
        {SUMMARY, 0, "no rows"},
        {SUMMARY "0,a,A,AI_CORE,5,N/A,1\n", 0, "no row has a launch"},
        {SUMMARY FIRST "0,a,A,AI_CORE,5,soon,1\n", 3,
         "\"soon\" cannot be a value of Task Duration"},
        {SUMMARY "0,a,A,AI_CORE,5,-1,1\n", 2, "cannot be"},
        {SUMMARY "0,a,A,AI_CORE,5,9e12,1\n0,a,A,AI_CORE,5,9e12,1\n", 3, "cannot be"},
        {STATISTIC "m,Sum,AI_CORE,1.5,5.5,3,50\n", 2, "Count"},
        {"case,status,latency_us\n0,pass,3\n", 1, "expected a header"},
        {"OP Type,Count,Total Time(us)\nhcom_all,2,9\n", 1, "expected a header"},
    };

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(CardProfile) profile = {0};
        GError *error = NULL;

        put_file("t/kernel_details.csv", cases[i].text);
        assert_false(card_profile_read(&profile, "t", NULL, &error));
        expect_error(&error, STATUS_BAD_INPUT, cases[i].line, cases[i].words);
    }
}

static void mutate(GString *text, struct random *random)
{
    static const char *const pieces[] = {"\"", ",",   "\n",      "\r",   "\t",  ";",
                                         "-",  "e99", "9999999", "\xff", "N/A", "."};
    gssize at = random_between(random, 0, (int64_t)text->len);
    gssize length = random_between(random, 0, 3);

    g_string_erase(text, at, MIN(length, (gssize)text->len - at));
    g_string_insert(text, at, pieces[random_next(random) % G_N_ELEMENTS(pieces)]);
}

static void a_damaged_file_gives_sound_figures_or_an_error(void **state)
{
    const char *const seeds[] = {details, SUMMARY FIRST SECOND THIRD,
                                 STATISTIC "m,Sum,AI_CORE,2,5.5,3,50\n",
                                 BASIC_INFO "blend,vector,4,2,0,1,800,1800,\n",
                                 PIPES "0,vector0,NA,NA,3,0.1,0.9,0.2,0.2,\n"};

    (void)state;
    for (uint64_t seed = 0; seed < (is_full_run() ? 5000 : 200); seed++) {
        struct random random = {seed};
        g_autoptr(GString) text = g_string_new(seeds[seed % G_N_ELEMENTS(seeds)]);
        g_auto(CardProfile) profile = {0};
        g_autoptr(GError) error = NULL;

        for (int64_t left = random_between(&random, 1, 4); left > 0; left--)
            mutate(text, &random);
        put_file("a.csv", text->str);
        if (!card_profile_read(&profile, "a.csv", NULL, &error)) {
            assert_int_equal(error_status(error), STATUS_BAD_INPUT);
            continue;
        }
        g_autoptr(GArray) clues = bottleneck_clues(&profile, 0);

        assert_true(profile.launches > 0 && LENGTH(clues) > 0);
        assert_false(profile.coverage.union_us > profile.coverage.sum_us);
        assert_false(profile.coverage.union_us < profile.longest_us);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAYGROUND_TEST(launches_are_summed_up_to_their_last_decimal),
        cmocka_unit_test(the_union_is_the_time_in_which_any_launch_runs),
        PLAYGROUND_TEST(the_leaders_among_many_names_have_exact_totals),
        PLAYGROUND_TEST(a_capture_counts_once_from_any_level_of_its_folders),
        PLAYGROUND_TEST(slices_are_joined_and_repeated_exports_are_not),
        PLAYGROUND_TEST(totals_give_no_union_and_show_a_table_that_is_cut_short),
        PLAYGROUND_TEST(each_replayed_launch_keeps_its_own_cores),
        PLAYGROUND_TEST(flawed_rows_are_named_and_never_taken_for_zero),
        PLAYGROUND_TEST(what_holds_no_launch_is_an_error),
        PLAYGROUND_TEST(a_damaged_file_gives_sound_figures_or_an_error),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
