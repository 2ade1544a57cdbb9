/* What the framework does around a msopgen kernel. */
#include "simulator/include/optim/host/platform_abi.h"
#include "tests/support/opdef_rig.h"

#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

static void the_inputs_types_choose_the_combination(void **state G_GNUC_UNUSED)
{
    op_input("x")->dtypes = TYPES(GRAPH_FLOAT, GRAPH_FLOAT16);
    op_output("y")->dtypes = TYPES(GRAPH_INT32, GRAPH_INT8);
    CALL(TENSOR(OPTIM_FLOAT16, 4));
    assert_no_fault();
    assert_int_equal(op_rig.launch.combination, 1);
    assert_int_equal(op_result(0)->dtype, OPTIM_INT8);
    CALL(TENSOR(OPTIM_INT64, 4));
    assert_refused(OP_ADD_LINE, "(x: int64); its OpDef lists (float32), (float16)");
}

static void free_lists_multiply_and_followers_copy(void **state G_GNUC_UNUSED)
{
    struct op_description description;
    g_autoptr(GArray) seen = NULL;

    op_input("x")->dtypes = TYPES(GRAPH_FLOAT, GRAPH_FLOAT16);
    op_input("index")->dtypes = ANY_OF(GRAPH_INT16, GRAPH_INT32, GRAPH_INT64);
    op_output("y")->dtypes.follows = "index";
    assert_true(framework_describe(op_rig.type, &description, NULL));
    for (guint i = 0; i < AT(description.outputs, struct port, 0)->dtypes->len; i++) {
        int x = *AT(AT(description.inputs, struct port, 0)->dtypes, int, i);
        int index = *AT(AT(description.inputs, struct port, 1)->dtypes, int, i);

        assert_int_equal(*AT(AT(description.outputs, struct port, 0)->dtypes, int, i), index);
        strings_add_once(&seen, internf("%d %d", x, index));
    }
    assert_int_equal(LENGTH(seen), 6);
    record_clear(&op_description_type, &description);
}

static void assert_undefinable(const char *type, const char *part)
{
    g_autoptr(GError) error = NULL;
    struct op_description description;

    assert_false(framework_describe(type, &description, &error));
    assert_int_equal(error_status(error), STATUS_BAD_INPUT);
    assert_holds(error->message, part);
}

static void lists_of_unequal_length_are_bad_input(void **state G_GNUC_UNUSED)
{
    op_input("x")->dtypes = TYPES(GRAPH_FLOAT, GRAPH_FLOAT16);
    op_output("y")->dtypes = TYPES(GRAPH_FLOAT, GRAPH_FLOAT16, GRAPH_INT8);
    assert_undefinable(op_rig.type, "'y' lists 3 element types");
    assert_undefinable("Missing", "no OP_ADD(Missing)");
}

static void ports_that_follow_each_other_are_bad_input(void **state G_GNUC_UNUSED)
{
    op_input("x")->dtypes.follows = "w";
    op_input("w")->dtypes.follows = "x";
    assert_undefinable(op_rig.type, "not an input with types of its own");
}

static bool infer_int8(struct optim_node *node)
{
    node->outputs.items[0].dtype = GRAPH_INT8;
    return true;
}

static void an_open_output_type_is_the_callers_else_inferred(void **state G_GNUC_UNUSED)
{
    struct output_form *form;

    op_output("y")->dtypes = TYPES(GRAPH_FLOAT, GRAPH_INT8, GRAPH_INT32);
    op_define(OPTIM_STEP_INFER_DTYPE, infer_int8, INFER_LINE);
    CALL(FLOATS(4));
    assert_int_equal(op_result(0)->dtype, OPTIM_INT8);
    form = EXPECT_OUTPUT(4);
    form->has_dtype = true;
    AT(form->tensors, struct tensor, 0)->dtype = OPTIM_INT32;
    CALL(FLOATS(4));
    assert_no_fault();
    assert_int_equal(op_result(0)->dtype, OPTIM_INT32);
}

/* Drops the last dimension. It fails for a vector, and crashes for a tensor of three. */
static bool infer_rows(struct optim_node *node)
{
    struct optim_shape shape = node->inputs.items[0].shapes.origin;

    if (shape.dims == 3)
        raise(SIGSEGV);
    shape.dims--;
    node->outputs.items[0].shapes.origin = shape;
    return shape.dims > 0;
}

static void the_callers_shape_beats_the_inferred_one(void **state G_GNUC_UNUSED)
{
    op_define(OPTIM_STEP_INFER_SHAPE, infer_rows, INFER_LINE);
    CALL(FLOATS(3, 8));
    assert_no_fault();
    assert_shape(0, "[3]");
    EXPECT_OUTPUT(3);
    CALL(FLOATS(3, 8));
    assert_no_fault();
    EXPECT_OUTPUT(3, 2);
    CALL(FLOATS(3, 8));
    assert_shape(0, "[3, 2]");
    assert_only_fault(FAULT_API_LIMIT, SEVERITY_WARNING, INFER_LINE, "gives 'y' the shape [3]");
}

