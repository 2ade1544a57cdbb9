/* Shapes around the user's cases keep the relations between their sizes. */
#include "orchestrator/gate/axes.h"
#include "orchestrator/gate/effort.h"
#include "orchestrator/gate/variants.h"
#include "tests/support/playground.h"

#include <string.h>

#define TENSOR(name, shape)                                                                        \
    "{'name':'" name "','type':'tensor','dtype':'float16','shape':" shape "}"
#define INDEX(shape, high)                                                                         \
    "{'name':'i','type':'tensor','dtype':'int32','shape':" shape ",'range':[0," high "]}"
#define SIZE(value) "{'name':'n','type':'attr','dtype':'int','value':" value "}"
#define PAIR(a, b) "{'inputs':[" a "," b "]}\n"
#define GIVING(a, b, shape) "{'inputs':[" a "," b "],'outputs':[{'shape':" shape "}]}\n"

/* The first case, with `rows` rows of `length`. */
static const char *resized(const char *lines, int64_t rows, int64_t length)
{
    g_autofree char *json = g_strdelimit(g_strdup(lines), "'", '"');
    g_autoptr(GBytes) content = g_bytes_new_static(json, strlen(json));
    g_auto(Axes) axes = {0};
    GArray *cases = NULL;
    struct case_spec spec;

    assert_true(cases_parse(content, "cases", &cases, NULL));
    axes_find(&axes, AT(cases, struct case_spec, 0), cases);
    axes_role(&axes, AXIS_OUTER)->size = rows;
    if (axes_role(&axes, AXIS_INNER))
        axes_role(&axes, AXIS_INNER)->size = length;
    axes_apply(&axes, &spec);
    const struct case_input *second = AT(spec.inputs, struct case_input, 1);
    const char *words = case_shapes(&spec);

    if (second->has_range)
        words = internf("%s to %.0f", words, second->high);
    if (second->value.integers)
        words = internf("%s n=%s", words, shape_format(second->value.integers));
    EACH (const struct case_output, output, spec.outputs)
        words =
            internf("%s -> %s", words, shape_format(AT(output->tensors, struct tensor, 0)->shape));
    record_clear(&case_spec_type, &spec);
    record_list_free(&case_spec_type, &cases);
    return words;
}

static void a_weight_follows_the_row_also_in_a_square_case(void **state)
{
    (void)state;
    assert_string_equal(resized(PAIR(TENSOR("x", "[64,64]"), TENSOR("w", "[64]"))
                                    PAIR(TENSOR("x", "[8,32]"), TENSOR("w", "[32]")),
                                3, 7),
                        "[3, 7], [7]");
    assert_string_equal(resized(PAIR(TENSOR("x", "[64,64]"), TENSOR("s", "[64]"))
                                    PAIR(TENSOR("x", "[8,32]"), TENSOR("s", "[8]")),
                                3, 7),
                        "[3, 7], [3]");
}

static void equal_tensors_stay_equal_and_need_not_stay_square(void **state)
{
    (void)state;
    assert_string_equal(resized(PAIR(TENSOR("x", "[64,64]"), TENSOR("y", "[64,64]")), 3, 7),
                        "[3, 7], [3, 7]");
}

static void a_square_plane_counts_both_its_sides(void **state)
{
    g_autofree char *json =
        g_strdelimit(g_strdup(PAIR(TENSOR("x", "[4,9,9]"), TENSOR("w", "[4]"))), "'", '"');
    g_autoptr(GBytes) content = g_bytes_new_static(json, strlen(json));
    g_auto(Axes) axes = {0};
    GArray *cases = NULL;

    (void)state;
    assert_true(cases_parse(content, "cases", &cases, NULL));
    axes_find(&axes, AT(cases, struct case_spec, 0), cases);
    axes_role(&axes, AXIS_INNER)->size = 100;
    assert_int_equal(axes_elements(&axes), 4 * 100 * 100);
    record_list_free(&case_spec_type, &cases);
}

static void a_broadcast_dimension_stays_one(void **state)
{
    (void)state;
    assert_string_equal(resized(PAIR(TENSOR("x", "[8,64]"), TENSOR("y", "[1,64]"))
                                    PAIR(TENSOR("x", "[8,32]"), TENSOR("y", "[8,32]")),
                                3, 7),
                        "[3, 7], [1, 7]");
}

static void a_bit_mask_stays_a_thirty_second_of_the_row(void **state)
{
    (void)state;
    assert_string_equal(resized(PAIR(TENSOR("x", "[4,1000]"), TENSOR("m", "[4,32]"))
                                    PAIR(TENSOR("x", "[8,32000]"), TENSOR("m", "[8,1000]")),
                                3, 65),
                        "[3, 65], [3, 3]");
}

