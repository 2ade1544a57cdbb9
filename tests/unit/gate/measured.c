/* The interleaving and the rule for measured times, against a made-up device. */
#include "base/random.h"
#include "orchestrator/gate/estimate.h"
#include "orchestrator/gate/interleave.h"
#include "orchestrator/gate/statistics.h"
#include "tests/support/playground.h"
#include "tests/support/simulate.h"

#include <math.h>

static const struct gate_limits limits = {3, 1, 3, 2};
static const struct timing_settings usual = {.samples = 30, .sweeps = 10};

enum drift { STEADY, RISING, FALLING, STEP, WAVE, WALK };
enum { MOST_CASES = 8, TURNS = 20 };

struct device {
    struct random random;
    int cases;
    double speedup;   /* of ROLE_AFTER; 0 for none */
    double last_loss; /* what the last case takes longer by there, in place of that */
    enum drift drift; /* by 10% in TURNS turns */
    double noise;     /* of each sample */
    double turn_noise;
    double spikes; /* the share of samples that take two to four times as long */
    int rows;      /* that it gives whatever it is asked for; 0 to obey */
    void (*meddle)(int turn, enum side_role role, GArray **series);
    double phase; /* where the step is, and how the wave starts */
    double walked;
    int turn;
    char order[64];
    int asked;
};

static double normal(struct random *random)
{
    return sqrt(-2 * log(1 - random_unit(random))) * cos(2 * G_PI * random_unit(random));
}

static double slowness(struct device *device)
{
    double along = (double)device->turn / (device->rows == 1 ? 3 * TURNS - 1 : TURNS - 1);

    switch (device->drift) {
    case RISING:
        return 1 + 0.1 * along;
    case FALLING:
        return 1.1 - 0.1 * along;
    case STEP: /* up or down */
        return (along > fmod(2 * device->phase, 1)) == (device->phase < 0.5) ? 1.1 : 1;
    case WAVE:
        return 1.05 + 0.05 * sin(2 * G_PI * (along + device->phase));
    case WALK: /* its range is 10% on average */
        return exp(device->walked += 0.017 * normal(&device->random));
    default:
        return 1;
    }
}

static double true_us(const struct device *device, enum side_role role, int index)
{
    double time_us = 100 * (index + 1);

    if (role == ROLE_AFTER && device->last_loss > 0 && index == device->cases - 1)
        return time_us * (1 + device->last_loss);
    return role == ROLE_AFTER && device->speedup > 0 ? time_us / device->speedup : time_us;
}

static bool device_turn(void *context, enum side_role role, int samples, GArray **series,
                        GError **err)
{
    struct device *device = context;
    struct random *random = &device->random;
    double factor = slowness(device) * (1 + device->turn_noise * normal(random));

    (void)err;
    for (int i = 0; i < device->cases; i++) {
        struct case_time time = {.name = intern((char[]){(char)('a' + i), 0})};

        for (int row = 0; row < (device->rows ? device->rows : samples); row++) {
            double us = true_us(device, role, i) * factor * (1 + device->noise * normal(random));

            if (random_unit(random) < device->spikes)
                us *= 2 + 2 * random_unit(random);
            APPEND(&time.samples, (&(struct time_sample){0, us, NAN, NAN}));
        }
        APPEND(series, &time);
    }
    if (device->meddle)
        device->meddle(device->turn, role, series);
    device->asked += role == ROLE_BEFORE ? samples : 0;
    device->order[device->turn++] = "ABR"[role];
    return true;
}

static struct measurement measure(struct device *device, struct timing_settings settings,
                                  bool with_reference)
{
    struct interleaving plan = {settings, {true, true, with_reference}, device_turn, device};
    struct measurement measurement;

    device->phase = random_unit(&device->random);
    assert_true(interleave(&plan, &measurement, NULL));
    return measurement;
}

static struct speed judge(struct device device)
{
    struct measurement taken = measure(&device, usual, false);
    struct speed speed = speed_judge_measured(taken.before, taken.after, &limits);

