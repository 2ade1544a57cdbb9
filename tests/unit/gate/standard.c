/* The precision standard and the rule for keeping a change. */
#include "orchestrator/gate/compare.h"
#include "orchestrator/gate/doubts.h"
#include "orchestrator/gate/speed.h"
#include "tests/support/playground.h"

#include <math.h>

#define T 0x1p-10
#define VALUES(...)                                                                                \
    (const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}) / sizeof(double)

static struct tensor put_tensor(const char *name, enum optim_dtype dtype, const double *values,
                                size_t count)
{
    struct tensor tensor = {.dtype = dtype, .path = playground_path(name)};
    g_autofree void *elements = g_malloc(count * dtype_size(dtype));
    int64_t size = (int64_t)count;

    APPEND(&tensor.shape, &size);
    dtype_store(elements, values, dtype, count);
    assert_true(file_write(tensor.path, elements, tensor_bytes(&tensor), NULL));
    return tensor;
}

/* Against a reference's doubles. */
static struct deviation deviate(enum optim_dtype dtype, const double *actual, size_t actual_count,
                                const double *expected, size_t expected_count)
{
    struct tensor ours = put_tensor("actual", dtype, actual, actual_count);
    struct tensor theirs = put_tensor("expected", OPTIM_FLOAT64, expected, expected_count);
    struct deviation deviation;

    assert_true(tensors_compare(&ours, &theirs, NULL, T, &deviation, NULL));
    g_array_unref(ours.shape);
    g_array_unref(theirs.shape);
    return deviation;
}

static bool passes(struct deviation deviation)
{
    return deviation_miss(&deviation, NULL) < 1;
}

static void the_error_is_relative_to_the_element_or_a_sixteenth_of_the_rms(void **state)
{
    struct deviation deviation =
        deviate(OPTIM_FLOAT64, VALUES(8.5, 0.125, 0, 0), VALUES(8, 0, 0, 0));

    (void)state;
    assert_true(deviation.max_error == 0.5);
    assert_true(deviation.mean_error == (0.0625 + 0.5) / 4);
    assert_true(fabs(deviation.mare - 1.25e6) < 1);
    assert_string_equal(deviation.first_bad, "element 0 is 8.5, not 8");
}

static void both_limits_are_strict(void **state)
{
    double actual[100], expected[100];

    (void)state;
    assert_false(passes(deviate(OPTIM_FLOAT32, VALUES(1 + T), VALUES(1))));
    assert_true(passes(deviate(OPTIM_FLOAT32, VALUES(1 + 0.99 * T), VALUES(1))));
    for (size_t i = 0; i < 100; i++)
        actual[i] = expected[i] = 1;
    actual[7] = 1 + 10 * T;
    assert_false(passes(deviate(OPTIM_FLOAT32, actual, 100, expected, 100)));
    actual[7] = 1 + 9.9 * T;
    assert_true(passes(deviate(OPTIM_FLOAT32, actual, 100, expected, 100)));
}

static void expected_values_are_rounded_to_the_output(void **state)
{
    (void)state;
    assert_true(deviate(OPTIM_FLOAT16, VALUES(0.1, INFINITY), VALUES(0.1, 1e6)).max_error == 0);
    assert_true(passes(deviate(OPTIM_FLOAT16, VALUES(0.1, INFINITY), VALUES(0.1, 1e6))));
}

static void zeros_are_not_close_to_small_values(void **state)
{
    (void)state;
    assert_false(passes(deviate(OPTIM_FLOAT16, VALUES(0, 0), VALUES(4e-6, 4e-6))));
    assert_false(passes(deviate(OPTIM_FLOAT32, VALUES(0, 0), VALUES(4e-6, 4e-6))));
}

static void nan_infinity_integers_and_shapes_match_exactly(void **state)
{
    (void)state;
    assert_false(passes(deviate(OPTIM_FLOAT32, VALUES(1, NAN), VALUES(1, 1))));
    assert_false(passes(deviate(OPTIM_FLOAT32, VALUES(1, 1), VALUES(1, NAN))));
    assert_false(passes(deviate(OPTIM_FLOAT32, VALUES(INFINITY), VALUES(-INFINITY))));
    assert_false(passes(deviate(OPTIM_INT32, VALUES(1000000), VALUES(1000001))));
    assert_false(passes(deviate(OPTIM_FLOAT32, VALUES(1), VALUES(1, 1))));
    assert_int_equal(deviate(OPTIM_FLOAT32, VALUES(NAN, 2), VALUES(NAN, 2)).compared, 1);
}

static void elements_that_depend_on_poison_are_left_out(void **state)
{
    struct tensor tensors[] = {put_tensor("a", OPTIM_FLOAT32, VALUES(1, 5, 3)),
                               put_tensor("e", OPTIM_FLOAT32, VALUES(1, NAN, 3)),
                               put_tensor("s", OPTIM_FLOAT32, VALUES(1, 1e13, 3))};
    struct deviation deviation;

    (void)state;
    assert_true(tensors_compare(&tensors[0], &tensors[1], &tensors[2], T, &deviation, NULL));
    assert_true(passes(deviation));
    assert_int_equal(deviation.left_out, 1);
    assert_int_equal(deviation.compared, 2);
    for (size_t i = 0; i < G_N_ELEMENTS(tensors); i++)
        g_array_unref(tensors[i].shape);
}

