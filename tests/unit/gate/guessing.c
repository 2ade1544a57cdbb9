/* Which arguments are guessed for a schema, and which outputs a guess ignores. */
#include "orchestrator/gate/guess.h"
#include "tests/support/playground.h"

static struct schema parsed(const char *text)
{
    struct schema schema;

    assert_true(schema_parse(&schema, text, (struct location){0}, NULL));
    return schema;
}

/* Its shapes, and then its integers and ranges. */
static const char *words_of(const struct schema *schema, struct guess guess)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    struct case_spec spec;

    guess_case(&(struct host_checks){schema, entries}, guess, outline_trial_size(guess.outline),
               &spec);
    const char *words = case_shapes(&spec);

    EACH (const struct case_input, input, spec.inputs) {
        if (input->value.integers)
            words = internf("%s %s", words, shape_format(input->value.integers));
        if (input->has_range)
            words = internf("%s %.0f to %.0f", words, input->low, input->high);
    }
    record_clear(&case_spec_type, &spec);
    return words;
}

/* Whether it is among the guesses that the search is sure to get to. */
static bool is_guessed(const char *schema_text, const char *words)
{
    struct schema schema = parsed(schema_text);
    g_autoptr(GArray) guesses = guesses_list(&schema);
    bool is_found = false;

    for (guint i = 0; i < MIN(guesses->len, 96) && !is_found; i++)
        is_found = g_str_equal(words_of(&schema, *AT(guesses, struct guess, i)), words);
    schema_clear(&schema);
    return is_found;
}

static void the_first_tensor_has_many_outlines(void **state)
{
    static const char *const shapes[] = {"[4096, 3]", "[1024, 16]",      "[128, 128]", "[240, 256]",
                                         "[128]",     "[2, 2, 16, 256]", "[16, 128]"};

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        assert_true(is_guessed("f(Tensor x) -> Tensor", shapes[i]));
    assert_false(is_guessed("f(Tensor x) -> Tensor", "[64, 255]"));
}

static void other_tensors_differ_in_their_last_dimension(void **state)
{
    static const char *const shapes[] = {"[64, 512]", "[64, 128]", "[64, 1]", "[64, 2]"};

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        assert_true(
            is_guessed("f(Tensor x, Tensor y) -> Tensor", internf("[64, 256], %s", shapes[i])));
}

static void statistics_change_their_form_together(void **state)
{
    const char *schema = "f(Tensor x, Tensor mean, Tensor rstd) -> Tensor";

    (void)state;
    assert_true(is_guessed(schema, "[64, 256], [64, 1], [64, 1]"));
    assert_true(is_guessed(schema, "[2, 32, 256], [2, 32], [2, 32]"));
    assert_false(is_guessed(schema, "[64, 256], [64, 1], [64]"));
}

static void weights_may_go_with_the_channels_and_be_optional(void **state)
{
    (void)state;
    assert_true(is_guessed("f(Tensor x, Tensor? gamma=None, Tensor? beta=None) -> Tensor",
                           "[2, 32, 16, 16], [32], [32]"));
}

static void integers_may_hold_the_sizes(void **state)
{
    (void)state;
    assert_true(is_guessed("f(Tensor x, int[] size) -> Tensor", "[2, 32, 16, 16] [32, 32]"));
    assert_true(is_guessed("f(Tensor x, int[] shape) -> Tensor", "[64, 256] [2, 64, 256]"));
    assert_true(is_guessed("f(Tensor start, int steps) -> Tensor", "[1] [16384]"));
}

static void a_default_gives_way_to_a_refusal_that_names_it(void **state)
{
    struct schema schema = parsed("f(Tensor x, int mode=1, bool exact=False) -> Tensor");
    struct guess guess = {.outline.rank = 2};

    (void)state;
    assert_false(guess_heed(&guess, &schema, "the model is inexact"));
    assert_true(guess_heed(&guess, &schema, "mode 1 needs a square"));
    assert_false(guess_heed(&guess, &schema, "mode 0 too"));
    assert_string_equal(words_of(&schema, guess), "[64, 256] [0]");
    schema_clear(&schema);
}

static void outputs_that_the_reference_lacks_are_told_by_dtype(void **state)
{
    static const char *const names[] = {"codes", "spare_codes", "sum", "spare_sum"};
    struct schema schema = parsed("f(Tensor x) -> Tensor");
    struct sample sample = {.reference_count = 2};

    (void)state;
    for (int i = 0; i < 4; i++) {
        struct parameter output = {.name = names[i], .kind = VALUE_TENSOR};

        APPEND(&output.dtypes, &(enum optim_dtype){i < 2 ? OPTIM_INT8 : OPTIM_FLOAT16});
        APPEND(&schema.outputs, &output);
    }
    APPEND(&sample.expected, &(struct tensor){.dtype = OPTIM_INT8});
    APPEND(&sample.expected, &(struct tensor){.dtype = OPTIM_FLOAT64});
    assert_string_equal(ignored_names(&schema, ignored_by_reference(&schema, &sample)),
                        "spare_codes, spare_sum");
    sample.reference_count = 4;
    assert_int_equal(ignored_by_reference(&schema, &sample), 0);
    g_array_unref(sample.expected);
    schema_clear(&schema);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_tensor_has_many_outlines),
        cmocka_unit_test(other_tensors_differ_in_their_last_dimension),
        cmocka_unit_test(statistics_change_their_form_together),
        cmocka_unit_test(weights_may_go_with_the_channels_and_be_optional),
        cmocka_unit_test(integers_may_hold_the_sizes),
        cmocka_unit_test(a_default_gives_way_to_a_refusal_that_names_it),
        cmocka_unit_test(outputs_that_the_reference_lacks_are_told_by_dtype),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