    record_clear(&measurement_type, &taken);
    return speed;
}

/* In percent. */
static double rate_of(enum speed_verdict verdict, struct device device)
{
    int trials = (is_full_run() ? 10000 : 400) / (device.cases > 1 ? 4 : 1), count = 0;

    for (int trial = 0; trial < trials; trial++) {
        device.random = random_stream((uint64_t)device.drift, (uint64_t)trial);
        count += judge(device).verdict == verdict;
    }
    return 100.0 * count / trials;
}

/* Prints a row of the table in docs/measuring.md, and adds to the two rates of keeping. */
static void add_rates(const char *name, struct device device, double *identical, double *gain)
{
    double kept = rate_of(SPEED_FASTER, device);

    device.speedup = 1.05;
    double found = rate_of(SPEED_FASTER, device);

    print_message("%-18s %d case(s): identical kept %5.2f%%, 5%% gain kept %5.1f%%\n", name,
                  device.cases, kept, found);
    *identical += kept;
    *gain += found;
}

static void under_drift_identical_builds_are_reverted_and_a_small_gain_is_kept(void **state)
{
    static const char *const names[] = {"steady", "rising", "falling", "step", "wave", "walk"};

    (void)state;
    for (int cases = 1; cases <= MOST_CASES; cases *= MOST_CASES) {
        double identical = 0, gain = 0;

        for (enum drift drift = STEADY; drift <= WALK; drift++)
            add_rates(names[drift], (struct device){.cases = cases, .drift = drift, .noise = 0.03},
                      &identical, &gain);
        assert_true(identical / G_N_ELEMENTS(names) < 1);
        assert_true(gain / G_N_ELEMENTS(names) > 90);
    }
}

static void other_noise_may_hide_a_gain_but_does_not_make_one(void **state)
{
    static const struct {
        const char *name;
        struct device device;
        double least_gain_rate;
    } kinds[] = {
        {"one row a turn", {.cases = 1, .drift = RISING, .noise = 0.03, .rows = 1}, 95},
        {"5% spikes", {.cases = 1, .drift = RISING, .noise = 0.03, .spikes = 0.05}, 75},
        {"noise of turns", {.cases = 8, .drift = RISING, .noise = 0.005, .turn_noise = 0.03}, 40},
    };
    double identical = 0;

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        double gain = 0;

        add_rates(kinds[i].name, kinds[i].device, &identical, &gain);
        assert_true(gain > kinds[i].least_gain_rate);
    }
    assert_true(identical / G_N_ELEMENTS(kinds) < 1);
}

static void noise_alone_is_seldom_a_regression(void **state)
{
    struct device device = {.cases = MOST_CASES, .drift = STEP, .noise = 0.03};
    double false_rate = rate_of(SPEED_REGRESSION, device);

    (void)state;
    device.speedup = 1.2;
    device.last_loss = 1e-9;
    double kept_rate = rate_of(SPEED_FASTER, device);

    print_message("seven cases faster and one unchanged: kept %.1f%%\n", kept_rate);
    assert_true(kept_rate > 90);
    device.last_loss = 0.08;
    double true_rate = rate_of(SPEED_REGRESSION, device);

    print_message("regressions: identical %.2f%%, one case 8%% slower %.1f%%\n", false_rate,
                  true_rate);
    assert_true(false_rate < 5);
    assert_true(true_rate > 95);
}

static void a_better_mean_with_one_slower_case_names_that_case(void **state)
{
    struct speed speed = judge((struct device){
        .cases = 4, .speedup = 1.5, .last_loss = 0.1, .drift = FALLING, .noise = 0.03});

    (void)state;
    assert_true(speed.speedup > 1.2);
    assert_int_equal(speed.verdict, SPEED_REGRESSION);
    assert_int_equal(speed.regressed_case, 3);
}

