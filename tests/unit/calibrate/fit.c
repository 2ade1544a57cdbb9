/* The fit, on a made-up model whose true constants are known. */
#include "orchestrator/calibrate/fit.h"

#include "base/random.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define assert_near(value, wanted, slack) assert_true(fabs((value) - (wanted)) <= (slack))

enum { START, RATE, LEAST, RARE, UNUSED, TWIN, CONSTANT_COUNT };

static const double truth[CONSTANT_COUNT] = {3, 50, 0.4, 7, 1, 1};
static const double guesses[CONSTANT_COUNT] = {2, 90, 0.25, 4, 5, 1};

struct work {
    double copies, bytes, rare_calls;
};

/* TWIN shows only as a factor of RATE. */
static double work_us(const void *subject, const struct chip *chip)
{
    const struct work *work = subject;
    const struct chip_constant *model = chip->model;
    double copy_us = work->bytes / model[RATE].value / model[TWIN].value;

    return model[START].value + work->copies * MAX(model[LEAST].value, copy_us) +
           work->rare_calls * model[RARE].value;
}

static const struct work works[] = {
    {0, 0, 0},     {1, 1, 0},     {2, 8, 0},     {100, 1, 0},  {300, 4, 0}, {50, 8, 0},
    {10, 1000, 0}, {100, 400, 0}, {20, 5000, 0}, {500, 64, 0}, {4, 100, 0}, {1, 1, 40},
};
enum { RARE_ROW = G_N_ELEMENTS(works) - 1 };

struct rig {
    struct chip chip;
    struct fit_problem problem;
    struct fit fit;
};

static struct fit_row *row_at(struct rig *rig, int index)
{
    return AT(rig->problem.rows, struct fit_row, index);
}

static int set_up(void **state)
{
    struct rig *rig = *state = g_new0(struct rig, 1);

    rig->problem = (struct fit_problem){.time_us = work_us, .jobs = 1};
    for (int i = 0; i < MODEL_COUNT; i++) {
        bool is_used = i < CONSTANT_COUNT;

        rig->chip.model[i].value = is_used ? truth[i] : 1;
        rig->problem.priors[i] = (struct chip_constant){
            .value = is_used ? guesses[i] : 1, .fits = is_used && i != TWIN, .most = INFINITY};
    }
    for (int i = 0; i < (int)G_N_ELEMENTS(works); i++) {
        struct fit_row row = {i, NO_CALL, work_us(&works[i], &rig->chip), 0.04, true};

        APPEND(&rig->problem.calls, (&(struct fit_call){&rig->chip, &works[i]}));
        APPEND(&rig->problem.rows, &row);
    }
    return 0;
}

static int tear_down(void **state)
{
    struct rig *rig = *state;

    g_array_unref(rig->problem.calls);
    g_array_unref(rig->problem.rows);
    g_free(rig);
    return 0;
}

static const struct fitted_constant *solve(struct rig *rig)
{
    g_autoptr(Fitter) fitter = fitter_open(&rig->problem, NULL);

    assert_true(fitter_solve(fitter, &rig->fit, NULL));
    return rig->fit.constants;
}

static void assert_recovered(struct rig *rig, double share)
{
    const struct fitted_constant *found = solve(rig);

    for (int i = START; i <= LEAST; i++) {
        assert_near(found[i].value / truth[i], 1, share);
        assert_int_equal(found[i].standing, STANDING_DETERMINED);
    }
}

static void known_constants_are_recovered_from_their_times(void **state)
{
    assert_recovered(*state, 0.01);
}

static void noise_and_a_wild_row_hardly_move_them(void **state)
{
    struct rig *rig = *state;
    struct random random = random_stream(1, 0);

    EACH (struct fit_row, row, rig->problem.rows)
        row->card_us *= 0.98 + 0.04 * random_unit(&random);
    row_at(rig, 7)->card_us *= 10;
    assert_recovered(rig, 0.04);
}

static void times_that_the_model_cannot_explain_calibrate_nothing(void **state)
{
    struct rig *rig = *state;

    EACH (struct fit_row, row, rig->problem.rows)
        row->card_us *= row->call % 3 == 0 ? 1 : row->call % 3 == 1 ? 20 : 0.05;

    const struct fitted_constant *found = solve(rig);

    for (int i = 0; i < CONSTANT_COUNT; i++)
        assert_true(found[i].standing < STANDING_ONE_ROW);
}

static void a_constant_that_no_row_shows_stays_at_its_prior(void **state)
{
    const struct fitted_constant *found = solve(*state);

    assert_int_equal(found[UNUSED].standing, STANDING_UNDETERMINED);
    assert_false(found[UNUSED].calibrated);
    assert_near(found[UNUSED].value, guesses[UNUSED], 0);
    assert_int_equal(found[TWIN].standing, STANDING_FIXED);
}

