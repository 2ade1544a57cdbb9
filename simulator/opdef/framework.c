/* The framework's services: describing an operator, calling it, and completing a call. */
#include "simulator/opdef/framework.h"

#include "simulator/opdef/invocation.h"
#include "simulator/opdef/tiling_classes.h"

static GArray *describe_ports(const GArray *defined)
{
    GArray *ports = NULL;

    EACH (struct defined_port, port, defined)
        APPEND(&ports, (&(struct port){port->declared.name, g_array_copy(port->dtypes),
                                       g_array_copy(port->formats)}));
    return ports;
}

bool framework_describe(const char *type, struct op_description *description, GError **err)
{
    const struct definition *definition = definition_find(type, err);

    if (!definition)
        return false;
    *description = (struct op_description){
        .type = definition->registration->type,
        .kernel_entry = definition_setting(definition, "opInterface.value"),
        .inputs = describe_ports(definition->inputs),
        .outputs = describe_ports(definition->outputs),
    };
    tiling_classes_describe(description);
    return true;
}

struct optim_site framework_site(const char *type)
{
    return registry_find(type)->steps[OPTIM_STEP_DEFINE].site;
}

/* CANN neither tiles nor launches where no output has an element, unless the OpDef asks it to. */
static bool has_work(const struct invocation *invocation)
{
    const struct optim_operands *outputs = &invocation->node.outputs;

    for (size_t i = 0; i < outputs->count; i++)
        if (optim_tensor_elements(outputs->items[i].tensor))
            return true;
    return !outputs->count || definition_setting(invocation->definition, OPTIM_LAUNCHES_EMPTY);
}

static bool settle_ports(struct invocation *invocation)
{
    return inputs_bind(invocation) && attributes_bind(invocation) && outputs_lay_out(invocation) &&
           types_choose(invocation) && inputs_place(invocation) && outputs_allocate(invocation);
}

static bool run_stages(struct invocation *invocation)
{
    definition_check_chip(invocation->definition);
    return settle_ports(invocation) &&
           (!has_work(invocation) || (tiling_run(invocation) && kernel_launch(invocation)));
}

/* The caller says so; or it does not expect an optional output, and gets nothing in it. */
static bool is_unused(const struct invocation *invocation, size_t port,
                      const struct optim_tensor *tensor)
{
    const struct defined_port *output =
        AT(invocation->definition->outputs, struct defined_port, port);
    const GArray *forms = invocation->call->outputs;
    const struct output_form *form =
        port < LENGTH(forms) ? AT(forms, struct output_form, port) : NULL;
    bool is_ignored = form && form->is_ignored;

    if (is_ignored && !form->unless_written)
        return true;
    return (is_ignored || (output->declared.presence == OPTIM_ONE_OR_NONE &&
                           !invocation_output_form(invocation, port))) &&
           gm_count_unwritten(tensor->data, tensor_extent(tensor)) == tensor_extent(tensor);
}

static void return_outputs(const struct invocation *invocation, GArray **returned)
{
    const struct optim_operands *outputs = &invocation->node.outputs;

    for (size_t i = 0; i < outputs->port_count; i++) {
        for (size_t k = 0; k < outputs->ports[i].count; k++) {
            const struct optim_operand *output = optim_operand_of(outputs, i, k);
            struct optim_argument *result =
                APPEND(returned, &(struct optim_argument){.name = output->name});

            if (is_unused(invocation, i, output->tensor))
                continue;
            result->kind = OPTIM_ARGUMENT_TENSOR;
            result->tensor = optim_tensor_retain(output->tensor);
        }
    }
}

static bool begin(struct invocation *invocation, const struct framework_call *call,
                  struct outcome *outcome)
{
    g_autoptr(GError) error = NULL;
    const struct definition *definition = definition_find(call->type, &error);

    if (!definition) {
        outcome->status = CALL_REFUSED;
        outcome->message = intern(error->message);
        outcome->at = error_location(error);
        return false;
    }
    invocation_init(invocation, definition, call, outcome);
    return true;
}

void framework_call(const struct framework_call *call, GArray **returned, struct outcome *outcome)
{
    struct invocation invocation;

    if (!begin(&invocation, call, outcome))
        return;
    if (run_stages(&invocation))
        return_outputs(&invocation, returned);
    invocation_clear(&invocation);
}

bool framework_complete(const struct framework_call *call, struct call *completed,
                        struct outcome *outcome)
{
    struct invocation invocation;

    if (!begin(&invocation, call, outcome))
        return false;
    bool is_settled = settle_ports(&invocation);

    if (is_settled)
        completion_write(&invocation, completed);
    invocation_clear(&invocation);
    return is_settled;
}
