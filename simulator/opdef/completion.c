/* Writes what the framework has worked out back into the call, for a caller on a card. */
#include "simulator/opdef/graph_types.h"
#include "simulator/opdef/invocation.h"

static bool describe_tensor(const struct optim_operand *operand, struct tensor *tensor)
{
    struct optim_ints sizes = operand_sizes(operand);

    for (size_t dim = 0; dim < sizes.count; dim++) {
        if (sizes.data[dim] < 0)
            return false;
        APPEND(&tensor->shape, &sizes.data[dim]);
    }
    return graph_type_to_dtype(operand->dtype, &tensor->dtype);
}

static void write_form(const struct optim_operands *outputs, size_t port, struct output_form *form)
{
    record_list_free(&tensor_type, &form->tensors);
    form->has_dtype = true;
    for (size_t k = 0; form->has_dtype && k < outputs->ports[port].count; k++)
        form->has_dtype = describe_tensor(optim_operand_of(outputs, port, k),
                                          APPEND(&form->tensors, &(struct tensor){0}));
    if (!form->has_dtype)
        record_list_free(&tensor_type, &form->tensors);
}

/* The aclnn interface takes a null pointer for the default of a list or a string, but has no way
 * to leave a number out. */
static void write_default(enum optim_attribute_kind kind, const void *stored, struct value *value)
{
    if (kind == OPTIM_ATTRIBUTE_FLOAT) {
        value->kind = VALUE_FLOAT;
        APPEND(&value->reals, &(double){*(const float *)stored});
    } else if (kind == OPTIM_ATTRIBUTE_INT) {
        value->kind = VALUE_INT;
        APPEND(&value->integers, (const int64_t *)stored);
    } else if (kind == OPTIM_ATTRIBUTE_BOOL) {
        value->kind = VALUE_BOOL;
        APPEND(&value->integers, &(int64_t){*(const bool *)stored});
    }
}

void completion_write(const struct invocation *invocation, struct call *completed)
{
    const struct optim_operands *outputs = &invocation->node.outputs;
    const GPtrArray *attributes = invocation->definition->interface->attributes;
    const void *const *stored = invocation->node.attributes.data;
    size_t first = LENGTH(invocation->definition->inputs);

    for (size_t port = 0; port < outputs->port_count; port++) {
        if (port == LENGTH(completed->outputs))
            APPEND(&completed->outputs, &(struct output_form){0});
        write_form(outputs, port, AT(completed->outputs, struct output_form, port));
    }
    for (size_t i = first; i < LENGTH(completed->arguments); i++) {
        const struct optim_attribute *attribute = attributes->pdata[i - first];
        struct value *value = AT(completed->arguments, struct value, i);

        if (value->kind == VALUE_NONE)
            write_default(attribute->kind, stored[i - first], value);
    }
}
