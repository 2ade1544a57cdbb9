/* On a card a msopgen operator gets the outputs that the simulator would give it, or none. */
#include "orchestrator/backends/aclnn_calls.h"

#include "base/files.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

/* The positions of the fixture's parameters, and of its outputs. */
enum { TOTAL, SIZES, ALPHA, PARTS, COUNT = 5 };
enum { FACTS = 1, SPARE, FOUND, OUTPUTS };

struct rig {
    const char *folder;
    int files;
    struct project project;
    struct op op;
    struct aclnn_host host;
    struct call call;
    struct aclnn_calls calls;
};

/* A vector whose bytes are all `byte`. */
static struct tensor vector(struct rig *rig, enum optim_dtype dtype, int64_t length, int byte)
{
    struct tensor tensor = {dtype, .path = internf("%s/%d.bin", rig->folder, rig->files++)};
    g_autofree char *content = g_strnfill((size_t)length * dtype_size(dtype), (char)byte);

    APPEND(&tensor.shape, &length);
    assert_true(file_write(tensor.path, content, tensor_bytes(&tensor), NULL));
    return tensor;
}

static void add_vector(GArray **tensors, struct tensor tensor)
{
    APPEND(tensors, &tensor);
}

static struct value *argument(const struct call *call, int position)
{
    return AT(call->arguments, struct value, position);
}

static int set_up(void **state)
{
    struct rig *rig = *state = g_new0(struct rig, 1);

    rig->folder = folder_temporary(NULL);
    assert_true(project_open(&rig->project, &rig->op, SOURCE_DIR "/tests/fixtures/opdef/medley",
                             ".", NULL));
    EACH (const struct parameter, parameter, rig->op.schema.parameters)
        APPEND(&rig->call.arguments, &(struct value){.name = parameter->name});
    for (int i = TOTAL; i <= PARTS; i++) {
        argument(&rig->call, i)->kind = i == PARTS ? VALUE_TENSOR_LIST : VALUE_TENSOR;
        add_vector(&argument(&rig->call, i)->tensors,
                   vector(rig, i == SIZES ? OPTIM_INT64 : OPTIM_FLOAT32, i == TOTAL ? 15 : 1, 0));
    }
    for (int i = 0; i < OUTPUTS; i++)
        APPEND(&rig->call.outputs, &(struct output_form){0});
    return 0;
}

static int tear_down(void **state)
{
    struct rig *rig = *state;

    aclnn_calls_clear(&rig->calls);
    aclnn_host_close(&rig->host);
    record_clear(&call_type, &rig->call);
    op_clear(&rig->op);
    project_clear(&rig->project);
    path_remove(rig->folder);
    g_free(rig);
    return 0;
}

/* As a reference does: it gives a shape, and a dtype that does not count. */
static void expect(struct rig *rig, int output, int64_t length)
{
    add_vector(&AT(rig->call.outputs, struct output_form, output)->tensors,
               vector(rig, OPTIM_FLOAT64, length, 0));
}

static void complete(struct rig *rig)
{
    const struct backend_client client = {.project = &rig->project, .op = &rig->op};
    const struct build_request request = {.recipe = &rig->op.recipe, .root = rig->project.root};

    assert_true(aclnn_host_open(&rig->host, client, chip_find(CHIP_DEFAULT, NULL), &request, NULL));
    assert_true(aclnn_calls_complete(&rig->calls, &rig->host, &rig->call, 1, NULL));
}

static void assert_form(const struct rig *rig, int output, enum optim_dtype dtype,
                        const char *shape)
{
    const struct output_form *form = AT(rig->calls.calls->outputs, struct output_form, output);

    assert_true(form->has_dtype);
    assert_int_equal(AT(form->tensors, struct tensor, 0)->dtype, dtype);
    assert_string_equal(shape_format(AT(form->tensors, struct tensor, 0)->shape), shape);
}