static void an_infer_shape_that_fails_or_crashes_is_a_warning(void **state G_GNUC_UNUSED)
{
    op_define(OPTIM_STEP_INFER_SHAPE, infer_rows, INFER_LINE);
    CALL(FLOATS(8));
    assert_only_fault(FAULT_API_LIMIT, SEVERITY_WARNING, INFER_LINE, "InferShape failed.");
    CALL(FLOATS(2, 2, 2));
    assert_only_fault(FAULT_API_LIMIT, SEVERITY_WARNING, INFER_LINE, "it crashed");
    assert_int_equal(op_rig.launches, 2);
}

static bool infer_one_scalar(struct optim_node *node)
{
    node->outputs.items[0].shapes.origin.dims = 0;
    return true;
}

static void an_output_that_infer_shape_leaves_alone_is_no_scalar(void **state G_GNUC_UNUSED)
{
    op_output("z");
    op_define(OPTIM_STEP_INFER_SHAPE, infer_one_scalar, INFER_LINE);
    CALL(FLOATS(3, 8));
    assert_shape(0, "[]");
    assert_shape(1, "[3, 8]");
}

static void a_guessed_shape_is_said_to_be_one(void **state G_GNUC_UNUSED)
{
    op_output("y")->shape_follows = NULL;
    CALL(FLOATS(3, 8));
    assert_shape(0, "[3, 8]");
    assert_only_fault(FAULT_API_LIMIT, SEVERITY_WARNING, PORT_LINE, "guessed to be that of 'x'");
}

static void outputs_start_poisoned_unless_they_have_an_initial_value(void **state G_GNUC_UNUSED)
{
    op_output("sum")->initial_values =
        (struct optim_list){optim_keep(&(double){2.5}, sizeof(double)), 1};
    CALL(FLOATS(4));
    assert_int_equal(gm_count_unwritten(op_result(0)->data, 16), 16);
    assert_int_equal((uint8_t)op_result(0)->data[15], 0xff);
    assert_int_equal(gm_count_unwritten(op_result(1)->data, 16), 0);
    assert_true(((float *)op_result(1)->data)[3] == 2.5F);
}

static void an_output_that_nobody_wants_is_none(void **state G_GNUC_UNUSED)
{
    op_output("y")->presence = OPTIM_ONE_OR_NONE;
    CALL(FLOATS(4));
    assert_null(op_result(0));
    EXPECT_OUTPUT(4);
    CALL(FLOATS(4));
    assert_non_null(op_result(0));
    EXPECT_OUTPUT(4)->is_ignored = true;
    CALL(FLOATS(4));
    assert_null(op_result(0));
}

static void expect_in_place(void **arguments)
{
    assert_ptr_equal(arguments[2], arguments[0]);
    assert_ptr_not_equal(arguments[1], arguments[0]);
}

static void an_output_named_like_an_input_is_that_input(void **state G_GNUC_UNUSED)
{
    struct optim_argument x = FLOATS(4);

    op_output("x");
    op_rig.kernel = expect_in_place;
    CALL(x);
    assert_ptr_equal(op_result(1), x.tensor);
}

static void nothing_is_launched_for_empty_outputs(void **state G_GNUC_UNUSED)
{
    CALL(FLOATS(0, 8));
    assert_no_fault();
    assert_shape(0, "[0, 8]");
    assert_int_equal(op_rig.launches, 0);
}

static bool tile_without_bias(struct optim_node *node)
{
    assert_null(optim_operand_of(&node->inputs, 1, 0));
    assert_ptr_equal(optim_operand_at(&node->inputs, 1), optim_operand_of(&node->inputs, 2, 0));
    return op_tile(node);
}

static void expect_no_bias(void **arguments)
{
    assert_null(arguments[1]);
    assert_non_null(arguments[2]);
}

static void an_input_that_is_left_out_is_null_and_takes_no_index(void **state G_GNUC_UNUSED)
{
    op_input("bias")->presence = OPTIM_ONE_OR_NONE;
    op_input("scale");
    op_define(OPTIM_STEP_TILE, tile_without_bias, TILING_LINE);
    op_rig.kernel = expect_no_bias;
    CALL(FLOATS(4), NONE, FLOATS(1));
    assert_no_fault();
    CALL(FLOATS(4));
    assert_refused(PORT_LINE, "the input 'scale' must be a tensor");
}