static struct case_time *case_of(GArray *series, guint index)
{
    return AT(series, struct case_time, index);
}

static void be_lucky_once(int turn, enum side_role role, GArray **series)
{
    if (turn == 1 && role == ROLE_AFTER)
        AT(case_of(*series, 0)->samples, struct time_sample, 0)->device_us /= 100;
}

static void one_lucky_sample_gets_nothing_kept(void **state)
{
    (void)state;
    for (int rows = 0; rows <= 1; rows++) {
        struct speed speed = judge(
            (struct device){.cases = 1, .speedup = 0.98, .rows = rows, .meddle = be_lucky_once});

        assert_int_equal(speed.verdict, SPEED_NO_GAIN);
        assert_float_equal(speed.speedup, 0.98, 1e-6);
    }
}

static void slow_one_case_unevenly(int turn, enum side_role role, GArray **series)
{
    EACH (struct time_sample, sample, case_of(*series, 1)->samples)
        if (role == ROLE_AFTER)
            sample->device_us *= turn < 12 ? 2.2 : 1.7;
}

static void a_loss_that_may_be_noise_is_named_and_not_kept(void **state)
{
    struct speed speed =
        judge((struct device){.cases = 4, .speedup = 2, .meddle = slow_one_case_unevenly});

    (void)state;
    assert_int_equal(speed.faster, 3);
    assert_int_equal(speed.verdict, SPEED_NO_GAIN);
    assert_int_equal(speed.regressed_case, 1);
}

static void a_clock_without_noise_is_judged_by_the_limits(void **state)
{
    (void)state;
    assert_int_equal(judge((struct device){.cases = 2}).verdict, SPEED_NO_GAIN);
    assert_int_equal(judge((struct device){.cases = 2, .speedup = 1.005}).verdict, SPEED_NO_GAIN);
    assert_int_equal(judge((struct device){.cases = 2, .speedup = 1.02}).verdict, SPEED_FASTER);
    assert_int_equal(judge((struct device){.cases = 2, .speedup = 0.96}).verdict, SPEED_REGRESSION);
    for (enum drift drift = RISING; drift <= WAVE; drift++)
        assert_int_equal(judge((struct device){.cases = 2, .drift = drift}).verdict, SPEED_NO_GAIN);
}

static void a_speedup_is_the_ratio_of_medians_and_lies_in_its_interval(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 50; seed++) {
        struct device device = {{seed}, .cases = 1, .speedup = 1.05, .drift = STEP, .noise = 0.005};
        struct measurement taken = measure(&device, usual, false);
        struct time_summary before = time_summarise(case_of(taken.before, 0));
        struct time_summary after = time_summarise(case_of(taken.after, 0));
        struct gain gain = series_gain(taken.before, taken.after);

        assert_float_equal(gain.speedup, (before.median_us / after.median_us), 1e-6);
        assert_true(gain.low <= gain.speedup && gain.speedup <= gain.high);
        assert_true(before.low_us <= before.median_us && before.median_us <= before.high_us);
        assert_true(isnan(before.host_us));
        record_clear(&measurement_type, &taken);
    }
}

static void sides_take_turns_forward_and_back_and_share_the_samples_exactly(void **state)
{
    struct device device = {.cases = 1};
    struct measurement taken =
        measure(&device, (struct timing_settings){.samples = 11, .sweeps = 4}, true);

    (void)state;
    assert_string_equal(device.order, "ABRRBAABRRBA");
    assert_int_equal(device.asked, 11);
    assert_int_equal(time_summarise(case_of(taken.reference, 0)).count, 11);
    record_clear(&measurement_type, &taken);
}

static void too_few_rows_add_sweeps_and_too_many_save_none(void **state)
{
    static const int rows[] = {1, 2, 50}, turns[] = {60, 30, 20};

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        struct device device = {.cases = 1, .rows = rows[i]};
        struct measurement taken = measure(&device, usual, false);

        assert_int_equal(device.turn, turns[i]);
        record_clear(&measurement_type, &taken);
    }
}