static void assert_refused(const struct rig *rig, const char *words)
{
    struct outcome outcome = {.status = CALL_REFUSED};

    assert_true(aclnn_calls_conclude(&rig->calls, POISON_NAN, &outcome, NULL));
    assert_non_null(outcome.message);
    if (!strstr(outcome.message, words))
        fail_msg("%s", outcome.message);
}

static void the_host_code_gives_shapes_dtypes_and_defaults(void **state)
{
    struct rig *rig = *state;

    expect(rig, FOUND, 4);
    complete(rig);
    assert_form(rig, FACTS, OPTIM_FLOAT32, "[10]");
    assert_form(rig, SPARE, OPTIM_INT32, "[2]");
    assert_form(rig, FOUND, OPTIM_FLOAT32, "[15]"); /* room for the most that it may find */
    assert_int_equal(argument(rig->calls.calls, COUNT)->kind, VALUE_INT);
    assert_int_equal(*AT(argument(rig->calls.calls, COUNT)->integers, int64_t, 0), 7);
}

static void a_dtype_that_the_opdef_lacks_is_refused_in_the_simulators_words(void **state)
{
    struct rig *rig = *state;

    AT(argument(&rig->call, TOTAL)->tensors, struct tensor, 0)->dtype = OPTIM_INT32;
    complete(rig);
    assert_refused(rig, "Medley does not take the dtypes");
}

static void without_the_simulator_the_reference_and_the_source_suffice(void **state)
{
    struct rig *rig = *state;

    rig->project.config.compiler = "no-such-compiler";
    for (int i = FACTS; i < OUTPUTS; i++)
        expect(rig, i, i);
    complete(rig);
    assert_int_equal(rig->calls.findings->status, CALL_FINISHED);
    assert_form(rig, SPARE, OPTIM_INT32, "[2]");
    assert_form(rig, FOUND, OPTIM_FLOAT32, "[3]");
}

static void a_shape_that_nothing_tells_is_asked_for(void **state)
{
    struct rig *rig = *state;

    rig->project.config.compiler = "no-such-compiler";
    complete(rig);
    assert_false(AT(rig->calls.calls->outputs, struct output_form, FACTS)->has_dtype);
    assert_refused(rig, "the shape of the output 'facts'");
    assert_refused(rig, "no-such-compiler");
    assert_refused(rig, "\"outputs\"");
}

/* The kinds of the results, if all their bytes are `byte`. */
static const char *concluded_kinds(struct rig *rig, int byte)
{
    struct outcome outcome = {0};
    g_autoptr(GArray) kinds = NULL;

    for (int i = 0; i < OUTPUTS; i++) {
        struct value *result = APPEND(&outcome.results, &(struct value){.kind = VALUE_TENSOR});

        add_vector(&result->tensors, vector(rig, OPTIM_INT32, 2, byte));
    }
    assert_true(aclnn_calls_conclude(&rig->calls, POISON_NUMBER, &outcome, NULL));
    EACH (const struct value, result, outcome.results)
        strings_add(&kinds, value_kind_names[result->kind]);
    record_clear(&outcome_type, &outcome);
    return strings_join(kinds, " ");
}

static void an_optional_output_is_none_unless_it_is_written(void **state)
{
    complete(*state);
    assert_string_equal(concluded_kinds(*state, POISON_NUMBER), "tensor tensor none tensor");
    assert_string_equal(concluded_kinds(*state, 0), "tensor tensor tensor tensor");
}

static void an_expected_output_stays_even_if_it_is_unwritten(void **state)
{
    expect(*state, SPARE, 2);
    complete(*state);
    assert_string_equal(concluded_kinds(*state, POISON_NUMBER), "tensor tensor tensor tensor");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_host_code_gives_shapes_dtypes_and_defaults),
        TEST(a_dtype_that_the_opdef_lacks_is_refused_in_the_simulators_words),
        TEST(without_the_simulator_the_reference_and_the_source_suffice),
        TEST(a_shape_that_nothing_tells_is_asked_for),
        TEST(an_optional_output_is_none_unless_it_is_written),
        TEST(an_expected_output_stays_even_if_it_is_unwritten),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