static void an_imprecise_baseline_allows_twice_its_error(void **state)
{
    struct deviation baseline = deviate(OPTIM_FLOAT32, VALUES(1 + 3 * T), VALUES(1));
    struct deviation precise = deviate(OPTIM_FLOAT32, VALUES(1 + 0.9 * T), VALUES(1));
    struct deviation within = deviate(OPTIM_FLOAT32, VALUES(1 + 5.9 * T), VALUES(1));
    struct deviation beyond = deviate(OPTIM_FLOAT32, VALUES(1 + 6.1 * T), VALUES(1));
    struct deviation just_over = deviate(OPTIM_FLOAT32, VALUES(1 + 1.1 * T), VALUES(1));

    (void)state;
    assert_true(deviation_miss(&within, &baseline) < 1);
    assert_true(deviation_miss(&beyond, &baseline) >= 1);
    assert_true(deviation_miss(&just_over, &precise) >= 1);
}

static enum speed_verdict judge(const double *before, size_t count, const double *after,
                                size_t after_count)
{
    const struct gate_limits limits = {3, 1, 3, 2};
    g_autoptr(GArray) old = NULL;
    g_autoptr(GArray) new = NULL;

    assert_int_equal(count, after_count);
    for (size_t i = 0; i < count; i++) {
        APPEND(&old, &(struct evidence){.time_us = before[i]});
        APPEND(&new, &(struct evidence){.time_us = after[i]});
    }
    return speed_judge(old, new, &limits).verdict;
}

static void a_change_is_kept_for_a_real_gain_on_most_cases(void **state)
{
    (void)state;
    assert_int_equal(judge(VALUES(100, 100), VALUES(97, 97)), SPEED_FASTER);
    assert_int_equal(judge(VALUES(100, 100), VALUES(98, 98)), SPEED_NO_GAIN);
    assert_int_equal(judge(VALUES(100, 100, 100), VALUES(50, 100.5, 100.5)), SPEED_FASTER);
    assert_int_equal(judge(VALUES(100, 100), VALUES(50, 102)), SPEED_NO_GAIN);
}

static void a_regression_takes_both_three_percent_and_two_microseconds(void **state)
{
    (void)state;
    assert_int_equal(judge(VALUES(9, 9, 100), VALUES(1, 1, 104)), SPEED_REGRESSION);
    assert_int_equal(judge(VALUES(9, 9, 1000), VALUES(1, 1, 1020)), SPEED_FASTER);
    assert_int_equal(judge(VALUES(9, 9, 3), VALUES(1, 1, 4.5)), SPEED_FASTER);
}

/* 100 us in every scenario, against these in the model's own and in two others. */
static struct speed judge_in_scenarios(double own_us, const char *first, double first_us,
                                       double doubled_us)
{
    const struct gate_limits limits = {
        .min_gain_percent = 3, .tie_percent = 1, .regression_percent = 3, .regression_us = 2};
    const double times[2][3] = {{100, 100, 100}, {own_us, first_us, doubled_us}};
    GArray *sides[2] = {0};

    for (int side = 0; side < 2; side++) {
        struct evidence *evidence =
            APPEND(&sides[side], &(struct evidence){.time_us = times[side][0]});

        APPEND(&evidence->scenarios, (&(struct scenario_time){first, times[side][1]}));
        APPEND(&evidence->scenarios, (&(struct scenario_time){"doubled", times[side][2]}));
    }
    struct speed speed = speed_judge(sides[0], sides[1], &limits);

    for (int side = 0; side < 2; side++)
        record_list_free(&evidence_type, &sides[side]);
    return speed;
}

static struct speed judge_in_doubt(double halved_us, double doubled_us)
{
    return judge_in_scenarios(90, "halved", halved_us, doubled_us);
}

static void a_tenfold_gain_is_spared_only_the_doubt_about_the_stack(void **state)
{
    (void)state;
    g_autoptr(GArray) doubts = doubts_list(chip_find(CHIP_DEFAULT, NULL));
    int spared = 0;

    EACH (const struct scenario, doubt, doubts) {
        assert_int_equal(judge_in_scenarios(30, doubt->name, 100, 30).verdict, SPEED_NEEDS_CARD);
        spared += judge_in_scenarios(10, doubt->name, 100, 10).verdict == SPEED_FASTER;
    }
    assert_int_equal(spared, 1);
}

static void a_gain_that_is_lost_in_any_scenario_needs_a_card(void **state)
{
    (void)state;
    assert_int_equal(judge_in_doubt(95, 80).verdict, SPEED_FASTER);
    assert_int_equal(judge_in_doubt(95, 99).verdict, SPEED_NEEDS_CARD);
    assert_string_equal(judge_in_doubt(99, 80).doubt, "halved");
    assert_string_equal(judge_in_doubt(99, 110).doubt, "doubled");
    assert_int_equal(judge_in_doubt(99, 110).regressed_case, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAYGROUND_TEST(the_error_is_relative_to_the_element_or_a_sixteenth_of_the_rms),
        PLAYGROUND_TEST(both_limits_are_strict),
        cmocka_unit_test(a_tenfold_gain_is_spared_only_the_doubt_about_the_stack),
        cmocka_unit_test(a_gain_that_is_lost_in_any_scenario_needs_a_card),
        PLAYGROUND_TEST(expected_values_are_rounded_to_the_output),
        PLAYGROUND_TEST(zeros_are_not_close_to_small_values),
        PLAYGROUND_TEST(nan_infinity_integers_and_shapes_match_exactly),
        PLAYGROUND_TEST(elements_that_depend_on_poison_are_left_out),
        PLAYGROUND_TEST(an_imprecise_baseline_allows_twice_its_error),
        cmocka_unit_test(a_change_is_kept_for_a_real_gain_on_most_cases),
        cmocka_unit_test(a_regression_takes_both_three_percent_and_two_microseconds),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