static void of_two_that_show_only_together_one_stays_at_its_prior(void **state)
{
    struct rig *rig = *state;

    rig->problem.priors[TWIN].fits = true;

    const struct fitted_constant *found = solve(rig);

    assert_true((found[RATE].standing == STANDING_UNDETERMINED) !=
                (found[TWIN].standing == STANDING_UNDETERMINED));
    assert_near(found[RATE].value * found[TWIN].value / truth[RATE], 1, 0.01);
}

static void a_constant_that_rests_on_one_row_says_so_however_often_it_is_repeated(void **state)
{
    struct rig *rig = *state;
    struct fit_row rerun = *row_at(rig, RARE_ROW);

    APPEND(&rig->problem.rows, &rerun);

    const struct fitted_constant *rare = &solve(rig)[RARE];

    assert_int_equal(rare->standing, STANDING_ONE_ROW);
    assert_int_equal(rare->sole_row, RARE_ROW);
    assert_int_equal(rare->rows, 1);
    assert_true(rare->calibrated);
    assert_near(rare->value / truth[RARE], 1, 0.01);
}

static void one_row_far_from_the_prior_moves_a_constant_but_does_not_calibrate_it(void **state)
{
    struct rig *rig = *state;

    rig->problem.priors[RARE].value = truth[RARE] / 4;

    const struct fitted_constant *rare = &solve(rig)[RARE];

    assert_near(rare->value / truth[RARE], 1, 0.01);
    assert_false(rare->calibrated);
}

static void a_constant_that_is_only_bounded_is_not_calibrated(void **state)
{
    struct rig *rig = *state;

    rig->problem.priors[LEAST].value = 4;
    EACH (struct fit_row, row, rig->problem.rows)
        row->counts = works[row->call].bytes > 50 || works[row->call].copies == 0;

    const struct fitted_constant *least = &solve(rig)[LEAST];

    assert_int_equal(least->standing, STANDING_BOUNDED);
    assert_false(least->calibrated);
    assert_true(least->value < 1.5);
}

static void a_row_that_is_left_out_has_no_say_and_is_still_predicted(void **state)
{
    struct rig *rig = *state;
    g_autoptr(Fitter) fitter = fitter_open(&rig->problem, NULL);
    double rows_us[G_N_ELEMENTS(works)];

    row_at(rig, RARE_ROW)->counts = false;
    assert_true(fitter_solve(fitter, &rig->fit, NULL));
    assert_true(fitter_predict(fitter, &rig->fit, rows_us, NULL));
    assert_near(rig->fit.constants[RARE].value, guesses[RARE], 0);
    assert_near(rows_us[RARE_ROW], 3.4 + 40 * guesses[RARE], 0.1);
}

static void a_difference_of_two_calls_is_fitted_as_such(void **state)
{
    struct rig *rig = *state;

    *row_at(rig, RARE_ROW) = (struct fit_row){RARE_ROW, 4, 40 * 7 + 0.4 - 300 * 0.4, 0.04, true};
    assert_near(solve(rig)[RARE].value / truth[RARE], 1, 0.01);
}

static void a_constant_keeps_to_its_range(void **state)
{
    struct rig *rig = *state;

    rig->problem.priors[RARE].most = 5;
    assert_near(solve(rig)[RARE].value, 5, 0);
}

static void the_result_does_not_depend_on_the_jobs(void **state)
{
    struct rig *rig = *state;
    double alone = solve(rig)[RATE].doubt;

    rig->problem.jobs = 3;
    assert_memory_equal(&solve(rig)[RATE].doubt, &alone, sizeof alone);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(known_constants_are_recovered_from_their_times),
        TEST(noise_and_a_wild_row_hardly_move_them),
        TEST(times_that_the_model_cannot_explain_calibrate_nothing),
        TEST(a_constant_that_no_row_shows_stays_at_its_prior),
        TEST(of_two_that_show_only_together_one_stays_at_its_prior),
        TEST(a_constant_that_rests_on_one_row_says_so_however_often_it_is_repeated),
        TEST(one_row_far_from_the_prior_moves_a_constant_but_does_not_calibrate_it),
        TEST(a_constant_that_is_only_bounded_is_not_calibrated),
        TEST(a_row_that_is_left_out_has_no_say_and_is_still_predicted),
        TEST(a_difference_of_two_calls_is_fitted_as_such),
        TEST(a_constant_keeps_to_its_range),
        TEST(the_result_does_not_depend_on_the_jobs),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
