/* The shipped chips, and chip files from elsewhere. */
#include "base/chip.h"
#include "base/files.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static void a_chip_is_found_however_its_name_is_written(void **state)
{
    (void)state;
    const struct chip *chip = chip_find(CHIP_DEFAULT, NULL);

    assert_ptr_equal(chip_find("910b1", NULL), chip);
    assert_ptr_equal(chip_find("ASCEND910B1", NULL), chip);
    assert_int_equal(chip->vector_cores, 48);
    assert_int_equal(chip->ub_bytes, 192 << 10);
    assert_int_equal(chip_find("910b4-1", NULL)->l2_bytes, 168 << 20);
    assert_int_equal(chip_find("910_9372", NULL)->cube_cores, 20);
}

static void an_unknown_chip_is_refused_with_the_known_ones(void **state)
{
    (void)state;
    g_autoptr(GError) error = NULL;

    assert_null(chip_find("Ascend910B", &error));
    assert_int_equal(error_status(error), STATUS_BAD_INPUT);
    assert_non_null(strstr(error->message, "Ascend910B4-1"));
}

static void a_sibling_has_the_other_number_of_cores(void **state)
{
    (void)state;
    assert_int_equal(chip_sibling(chip_find("910B2", NULL), NULL)->vector_cores, 40);
    assert_int_equal(chip_sibling(chip_find("910_9362", NULL), NULL)->vector_cores, 48);
}

static void a_figure_measured_on_one_chip_is_not_claimed_for_another(void **state)
{
    (void)state;
    assert_true(chip_find("910B1", NULL)->model[MODEL_HBM_GB_PER_S].calibrated);
    assert_false(chip_find("910B4", NULL)->model[MODEL_HBM_GB_PER_S].calibrated);
    assert_false(chip_find("910B1", NULL)->model[MODEL_HOST_CALL_US].calibrated);
}

static bool load_text(struct chip *chip, const char *text, GError **err)
{
    const char *folder = folder_temporary(NULL);
    const char *path = path_join(folder, "mine.yaml");

    assert_true(file_write_text(path, text, NULL));

    bool loaded = chip_load(chip, path, err);

    path_remove(folder);
    return loaded;
}

#define FACTS                                                                                      \
    "name: Mine\narchitecture: dav-2201\ncube_cores: 4\nvector_cores: 8\nclock_mhz: "              \
    "1000\nl2_bytes: 1048576\n"

static void a_chip_file_overrides_only_the_constants_that_it_names(void **state)
{
    (void)state;
    struct chip chip;

    assert_true(load_text(&chip, FACTS "model: {launch_us: {value: 9, source: my card}}", NULL));
    assert_float_equal(chip.model[MODEL_LAUNCH_US].value, 9, 0);
    assert_string_equal(chip.model[MODEL_LAUNCH_US].basis, "my card");
    assert_float_equal(chip.model[MODEL_HBM_GB_PER_S].value,
                       chip_find(CHIP_DEFAULT, NULL)->model[MODEL_HBM_GB_PER_S].value, 0);
}

static void a_large_contention_norm_means_perfect_overlap(void **state)
{
    (void)state;
    struct chip chip;

    assert_true(load_text(&chip, FACTS "model: {contention_norm: {value: 500, source: x}}", NULL));
    assert_true(chip_contended_us(&chip, 300, 200) == 300);
    assert_true(chip_contended_us(&chip, 0, 0) == 0);
}

static void a_digest_changes_with_a_fact_a_constant_or_its_standing(void **state)
{
    (void)state;
    const struct chip *chip = chip_find(CHIP_DEFAULT, NULL);
    struct chip others[] = {*chip, *chip, *chip, *chip};

    others[0].l2_bytes++;
    others[1].model[MODEL_COUNT - 1].value *= 1 + 1e-12;
    others[2].model[0].calibrated = !chip->model[0].calibrated;
    for (int i = 0; i < 3; i++)
        assert_string_not_equal(chip_digest(&others[i]), chip_digest(chip));
    others[3].file = "/elsewhere.yaml";
    assert_string_equal(chip_digest(&others[3]), chip_digest(chip));
}

static void only_constants_that_fit_differ_from_their_priors(void **state)
{
    (void)state;
    const struct chip *chip = chip_find(CHIP_DEFAULT, NULL);
    struct chip priors;
    int moved = 0;

    assert_true(chip_load_priors(&priors, chip, NULL));
    for (int i = 0; i < MODEL_COUNT; i++) {
        assert_true(chip->model[i].fits || chip->model[i].value == priors.model[i].value);
        assert_null(strstr(priors.model[i].basis, "published.csv"));
        moved += chip->model[i].value != priors.model[i].value;
    }
    assert_true(moved > 0);
}

static void a_bad_chip_file_is_refused_with_the_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {FACTS "model: {launch_us: {value: 9}}", "'source' or 'uncalibrated'"},
        {FACTS "model: {launch_us: {value: 0, source: x}}", "above zero"},
        {FACTS "model: {launch_us: {value: 1e-300, source: x}}", "must be from"},
        {"architecture: ..\n", "unknown architecture"},
        {"name: ''\narchitecture: dav-2201\n", "lacks 'name'"},
        {FACTS "model: {lunch_us: {value: 1, source: x}}", "lunch_us"},
        {FACTS "model: {launch_us: {value: , source: x}}", "needs a 'value'"},
        {FACTS "model: {launch_us: {value: 1, source: x, fit: maybe}}", "true or false"},
        {FACTS "model: {launch_us: {value: 1, source: x, least: 2}}", "at least 2"},
        {FACTS "format_version: 2\nnew_key: 1", "format_version 1"},
        {FACTS "ub_bytes: 99999999", "ub_bytes"},
        {"name: Mine\narchitecture: dav-2201\n", "lacks 'cube_cores'"},
        {"architecture: dav-3510\n", "unknown architecture"},
        {"", "needs an 'architecture'"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        struct chip chip;

        assert_false(load_text(&chip, cases[i][0], &error));
        assert_int_equal(error_status(error), STATUS_BAD_INPUT);
        assert_non_null(strstr(error->message, cases[i][1]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chip_is_found_however_its_name_is_written),
        cmocka_unit_test(an_unknown_chip_is_refused_with_the_known_ones),
        cmocka_unit_test(a_sibling_has_the_other_number_of_cores),
        cmocka_unit_test(a_figure_measured_on_one_chip_is_not_claimed_for_another),
        cmocka_unit_test(a_chip_file_overrides_only_the_constants_that_it_names),
        cmocka_unit_test(a_large_contention_norm_means_perfect_overlap),
        cmocka_unit_test(a_digest_changes_with_a_fact_a_constant_or_its_standing),
        cmocka_unit_test(only_constants_that_fit_differ_from_their_priors),
        cmocka_unit_test(a_bad_chip_file_is_refused_with_the_cause),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