static void indices_and_sizes_follow_their_dimension(void **state)
{
    (void)state;
    assert_string_equal(resized(PAIR(TENSOR("x", "[100,64]"), INDEX("[7]", "99")), 3, 7),
                        "[3, 7], [7] to 2");
    assert_string_equal(resized(PAIR(TENSOR("x", "[100,64]"), SIZE("[64]")), 3, 7), "[3, 7] n=[7]");
}

static void a_stated_output_follows_the_inputs(void **state)
{
    (void)state;
    assert_string_equal(resized(GIVING(TENSOR("x", "[8,64]"), TENSOR("w", "[64]"), "[64,8]"), 3, 7),
                        "[3, 7], [7] -> [7, 3]");
}

static void a_size_that_an_output_may_depend_on_unseen_stays(void **state)
{
    (void)state;
    assert_string_equal(resized(GIVING(TENSOR("x", "[8,64]"), TENSOR("w", "[3]"), "[8,62]"), 5, 7),
                        "[5, 64], [3] -> [5, 62]");
}

static void a_costly_kernel_keeps_its_cheap_shapes_and_all_its_values(void **state)
{
    static const int64_t lengths[] = {1 << 20, 1 << 10, 1 << 20};
    g_auto(SampleSet) set = {.pace = {.elements = 1 << 20, .instructions_per_element = 500}};

    (void)state;
    for (int i = 0; i < 3; i++) {
        struct sample *sample =
            sample_set_add(&set, &(struct case_spec){0}, i < 2 ? SAMPLE_SHAPE : SAMPLE_BOUNDARY, 0);
        struct case_input *input = APPEND(&sample->spec.inputs, &(struct case_input){0});
        struct tensor *tensor = APPEND(&input->value.tensors, &(struct tensor){0});

        APPEND(&tensor->shape, &lengths[i]);
    }
    effort_ration(&set);
    for (int i = 0; i < 3; i++)
        assert_int_equal(AT(set.samples, struct sample, i)->problem != NULL, i == 0);
    assert_true(set.instruction_limit > 500 << 20);
}

static void add_vector(GArray **values, int64_t length)
{
    struct value *value = APPEND(values, &(struct value){.kind = VALUE_TENSOR});
    struct tensor *tensor = APPEND(&value->tensors, &(struct tensor){0});

    APPEND(&tensor->shape, &length);
}

/* Of vectors of 100 and 1000 elements, with that many in their results. */
static struct pace pace_of(int64_t small_result, int64_t large_result)
{
    g_auto(SampleSet) set = {0};

    for (int i = 0; i < 2; i++) {
        struct sample *sample = sample_set_add(&set, &(struct case_spec){0}, SAMPLE_PERF, 0);

        add_vector(&sample->call.arguments, i ? 1000 : 100);
        add_vector(&sample->baseline[0].outcome.results, i ? large_result : small_result);
        sample->baseline[0].outcome.status = CALL_FINISHED;
    }
    return effort_pace(&set);
}

static void results_that_grow_like_a_square_bound_the_shapes(void **state)
{
    (void)state;
    assert_true(effort_results_fit(pace_of(10000, 1000000), 4096));
    assert_false(effort_results_fit(pace_of(10000, 1000000), 4097));
    assert_true(effort_results_fit(pace_of(100000, 1000000), 1 << 20));
}

static void the_literals_of_a_change_are_those_of_its_added_lines(void **state)
{
    g_autoptr(GArray) literals = NULL;

    variants_add_literals(&literals, "--- a/k8\n+++ b/k9\n@@ -11 +11 @@\n-a = 77;\n"
                                     " b = 88;\n+int32_t n = 3 * 1024u, m = 1 << 0x10;\n");

    (void)state;
    assert_string_equal(shape_format(literals), "[65536, 3072, 1024, 16, 3]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_weight_follows_the_row_also_in_a_square_case),
        cmocka_unit_test(equal_tensors_stay_equal_and_need_not_stay_square),
        cmocka_unit_test(a_square_plane_counts_both_its_sides),
        cmocka_unit_test(a_broadcast_dimension_stays_one),
        cmocka_unit_test(a_bit_mask_stays_a_thirty_second_of_the_row),
        cmocka_unit_test(indices_and_sizes_follow_their_dimension),
        cmocka_unit_test(a_stated_output_follows_the_inputs),
        cmocka_unit_test(a_size_that_an_output_may_depend_on_unseen_stays),
        cmocka_unit_test(a_costly_kernel_keeps_its_cheap_shapes_and_all_its_values),
        cmocka_unit_test(results_that_grow_like_a_square_bound_the_shapes),
        cmocka_unit_test(the_literals_of_a_change_are_those_of_its_added_lines),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
