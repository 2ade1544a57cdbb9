/* The outputs of a call: how many tensors, of what shapes. Whoever calls an operator through aclnn
 * allocates them, so the caller's word comes first; then the operator's; and last a guess. */
#include "simulator/faults/faults.h"
#include "simulator/opdef/graph_types.h"
#include "simulator/opdef/host_step.h"
#include "simulator/opdef/invocation.h"

#include <string.h>

static const struct optim_port *output_port(const struct invocation *invocation, size_t port)
{
    return &AT(invocation->definition->outputs, struct defined_port, port)->declared;
}

static struct optim_operand *input_named(const struct invocation *invocation, const char *name,
                                         size_t instance)
{
    int port = name ? definition_input(invocation->definition, name) : -1;

    return port < 0 ? NULL : optim_operand_of(&invocation->node.inputs, (size_t)port, instance);
}

/* An output that is named like an input is that input, written in place. */
static struct optim_operand *input_in_place(const struct invocation *invocation, size_t port,
                                            size_t instance)
{
    return input_named(invocation, output_port(invocation, port)->name, instance);
}

/* With nothing else to go by, a list is as long as the first input. */
static size_t count_tensors(const struct invocation *invocation, size_t port)
{
    const struct optim_port *declared = output_port(invocation, port);
    const struct optim_operands *inputs = &invocation->node.inputs;
    const struct output_form *form = invocation_output_form(invocation, port);
    int same = definition_input(invocation->definition, declared->name);
    int model = declared->shape_follows
                    ? definition_input(invocation->definition, declared->shape_follows)
                    : 0;

    if (declared->presence != OPTIM_ANY_NUMBER)
        return 1;
    if (same >= 0)
        return inputs->ports[same].count;
    if (form)
        return form->tensors->len;
    return model >= 0 && inputs->port_count ? inputs->ports[model].count : 1;
}

bool outputs_lay_out(struct invocation *invocation)
{
    const GArray *ports = invocation->definition->outputs;
    size_t *counts = invocation_allocate(invocation, LENGTH(ports), sizeof *counts);

    for (size_t i = 0; i < LENGTH(ports); i++)
        counts[i] = count_tensors(invocation, i);
    operands_lay_out(invocation, &invocation->node.outputs, ports, counts);
    for (size_t i = 0; i < LENGTH(ports); i++) {
        const struct output_form *form = invocation_output_form(invocation, i);

        if (form && form->tensors->len != counts[i])
            return invocation_refuse(invocation, output_port(invocation, i)->site,
                                     "the output '%s' has %zu tensors, but the call expects %u",
                                     output_port(invocation, i)->name, counts[i],
                                     form->tensors->len);
        for (size_t k = 0; form && form->has_dtype && k < counts[i]; k++)
            optim_operand_of(&invocation->node.outputs, i, k)->dtype =
                graph_type_of(AT(form->tensors, struct tensor, k)->dtype);
    }
    return true;
}

/* The outputs as InferShape leaves them, if they start with the shape `start`. It works on copies,
 * since some write to their inputs' shapes; as in a graph, most inputs have no data. */
static bool infer_from(struct invocation *invocation, struct optim_ints start,
                       struct optim_operands *inferred, struct step_failure *failure)
{
    struct optim_node node = invocation->node;
    struct optim_operands *sides[] = {&node.inputs, &node.outputs};

    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
        sides[i]->items =
            memcpy(invocation_allocate(invocation, sides[i]->count, sizeof(struct optim_operand)),
                   sides[i]->items, sides[i]->count * sizeof(struct optim_operand));
    for (size_t i = 0; i < node.inputs.count; i++)
        if (!node.inputs.items[i].is_read_by_host)
            node.inputs.items[i].tensor = NULL;
    for (size_t i = 0; i < node.outputs.count; i++)
        operand_set_shape(&node.outputs.items[i], start);
    *inferred = node.outputs;
    return host_step_try(&invocation->definition->registration->steps[OPTIM_STEP_INFER_SHAPE],
                         &node, failure);
}

/* No items if there is no InferShape, or if it fails. Outputs start as scalars, which AppendDim
 * counts on; a second run from an unknown shape tells a scalar from an output that was left alone.
 */
static struct optim_operands infer_shapes(struct invocation *invocation)
{
    const int64_t unknown_size = -1;
    struct optim_operands inferred;
    struct optim_operands again = {0};
    struct step_failure failure;

    if (!invocation->definition->registration->steps[OPTIM_STEP_INFER_SHAPE].invoke)
        return (struct optim_operands){0};
    if (!infer_from(invocation, (struct optim_ints){0}, &inferred, &failure)) {
        fault_report(FAULT_API_LIMIT, SEVERITY_WARNING, failure.site,
                     "InferShape failed%s. A single call does without it, but in a graph the "
                     "operator would fail.",
                     failure.reason);
        return (struct optim_operands){0};
    }
    for (size_t i = 0; i < inferred.count; i++) {
        if (operand_sizes(&inferred.items[i]).count)
            continue;
        if (!again.items)
            infer_from(invocation, (struct optim_ints){&unknown_size, 1}, &again, &failure);
        inferred.items[i] = again.items[i];
    }
    return inferred;
}