static void expect_descriptors(void **arguments)
{
    const struct optim_tensor *const *given = (void *)op_rig.tensors->pdata;
    const uint64_t words[] = {56,
                              2,
                              3,
                              8,
                              UINT64_C(1) << 32 | 2,
                              5,
                              1,
                              (uintptr_t)given[0]->data,
                              (uintptr_t)given[1]->data};

    assert_memory_equal(arguments[0], words, sizeof words);
    assert_memory_equal(arguments[1], words, 56);
}

static void a_list_reaches_the_kernel_as_a_descriptor(void **state G_GNUC_UNUSED)
{
    struct optim_argument first = FLOATS(3, 8);

    op_input("x")->presence = OPTIM_ANY_NUMBER;
    op_output("y")->presence = OPTIM_ANY_NUMBER;
    op_rig.kernel = expect_descriptors;
    CALL(LIST(first, FLOATS(5, 1)));
    assert_no_fault();
    assert_shape(0, "[3, 8]");
    assert_shape(1, "[5, 1]");
}

static bool tile_by_values(struct optim_node *node)
{
    node->tiling.key =
        ((int32_t *)optim_operand_address(&node->inputs.items[1], op_line(LOG_LINE)))[1];
    if (node->tiling.key == 0)
        optim_operand_address(&node->inputs.items[0], op_line(LOG_LINE));
    return op_tile(node);
}

static void the_host_reads_only_the_inputs_that_it_declares(void **state G_GNUC_UNUSED)
{
    op_input("axes")->dtypes = TYPES(GRAPH_INT32);
    optim_define_host_read(op_rig.type, 1);
    op_define(OPTIM_STEP_TILE, tile_by_values, TILING_LINE);
    CALL(FLOATS(4), LIST(INTEGER(5), INTEGER(7)));
    assert_no_fault();
    assert_int_equal(op_rig.launch.tiling_key, 7);
    CALL(FLOATS(4), LIST(INTEGER(5), INTEGER(0)));
    assert_only_fault(FAULT_API_LIMIT, SEVERITY_WARNING, LOG_LINE, "ValueDepend");
}

static void an_attribute_of_the_wrong_kind_is_refused(void **state G_GNUC_UNUSED)
{
    optim_interface_attribute(op_rig.interface, "axis", op_line(PORT_LINE))->kind =
        OPTIM_ATTRIBUTE_INT;
    CALL(FLOATS(4), INTEGER(1));
    assert_no_fault();
    CALL(FLOATS(4), REAL(1.5));
    assert_refused(PORT_LINE, "'axis' must be an integer");
    CALL(FLOATS(4), NONE);
    assert_refused(PORT_LINE, "'axis' must be an integer");
    CALL(FLOATS(4), INTEGER(1), INTEGER(2));
    assert_refused(OP_ADD_LINE, "the call has 3 arguments");
}

static uint64_t computed_size;

static void write_shape(void **arguments)
{
    const uint64_t words[] = {1, computed_size};

    memcpy(arguments[2], words, sizeof words);
    gm_mark(arguments[2], sizeof words, true);
}

static void a_kernel_may_give_its_outputs_shape(void **state G_GNUC_UNUSED)
{
    op_output("y")->kernel_gives_shape = true;
    CALL(FLOATS(3, 8));
    assert_only_fault(FAULT_UNWRITTEN_OUTPUT, SEVERITY_ERROR, OP_ADD_LINE, "the shape of 'y'");
    op_rig.kernel = write_shape;
    computed_size = 24;
    EXPECT_OUTPUT(5);
    CALL(FLOATS(3, 8));
    assert_no_fault();
    assert_shape(0, "[24]");
    computed_size = 25;
    CALL(FLOATS(3, 8));
    assert_only_fault(FAULT_OUT_OF_BOUNDS, SEVERITY_ERROR, 0, "the shape [25]");
}

/* The length of x says which mistake to make. */
enum { LOGS = 1, PRINTS, NO_BLOCKS, NO_SIZE, TOO_LARGE };

static bool tile_badly(struct optim_node *node)
{
    int64_t mistake = node->inputs.items[0].shapes.origin.sizes[0];
    struct optim_tiling_buffer *buffer = &node->tiling.buffer;

    if (mistake == LOGS) {
        optim_host_log(op_line(LOG_LINE), "rows must be %d\n", 8);
        optim_host_log(op_line(LOG_LINE + 1), "the check failed");
    }
    if (mistake == PRINTS)
        printf("tiling begins\nthe rank is wrong\n");
    optim_tiling_save(buffer->data, buffer->capacity, "data", 4, op_line(LOG_LINE));
    buffer->bytes = mistake == NO_SIZE ? 0 : mistake == TOO_LARGE ? buffer->capacity + 1 : 4;
    buffer->sized_at = op_line(LOG_LINE);
    return mistake == NO_BLOCKS || (mistake > PRINTS && op_tile(node));
}

