/* From a call's arguments to the inputs that the host and the kernel see. */
#include "simulator/host/elements.h"
#include "simulator/opdef/graph_types.h"
#include "simulator/opdef/invocation.h"

static const struct optim_port *input_port(const struct invocation *invocation, size_t index)
{
    return &AT(invocation->definition->inputs, struct defined_port, index)->declared;
}

static bool is_list_of(const struct optim_argument *argument, enum optim_argument_kind kind)
{
    for (size_t i = 0; i < argument->count; i++)
        if (argument->items[i].kind != kind)
            return false;
    return argument->kind == OPTIM_ARGUMENT_LIST;
}

/* The aclnn interface of such an input takes a number or an array, and makes the tensor itself. */
static bool is_given_as_numbers(const struct optim_port *port,
                                const struct optim_argument *argument)
{
    return (port->takes_numbers || port->is_read_by_host) && port->presence != OPTIM_ANY_NUMBER &&
           (argument->kind == OPTIM_ARGUMENT_SCALAR || is_list_of(argument, OPTIM_ARGUMENT_SCALAR));
}

static bool count_tensors(struct invocation *invocation, size_t index, size_t *count)
{
    const struct optim_port *port = input_port(invocation, index);
    const struct optim_argument *argument = invocation_argument(invocation, index);
    bool is_list = port->presence == OPTIM_ANY_NUMBER;

    if (argument->kind == OPTIM_ARGUMENT_TENSOR || is_given_as_numbers(port, argument))
        *count = 1;
    else if (is_list && is_list_of(argument, OPTIM_ARGUMENT_TENSOR))
        *count = argument->count;
    else if (argument->kind != OPTIM_ARGUMENT_NONE || port->presence == OPTIM_ONE)
        return invocation_refuse(invocation, port->site, "the input '%s' must be %s", port->name,
                                 is_list ? "a list of tensors" : "a tensor");
    return true;
}

static void bind_operand(struct optim_operand *operand, const struct optim_argument *argument)
{
    int64_t numbers = argument->kind == OPTIM_ARGUMENT_LIST ? (int64_t)argument->count : 1;

    operand->tensor = argument->tensor;
    operand_set_shape(operand, argument->tensor ? tensor_sizes(argument->tensor)
                                                : (struct optim_ints){&numbers, 1});
    if (argument->tensor)
        operand->dtype = graph_type_of(argument->tensor->dtype);
}

/* Numbers get their tensor later, once a combination has given them a type. */
bool inputs_bind(struct invocation *invocation)
{
    const GArray *ports = invocation->definition->inputs;
    size_t *counts = invocation_allocate(invocation, LENGTH(ports), sizeof *counts);

    for (size_t i = 0; i < LENGTH(ports); i++)
        if (!count_tensors(invocation, i, &counts[i]))
            return false;
    operands_lay_out(invocation, &invocation->node.inputs, ports, counts);
    for (size_t i = 0; i < LENGTH(ports); i++) {
        const struct optim_argument *argument = invocation_argument(invocation, i);
        bool has_parts = argument->count && argument->items[0].tensor;

        for (size_t k = 0; k < counts[i]; k++)
            bind_operand(optim_operand_of(&invocation->node.inputs, i, k),
                         has_parts ? &argument->items[k] : argument);
    }
    return true;
}

static struct optim_tensor *tensor_of_numbers(const struct optim_operand *operand,
                                              const struct optim_argument *numbers,
                                              struct optim_site site)
{
    const struct optim_argument *items =
        numbers->kind == OPTIM_ARGUMENT_LIST ? numbers->items : numbers;
    struct optim_tensor *tensor;
    enum optim_dtype dtype;

    if (!graph_type_to_dtype(operand->dtype, &dtype)) {
        optim_unsupported(site, internf("tensors of %s", optim_graph_type_name(operand->dtype)));
        return NULL;
    }
    tensor = tensor_new_argument(operand->name, operand_sizes(operand), dtype);
    for (int64_t i = 0; tensor && i < tensor->sizes[0]; i++) {
        struct optim_tensor element = *tensor;

        view_narrow(&element, 0, i, 1);
        elements_fill(&element, items[i].scalar);
    }
    return tensor;
}

/* A kernel gets no strides, so the framework packs a tensor first, and that takes time. */
static bool place(struct invocation *invocation, struct optim_operand *operand, size_t index)
{
    struct optim_caller by = {"AutoContiguous", input_port(invocation, index)->site};
    struct optim_tensor *given = operand->tensor;

    if (given && optim_tensor_is_contiguous(given))
        return true;
    operand->tensor =
        given ? optim_tensor_clone(given, tensor_placement(given), /*keep_order=*/false, by)
              : tensor_of_numbers(operand, invocation_argument(invocation, index), by.site);
    return invocation_own(invocation, operand->tensor, by.site) != NULL;
}

bool inputs_place(struct invocation *invocation)
{
    const struct optim_operands *inputs = &invocation->node.inputs;

    for (size_t i = 0; i < inputs->port_count; i++)
        for (size_t k = 0; k < inputs->ports[i].count; k++)
            if (!place(invocation, optim_operand_of(inputs, i, k), i))
                return false;
    return true;
}