static bool is_definite(const struct optim_operand *operand)
{
    struct optim_ints sizes = operand_sizes(operand);

    for (size_t dim = 0; dim < sizes.count; dim++)
        if (sizes.data[dim] < 0)
            return false;
    return true;
}

static int64_t count_elements(struct optim_ints sizes)
{
    uint64_t elements = 1;

    for (size_t dim = 0; dim < sizes.count; dim++)
        elements *= (uint64_t)sizes.data[dim];
    return (int64_t)elements;
}

/* A scalar and a tensor of one element are used for each other. */
static void check_agreement(const struct invocation *invocation, const struct optim_operand *output,
                            const struct optim_operand *inferred)
{
    const char *wanted = sizes_format(operand_sizes(output));
    const char *given = sizes_format(operand_sizes(inferred));

    if (wanted == given || (count_elements(operand_sizes(output)) == 1 &&
                            count_elements(operand_sizes(inferred)) == 1))
        return;
    fault_report_cause(
        FAULT_API_LIMIT, SEVERITY_WARNING, internf("inferred shape of %s", output->name),
        invocation->definition->registration->steps[OPTIM_STEP_INFER_SHAPE].site,
        "InferShape gives '%s' the shape %s, but its caller allocates %s, and that is "
        "used. In a graph the operator would get the other; correct InferShape.",
        output->name, given, wanted);
}

static bool guess_shape(struct invocation *invocation, struct optim_operand *output,
                        struct optim_site site)
{
    const struct optim_operands *inputs = &invocation->node.inputs;
    size_t index = (size_t)(output - invocation->node.outputs.items);
    const struct optim_operand *model = optim_operand_of(inputs, 0, index);

    if (!invocation->call->launcher) {
        operand_set_shape(output, (struct optim_ints){&(int64_t){-1}, 1});
        return true;
    }
    if (!model)
        model = optim_operand_at(inputs, 0);
    if (!model)
        return invocation_refuse(invocation, site,
                                 "nothing tells the shape of the output '%s'; state it in the case",
                                 output->name);
    output->shapes = model->shapes;
    fault_report_cause(
        FAULT_API_LIMIT, SEVERITY_WARNING, internf("guessed shape of %s", output->name), site,
        "nothing tells the shape of the output '%s', so it is guessed to be that of "
        "'%s', %s. Add a reference, state the output in the case, or register an InferShape.",
        output->name, model->name, sizes_format(operand_sizes(model)));
    return true;
}

static bool choose_shape(struct invocation *invocation, size_t port, size_t instance,
                         const struct optim_operand *inferred)
{
    struct optim_operand *output = optim_operand_of(&invocation->node.outputs, port, instance);
    const struct optim_port *declared = output_port(invocation, port);
    const struct output_form *form = invocation_output_form(invocation, port);
    const struct optim_operand *followed =
        input_named(invocation, declared->shape_follows, instance);

    if (inferred && !is_definite(inferred))
        inferred = NULL;
    /* The caller of such an operator allocates for the largest result, not for the one it expects.
     */
    if (declared->kernel_gives_shape && !inferred && invocation->node.inputs.count)
        followed = &invocation->node.inputs.items[0];
    if (form) {
        const GArray *shape = AT(form->tensors, struct tensor, instance)->shape;

        operand_set_shape(output, (struct optim_ints){array_begin(shape), LENGTH(shape)});
        if (!declared->kernel_gives_shape) {
            if (inferred)
                check_agreement(invocation, output, inferred);
            return true;
        }
    }
    if (inferred)
        followed = inferred;
    if (!followed)
        return form || guess_shape(invocation, output, declared->site);
    if (!form || count_elements(operand_sizes(followed)) > count_elements(operand_sizes(output)))
        operand_set_shape(output, operand_sizes(followed));
    return true;
}

static bool allocate(struct invocation *invocation, size_t port, size_t instance,
                     const struct optim_operand *inferred)
{
    struct optim_operand *output = optim_operand_of(&invocation->node.outputs, port, instance);
    const struct optim_operand *same = input_in_place(invocation, port, instance);
    struct optim_site site = output_port(invocation, port)->site;
    enum optim_dtype dtype;

    if (same) {
        output->shapes = same->shapes;
        output->tensor = same->tensor;
        return true;
    }
    if (!graph_type_to_dtype(output->dtype, &dtype)) {
        optim_unsupported(site, internf("tensors of %s", optim_graph_type_name(output->dtype)));
        return invocation_refuse(invocation, site, "%s", optim_refusal());
    }
    if (!choose_shape(invocation, port, instance, inferred))
        return false;
    if (!invocation->call->launcher)
        return true;
    output->tensor = invocation_own(
        invocation, tensor_new_argument(output->name, operand_sizes(output), dtype), site);
    if (output->tensor)
        output->tensor->storage->allocated = site;
    return output->tensor != NULL;
}

bool outputs_allocate(struct invocation *invocation)
{
    const struct optim_operands *outputs = &invocation->node.outputs;
    struct optim_operands inferred = infer_shapes(invocation);

    for (size_t i = 0; i < outputs->port_count; i++)
        for (size_t k = 0; k < outputs->ports[i].count; k++)
            if (!allocate(invocation, i, k, optim_operand_of(&inferred, i, k)))
                return false;
    return true;
}