static void a_failing_tiling_function_is_a_refusal_in_its_own_words(void **state G_GNUC_UNUSED)
{
    op_define(OPTIM_STEP_TILE, tile_badly, TILING_LINE);
    CALL(FLOATS(LOGS));
    assert_refused(LOG_LINE, "failed: rows must be 8; the check failed");
    CALL(FLOATS(PRINTS));
    assert_refused(TILING_LINE, "failed: the rank is wrong");
    assert_int_equal(op_rig.launches, 0);
}

static void tiling_that_cannot_be_launched_is_a_fault(void **state G_GNUC_UNUSED)
{
    op_define(OPTIM_STEP_TILE, tile_badly, TILING_LINE);
    CALL(FLOATS(NO_BLOCKS));
    assert_only_fault(FAULT_API_LIMIT, SEVERITY_ERROR, TILING_LINE, "SetBlockDim");
    CALL(FLOATS(NO_SIZE));
    assert_only_fault(FAULT_UNINITIALIZED, SEVERITY_ERROR, LOG_LINE, "SetDataSize");
    CALL(FLOATS(TOO_LARGE));
    assert_only_fault(FAULT_BUFFER_OVERFLOW, SEVERITY_ERROR, LOG_LINE, "do not fit");
    assert_int_equal(op_rig.outcome.status, CALL_ABORTED);
    assert_int_equal(op_rig.launches, 0);
    CALL(FLOATS(TOO_LARGE + 1));
    assert_no_fault();
    assert_int_equal(op_rig.launch.tiling_bytes, 4);
}

static bool tile_with_workspace(struct optim_node *node)
{
    node->tiling.workspace_bytes[0] = OPTIM_SYSTEM_WORKSPACE_BYTES + 100;
    return op_tile(node);
}

static void expect_workspace(void **arguments)
{
    assert_ptr_equal(arguments[2], op_rig.launch.workspace);
    assert_int_equal(gm_count_unwritten(arguments[2], 1000), 100);
    assert_int_equal(((uint8_t *)arguments[2])[99], 0xff);
}

static void the_kernel_gets_the_users_part_of_the_workspace_poisoned(void **state G_GNUC_UNUSED)
{
    op_define(OPTIM_STEP_TILE, tile_with_workspace, TILING_LINE);
    op_rig.kernel = expect_workspace;
    CALL(FLOATS(4));
    assert_int_equal(op_rig.launches, 1);
}

static bool construct_for_another_chip(struct optim_node *node G_GNUC_UNUSED)
{
    optim_define_interface(op_rig.type, NULL, op_rig.interface);
    optim_define_interface(op_rig.type, "ascend310p", optim_interface_new(NULL));
    return true;
}

static void a_chip_without_a_configuration_is_a_warning(void **state G_GNUC_UNUSED)
{
    op_define(OPTIM_STEP_DEFINE, construct_for_another_chip, OP_ADD_LINE);
    CALL(FLOATS(4));
    assert_only_fault(FAULT_API_LIMIT, SEVERITY_WARNING, OP_ADD_LINE, "AddConfig(\"ascend910b\")");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, op_set_up, op_tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_inputs_types_choose_the_combination),
        TEST(free_lists_multiply_and_followers_copy),
        TEST(lists_of_unequal_length_are_bad_input),
        TEST(ports_that_follow_each_other_are_bad_input),
        TEST(an_open_output_type_is_the_callers_else_inferred),
        TEST(the_callers_shape_beats_the_inferred_one),
        TEST(an_infer_shape_that_fails_or_crashes_is_a_warning),
        TEST(an_output_that_infer_shape_leaves_alone_is_no_scalar),
        TEST(a_guessed_shape_is_said_to_be_one),
        TEST(outputs_start_poisoned_unless_they_have_an_initial_value),
        TEST(an_output_that_nobody_wants_is_none),
        TEST(an_output_named_like_an_input_is_that_input),
        TEST(nothing_is_launched_for_empty_outputs),
        TEST(an_input_that_is_left_out_is_null_and_takes_no_index),
        TEST(a_list_reaches_the_kernel_as_a_descriptor),
        TEST(the_host_reads_only_the_inputs_that_it_declares),
        TEST(an_attribute_of_the_wrong_kind_is_refused),
        TEST(a_kernel_may_give_its_outputs_shape),
        TEST(a_failing_tiling_function_is_a_refusal_in_its_own_words),
        TEST(tiling_that_cannot_be_launched_is_a_fault),
        TEST(the_kernel_gets_the_users_part_of_the_workspace_poisoned),
        TEST(a_chip_without_a_configuration_is_a_warning),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
