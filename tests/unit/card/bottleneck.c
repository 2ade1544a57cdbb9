/* What is inferred from a profile, and what is not. */
#include "base/array.h"
#include "tests/support/profile_rig.h"

#include <string.h>

static const char *clues_of(const char *path, int vector_cores)
{
    g_auto(CardProfile) profile = must_read_profile(path);
    g_autoptr(GArray) clues = bottleneck_clues(&profile, vector_cores);
    g_autoptr(GArray) names = NULL;

    EACH (struct clue, clue, clues) {
        /* A key that the catalogue lacks is shown as it is. */
        assert_null(strstr(clue->measured.in[LANGUAGE_ZH], "profiler."));
        assert_null(strstr(clue->inferred.in[LANGUAGE_ZH], "profiler."));
        strings_add(&names, clue_types[clue->kind].name);
    }
    return strings_join(names, " ");
}

static void a_kernel_is_judged_by_its_pipes_and_cores(void **state)
{
    /* Core, start, duration, block dim, shapes; then cube, vector, scalar, MTE2, MTE3. */
    static const char *const cases[][2] = {
        {"AI_VECTOR_CORE,0,50,40,8,0,0.2,0.1,0.9,0.3", "memory_bound"},
        {"AI_VECTOR_CORE,0,50,40,8,0,0.2,0.95,0.75,0.3", "scalar_bound"},
        {"AI_VECTOR_CORE,0,50,40,8,0,0.81,0.1,0.82,0.3", "several_pipes"},
        {"AI_VECTOR_CORE,0,50,40,8,0,0.2,0.1,0.9,0.85", "memory_bound"},
        {"MIX_AIV,0,50,8,8,0,0.8,0.1,0.2,0.3", "vector_bound few_cores"},
        {"AI_CORE,0,50,20,8,0.9,0,0,0,0", "cube_bound"},
        {"AI_VECTOR_CORE,0,50,40,8,0,0.3,0.1,0.4,0.3", "pipes_wait"},
        {"AI_VECTOR_CORE,0,2,1,8,0,0.3,0.1,0.4,0.3", "short_kernel"},
        {"HCCL,0,50,0,N/A,N/A,N/A,N/A,N/A,N/A", "communication"},
        {"AI_CPU,0,50,1,8,0,0,0,0,0", "ai_cpu"},
        {"N/A,0,50,0,N/A,0,0,0,0,0", "unknown"},
        {"AI_VECTOR_CORE,0,50,8,0.2,0.1,0.9,0.3,0", "unknown"}, /* its cells have slipped */
    };

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        put_file("a.csv", internf("%s1,2,blend,Blend,%s\n", DETAILS, cases[i][0]));
        assert_string_equal(clues_of("a.csv", 0), cases[i][1]);
    }
    put_file("a.csv", DETAILS "1,2,blend,Blend,AI_VECTOR_CORE,0,50,32,8,0,0.2,0.1,0.9,0.3\n");
    assert_string_equal(clues_of("a.csv", 0), "memory_bound");
    assert_string_equal(clues_of("a.csv", 48), "memory_bound few_cores");
}

static void ratios_of_a_core_that_hardly_ran_or_of_runaway_counters_are_no_evidence(void **state)
{
    /* Duration; then the time and a ratio of the cube core, and of the vector core. */
    static const char *const cases[][2] = {{"150,148,0.75,8,0.95", "cube_bound"},
                                           {"150,8,0.95,148,0.75", "scalar_bound"},
                                           {"150,0.0,0.3,0.0,0.95", "scalar_bound"},
                                           {"20,7000,0.002,0,0", "unknown"}};

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        put_file("a.csv", internf("Name,Duration(us),aicore_time(us),aic_mac_ratio,aiv_time(us),"
                                  "aiv_scalar_ratio\nblend,%s\n",
                                  cases[i][0]));
        assert_string_equal(clues_of("a.csv", 0), cases[i][1]);
    }
}

#define BLEND(start) "1,2,blend,Blend,AI_VECTOR_CORE," start ",10,40,8,0,0.2,0.1,0.9,0.3\n"
#define OTHER(name, core, start, time) "1,2," name ",T," core "," start "," time ",0,,,,,,\n"

