/* optim.yaml. */
#include "tests/support/playground.h"

static void without_a_file_the_defaults_hold(void **state)
{
    struct config config;

    (void)state;
    assert_true(config_load(&config, ".", NULL));
    assert_string_equal(config.backend, "auto");
    assert_int_equal(config.rounds, 3);
    assert_int_equal(config.budget, 24);
    assert_true(config.gate.min_gain_percent == 3 && config.gate.regression_us == 2);
    assert_true(config.tolerance[OPTIM_FLOAT16] == 1.0 / 1024);
    config_clear(&config);
}

static void settings_replace_only_their_own_defaults(void **state)
{
    struct config config;

    (void)state;
    put_file("optim.yaml",
             "\xef\xbb\xbf"
             "format_version: 1\r\nbackend: SIM\r\nsoc:\r\npython: venv/bin/python\r\n"
             "timeout: 2.5\r\nskip: [1.10, 5.2]\r\ngate: {tie_percent: 0.5}\r\n"
             "tolerance: {fp16: 0.002}\r\n"
             "operators:\r\n  add:\r\n    defines: [-DA=1, B]\r\n");
    assert_true(config_load(&config, playground_path("."), NULL));
    assert_string_equal(config.backend, "sim");
    assert_null(config.soc);
    assert_string_equal(config.python, playground_path("venv/bin/python"));
    assert_true(config.timeout_s == 2.5);
    assert_strings(config.skip, "1.10 5.2");
    assert_true(config.gate.tie_percent == 0.5 && config.gate.min_gain_percent == 3);
    assert_true(config.tolerance[OPTIM_FLOAT16] == 0.002);
    assert_true(config.tolerance[OPTIM_BFLOAT16] == 1.0 / 128);
    assert_strings(config_operator(&config, "add")->defines, "A=1 B");
    config_clear(&config);
}

static void a_bad_setting_is_named_with_its_line(void **state)
{
    static const char *const bad[][2] = {
        {"round: 3", "rounds"},
        {"rounds: -1", "from 0 to 1000"},
        {"budget: 0", "from 1 to"},
        {"timeout: 0", "above 0"},
        {"seed: -4", "negative"},
        {"backend: gpu", "auto, sim, npu, command"},
        {"lang: fr", "en, zh"},
        {"gate: {min_gain: 3}", "min_gain_percent"},
        {"gate: {tie_percent: -1}", "from 0 to 100"},
        {"tolerance: {int32: 0.1}", "match exactly"},
        {"tolerance: {float16: 2}", "below 1"},
        {"operators: [add]", "must map"},
        {"operators: {add: {defines: ['a b']}}", "NAME=VALUE"},
        {"operators: {add: {knobs: [TILE]}}", "must map each constant"},
        {"operators: {add: {knobs: {TILE: 64}}}", "needs a list"},
        {"operators: {add: {knobs: {TILE: }}}", "needs a list"},
        {"operators: {add: {knobs: {TILE: [64, 0]}}}", "cannot be '0'"},
        {"operators: {add: {knobs: {TILE: [64 128]}}}", "cannot be '64 128'"},
        {"operators: {add: {knobs: {TILE: [1,024]}}}", "cannot be '024'"},
        {"format_version: 2\nfuture: true", "newer optim"},
    };

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        struct config config;
        GError *error = NULL;

        put_file("optim.yaml", internf("jobs: 2\n%s\n", bad[i][0]));
        assert_false(config_load(&config, ".", &error));
        expect_error(&error, STATUS_BAD_INPUT, 2, bad[i][1]);
        config_clear(&config);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAYGROUND_TEST(without_a_file_the_defaults_hold),
        PLAYGROUND_TEST(settings_replace_only_their_own_defaults),
        PLAYGROUND_TEST(a_bad_setting_is_named_with_its_line),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
