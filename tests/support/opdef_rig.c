/* Declares and calls the operator of opdef_rig.h. */
#include "tests/support/opdef_rig.h"

#include "simulator/device/machine.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

struct op_rig op_rig;

struct optim_site op_line(int number)
{
    return (struct optim_site){"host.cpp", number};
}

static bool invoke(const struct optim_callback *self, struct optim_node *node)
{
    return ((host_function)self->function)(node);
}

void op_define(enum optim_step step, host_function function, int at)
{
    optim_define_step(op_rig.type, step,
                      (struct optim_callback){invoke, (void (*)(void))function, op_line(at)});
}

static bool construct(struct optim_node *node G_GNUC_UNUSED)
{
    optim_define_interface(op_rig.type, NULL, op_rig.interface);
    optim_define_interface(op_rig.type, "ascend910b", optim_interface_new(NULL));
    return true;
}

bool op_tile(struct optim_node *node)
{
    node->tiling.block_dim = 1;
    return true;
}

struct optim_choices op_choices(struct optim_list values, bool is_free)
{
    return (struct optim_choices){
        {optim_keep(values.data, values.count * sizeof(int)), values.count}, is_free, NULL};
}

struct optim_port *op_input(const char *name)
{
    struct optim_port *port = optim_interface_input(op_rig.interface, name, op_line(PORT_LINE));

    port->dtypes = TYPES(GRAPH_FLOAT);
    return port;
}

struct optim_port *op_output(const char *name)
{
    struct optim_port *port = optim_interface_output(op_rig.interface, name, op_line(PORT_LINE));

    port->dtypes = TYPES(GRAPH_FLOAT);
    port->shape_follows = "x";
    return port;
}

static void begin_machine(void)
{
    machine_begin(
        &(struct machine_settings){.chip = chip_find(CHIP_DEFAULT, NULL), .poison = 0xff});
}

int op_set_up(void **state G_GNUC_UNUSED)
{
    static int serial;

    memset(&op_rig, 0, sizeof op_rig);
    op_rig.type = internf("Op%d", ++serial);
    op_rig.interface = optim_interface_new(NULL);
    op_rig.tensors = g_ptr_array_new();
    op_define(OPTIM_STEP_DEFINE, construct, OP_ADD_LINE);
    op_define(OPTIM_STEP_TILE, op_tile, TILING_LINE);
    op_input("x");
    op_output("y");
    begin_machine();
    return 0;
}

static void forget_call(void)
{
    EACH (struct optim_argument, result, op_rig.returned)
        optim_tensor_release(result->tensor);
    g_clear_pointer(&op_rig.returned, g_array_unref);
    record_clear(&outcome_type, &op_rig.outcome);
}

int op_tear_down(void **state G_GNUC_UNUSED)
{
    forget_call();
    machine_end(&op_rig.outcome);
    forget_call();
    for (guint i = 0; i < op_rig.tensors->len; i++)
        optim_tensor_release(op_rig.tensors->pdata[i]);
    g_ptr_array_unref(op_rig.tensors);
    return 0;
}

struct optim_argument op_tensor(enum optim_dtype dtype, struct optim_ints sizes)
{
    struct optim_tensor *made = tensor_new_argument("given", sizes, dtype);

    g_ptr_array_add(op_rig.tensors, made);
    return (struct optim_argument){.kind = OPTIM_ARGUMENT_TENSOR, .tensor = made};
}

struct optim_argument op_list(struct optim_argument *items, size_t count)
{
    return (struct optim_argument){.kind = OPTIM_ARGUMENT_LIST, .items = items, .count = count};
}

/* Tells the next call the shape of its next output. */
struct output_form *op_expect_output(struct optim_ints sizes)
{
    struct tensor expected = {0};
    struct output_form form = {0};

    for (size_t dim = 0; dim < sizes.count; dim++)
        APPEND(&expected.shape, &sizes.data[dim]);
    APPEND(&form.tensors, &expected);
    return APPEND(&op_rig.forms, &form);
}

static void launch(const struct tiled_launch *tiled, void *context G_GNUC_UNUSED)
{
    op_rig.launch = *tiled;
    op_rig.launches++;
    if (op_rig.kernel)
        op_rig.kernel(array_begin(tiled->arguments));
}

void op_call(struct optim_argument arguments)
{
    forget_call();
    framework_call(&(struct framework_call){op_rig.type, &arguments, op_rig.forms, launch, NULL},
                   &op_rig.returned, &op_rig.outcome);
    machine_end(&op_rig.outcome);
    record_list_free(&output_form_type, &op_rig.forms);
    begin_machine();
}

const struct optim_tensor *op_result(size_t index)
{
    assert_true(index < LENGTH(op_rig.returned));
    return AT(op_rig.returned, struct optim_argument, index)->tensor;
}

void assert_shape(size_t index, const char *shape)
{
    assert_string_equal(sizes_format(tensor_sizes(op_result(index))), shape);
}

void assert_holds(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        fail_msg("\"%s\" lacks \"%s\"", text, part);
}

void assert_no_fault(void)
{
    if (op_rig.outcome.status != CALL_FINISHED)
        fail_msg("%s", op_rig.outcome.message);
    if (LENGTH(op_rig.outcome.faults))
        fail_msg("%s", AT(op_rig.outcome.faults, struct fault, 0)->message);
}

void assert_only_fault(enum fault_kind kind, enum severity severity, int at, const char *part)
{
    const struct fault *fault = array_begin(op_rig.outcome.faults);

    assert_int_equal(LENGTH(op_rig.outcome.faults), 1);
    assert_holds(fault->message, part);
    assert_int_equal(fault->kind, kind);
    assert_int_equal(fault->severity, severity);
    assert_int_equal(fault->at.line, at);
}

void assert_refused(int at, const char *part)
{
    assert_int_equal(op_rig.outcome.status, CALL_REFUSED);
    assert_holds(op_rig.outcome.message, part);
    assert_int_equal(op_rig.outcome.at.line, at);
}