static void lose_the_first_case_once(int turn, enum side_role role, GArray **series)
{
    if (turn == 5 && role == ROLE_AFTER) {
        record_clear(&case_time_type, case_of(*series, 0));
        g_array_remove_index(*series, 0);
    }
}

static void take_no_time_once(int turn, enum side_role role, GArray **series)
{
    if (turn == 5 && role == ROLE_AFTER)
        AT(case_of(*series, 0)->samples, struct time_sample, 1)->device_us = 0;
}

static void skip_once(int turn, enum side_role role, GArray **series)
{
    if (turn == 5 && role == ROLE_AFTER)
        case_of(*series, 0)->status = CASE_SKIP;
}

static void a_lost_case_ends_the_measurement_and_is_no_gain(void **state)
{
    struct device devices[] = {{.cases = 2, .speedup = 2, .meddle = lose_the_first_case_once},
                               {.cases = 2, .speedup = 2, .meddle = take_no_time_once},
                               {.cases = 2, .speedup = 2, .meddle = skip_once}};

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(devices); i++) {
        struct measurement taken = measure(&devices[i], usual, false);
        struct speed speed = speed_judge_measured(taken.before, taken.after, &limits);

        assert_string_equal(devices[i].order, "ABBAAB");
        assert_int_equal(series_lost_case(taken.before, taken.after), 0);
        assert_float_equal(time_summarise(case_of(taken.after, 1)).median_us, 100, 1e-6);
        assert_int_equal(speed.verdict, SPEED_NO_GAIN);
        assert_true(isnan(speed.speedup));
        record_clear(&measurement_type, &taken);
    }
}

static void give_no_reference(int turn, enum side_role role, GArray **series)
{
    (void)turn;
    if (role == ROLE_REFERENCE)
        record_list_free(&case_time_type, series);
}

static void a_reference_that_cannot_be_timed_is_asked_once(void **state)
{
    struct device device = {.cases = 1, .meddle = give_no_reference};
    struct measurement taken =
        measure(&device, (struct timing_settings){.samples = 3, .sweeps = 3}, true);

    (void)state;
    assert_string_equal(device.order, "ABRBAAB");
    assert_null(taken.reference);
    record_clear(&measurement_type, &taken);
}

static void students_limits_are_those_of_the_printed_tables(void **state)
{
    (void)state;
    assert_float_equal(student_limit(0.99, 1), 63.657, 1e-3);
    assert_float_equal(student_limit(0.99, 2), 9.925, 1e-3);
    assert_float_equal(student_limit(0.99, 7), 3.499, 1e-3);
    assert_float_equal(student_limit(0.95, 30), 2.042, 1e-3);
    assert_float_equal(student_limit(0.99, 1000), 2.581, 1e-3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(under_drift_identical_builds_are_reverted_and_a_small_gain_is_kept),
        cmocka_unit_test(other_noise_may_hide_a_gain_but_does_not_make_one),
        cmocka_unit_test(noise_alone_is_seldom_a_regression),
        cmocka_unit_test(a_better_mean_with_one_slower_case_names_that_case),
        cmocka_unit_test(a_loss_that_may_be_noise_is_named_and_not_kept),
        cmocka_unit_test(one_lucky_sample_gets_nothing_kept),
        cmocka_unit_test(a_clock_without_noise_is_judged_by_the_limits),
        cmocka_unit_test(a_speedup_is_the_ratio_of_medians_and_lies_in_its_interval),
        cmocka_unit_test(sides_take_turns_forward_and_back_and_share_the_samples_exactly),
        cmocka_unit_test(too_few_rows_add_sweeps_and_too_many_save_none),
        cmocka_unit_test(a_lost_case_ends_the_measurement_and_is_no_gain),
        cmocka_unit_test(a_reference_that_cannot_be_timed_is_asked_once),
        cmocka_unit_test(students_limits_are_those_of_the_printed_tables),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