static void the_bottleneck_is_what_a_change_should_begin_with(void **state)
{
    (void)state;
    put_file("a.csv",
             DETAILS BLEND("0") OTHER("a", "HCCL", "10", "6") OTHER("b", "HCCL", "16", "6"));
    assert_string_equal(clues_of("a.csv", 0), "communication memory_bound");
    put_file("a.csv", DETAILS BLEND("0") OTHER("a", "COMMUNICATION", "10", "6"));
    assert_string_equal(clues_of("a.csv", 0), "memory_bound communication");
    put_file("a.csv", DETAILS BLEND("0") BLEND("100") BLEND("200"));
    assert_string_equal(clues_of("a.csv", 0), "memory_bound host_bound");
    put_file("a.csv", DETAILS BLEND("0") BLEND("100") OTHER("a", "AI_CPU", "200", "9"));
    assert_string_equal(clues_of("a.csv", 0), "host_bound memory_bound ai_cpu");
    put_file("a.csv", STATISTIC "m,Cast,AI_CPU,1,5,5,1\nm,Cast,AI_VECTOR_CORE,90,900,10,99\n");
    assert_string_equal(clues_of("a.csv", 0), "unknown");
}

/* A character for each 10 us: a launch of that many us from 'a' (10) on, or with '.' none. */
static const char *clues_of_timeline(const char *timeline, int launches_a_step)
{
    g_autoptr(GString) text = g_string_new("Step Id,Name,Start Time(us),Duration(us)\n");

    for (int i = 0, launches = 0; timeline[i]; i++)
        if (timeline[i] != '.')
            g_string_append_printf(text, "%d,blend,%d,%d\n", launches++ / launches_a_step, 10 * i,
                                   10 * (timeline[i] - 'a' + 1));
    put_file("a.csv", text->str);
    return clues_of("a.csv", 0);
}

static void gaps_overlap_and_slow_starts_are_told_from_their_likenesses(void **state)
{
    (void)state;
    assert_string_equal(clues_of_timeline("aaaaaaaaaa", 1), "unknown");
    assert_string_equal(clues_of_timeline("a...a...a...a", 1), "host_bound unknown");
    assert_string_equal(clues_of_timeline("aa.a.a.aa.a.a", 1), "unknown host_bound");
    assert_string_equal(clues_of_timeline("aaa....................aaa", 1), "unknown");
    assert_string_equal(clues_of_timeline("bbbb", 1), "unknown overlap");
    assert_string_equal(clues_of_timeline("c..c..aaaaaaaa", 1), "unknown slow_start");
    assert_string_equal(clues_of_timeline("c..aac..aac..aac..aa", 1), "unknown");
    assert_string_equal(clues_of_timeline("aaaaa", 3), "unknown uneven_steps");
}

static void a_replay_shows_imbalance_conflicts_and_the_clock(void **state)
{
    (void)state;
    put_file("o/OpBasicInfo.csv", BASIC_INFO "blend,vector,4,2,0,1,1800,1800,\n");
    assert_string_equal(clues_of("o", 0), "unknown");
    put_file("o/a.csv",
             PIPES "0,vector0,NA,NA,3,0.9,0.2,0.2,0.2,\n1,vector0,NA,NA,3.2,0.9,0.2,0.2,0.2,\n");
    put_file("o/b.csv", CONFLICTS "0,vector0,NA,3,0.001,0,\n1,vector0,NA,3.2,0.001,0,\n");
    assert_string_equal(clues_of("o", 0), "vector_bound");

    put_file("o/OpBasicInfo.csv", BASIC_INFO "blend,vector,4,2,0,1,800,1800,\n");
    put_file("o/a.csv",
             PIPES "0,vector0,NA,NA,1,0.9,0.2,0.2,0.2,\n1,vector0,NA,NA,3.2,0.9,0.2,0.2,0.2,\n");
    put_file("o/b.csv", CONFLICTS "0,vector0,NA,1,0.03,0.04,\n1,vector0,NA,3.2,0.03,0.04,\n");
    assert_string_equal(clues_of("o", 0), "vector_bound imbalance bank_conflicts throttled");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAYGROUND_TEST(a_kernel_is_judged_by_its_pipes_and_cores),
        PLAYGROUND_TEST(ratios_of_a_core_that_hardly_ran_or_of_runaway_counters_are_no_evidence),
        PLAYGROUND_TEST(the_bottleneck_is_what_a_change_should_begin_with),
        PLAYGROUND_TEST(gaps_overlap_and_slow_starts_are_told_from_their_likenesses),
        PLAYGROUND_TEST(a_replay_shows_imbalance_conflicts_and_the_clock),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
