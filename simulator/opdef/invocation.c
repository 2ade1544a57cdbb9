/* The state of one call: its memory, its operands, and how it ends. */
#include "simulator/opdef/invocation.h"

#include "simulator/faults/faults.h"
#include "simulator/host/storage.h"
#include "simulator/opdef/graph_types.h"

#include <string.h>

static void release_tensor(void *tensor)
{
    optim_tensor_release(tensor);
}

void invocation_init(struct invocation *invocation, const struct definition *definition,
                     const struct framework_call *call, struct outcome *outcome)
{
    *invocation = (struct invocation){
        .definition = definition,
        .call = call,
        .outcome = outcome,
        .node.type = definition->registration->type,
        .memory = g_ptr_array_new_with_free_func(g_free),
        .tensors = g_ptr_array_new_with_free_func(release_tensor),
    };
}

void invocation_clear(struct invocation *invocation)
{
    g_ptr_array_unref(invocation->memory);
    g_ptr_array_unref(invocation->tensors);
}

void *invocation_allocate(struct invocation *invocation, size_t count, size_t size)
{
    void *memory = g_malloc0_n(count + 1, size);

    g_ptr_array_add(invocation->memory, memory);
    return memory;
}

struct optim_tensor *invocation_own(struct invocation *invocation, struct optim_tensor *tensor,
                                    struct optim_site site)
{
    if (tensor)
        g_ptr_array_add(invocation->tensors, tensor);
    else
        invocation_refuse(invocation, site, "%s", optim_refusal());
    return tensor;
}

struct optim_tensor *invocation_upload(struct invocation *invocation, const char *name,
                                       const void *data, size_t bytes)
{
    struct optim_ints sizes = {&(int64_t){(int64_t)bytes}, 1};
    struct optim_tensor *tensor = invocation_own(
        invocation, tensor_new_argument(name, sizes, OPTIM_UINT8), invocation->definition->site);

    if (tensor && bytes) {
        storages_open_as_they_are();
        memcpy(tensor->data, data, bytes);
        gm_mark_known(tensor->data, bytes);
        storages_close();
    }
    return tensor;
}

static bool end(struct outcome *outcome, enum call_status status, struct optim_site site,
                const char *message)
{
    outcome->status = status;
    outcome->message = intern(message);
    outcome->at = (struct location){intern(site.file), site.line};
    return false;
}

bool invocation_refuse(struct invocation *invocation, struct optim_site site, const char *format,
                       ...)
{
    g_autofree char *message = NULL;
    va_list arguments;

    va_start(arguments, format);
    message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return end(invocation->outcome, CALL_REFUSED, site, message);
}

bool invocation_abort(struct invocation *invocation, struct optim_site site)
{
    return end(invocation->outcome, CALL_ABORTED, site,
               internf("a fault in the tiling of %s stopped the call", invocation->node.type));
}

const struct optim_argument *invocation_argument(const struct invocation *invocation,
                                                 size_t position)
{
    static const struct optim_argument none = {.kind = OPTIM_ARGUMENT_NONE};
    const struct optim_argument *list = invocation->call->arguments;

    return position < list->count ? &list->items[position] : &none;
}

const struct output_form *invocation_output_form(const struct invocation *invocation, size_t port)
{
    const GArray *forms = invocation->call->outputs;

    return port < LENGTH(forms) && LENGTH(AT(forms, struct output_form, port)->tensors)
               ? AT(forms, struct output_form, port)
               : NULL;
}

void operands_lay_out(struct invocation *invocation, struct optim_operands *operands,
                      const GArray *ports, const size_t *counts)
{
    operands->port_count = LENGTH(ports);
    operands->ports = invocation_allocate(invocation, LENGTH(ports), sizeof *operands->ports);
    for (size_t i = 0; i < operands->port_count; i++) {
        operands->ports[i] = (struct optim_instances){operands->count, counts[i]};
        operands->count += counts[i];
    }
    operands->items = invocation_allocate(invocation, operands->count, sizeof *operands->items);
    for (size_t i = 0; i < operands->port_count; i++) {
        const struct optim_port *port = &AT(ports, struct defined_port, i)->declared;

        for (size_t k = 0; k < counts[i]; k++)
            *optim_operand_of(operands, i, k) = (struct optim_operand){
                .dtype = GRAPH_UNDEFINED,
                .format = GRAPH_FORMAT_ND,
                .name = port->presence == OPTIM_ANY_NUMBER ? internf("%s[%zu]", port->name, k)
                                                           : port->name,
                .is_read_by_host = port->is_read_by_host,
            };
    }
}

void operand_set_shape(struct optim_operand *operand, struct optim_ints sizes)
{
    struct optim_shape shape = {.dims = MIN(sizes.count, OPTIM_SHAPE_DIMS)};

    for (size_t dim = 0; dim < shape.dims; dim++)
        shape.sizes[dim] = sizes.data[dim];
    operand->shapes = (struct optim_shapes){shape, shape};
}

struct optim_ints operand_sizes(const struct optim_operand *operand)
{
    const struct optim_shape *shape = &operand->shapes.origin;

    return (struct optim_ints){shape->sizes, MIN(shape->dims, OPTIM_SHAPE_DIMS)};
}

struct optim_operand *optim_operand_at(const struct optim_operands *operands, size_t index)
{
    return index < operands->count ? &operands->items[index] : NULL;
}

struct optim_operand *optim_operand_of(const struct optim_operands *operands, size_t port,
                                       size_t instance)
{
    if (port >= operands->port_count || instance >= operands->ports[port].count)
        return NULL;
    return &operands->items[operands->ports[port].first + instance];
}

void *optim_operand_address(const struct optim_operand *operand, struct optim_site site)
{
    if (!operand->tensor)
        return NULL;
    if (operand->is_read_by_host)
        return operand->tensor->data;
    fault_report_cause(FAULT_API_LIMIT, SEVERITY_WARNING,
                       internf("host address of %s", operand->name), site,
                       "the host asks for the data of '%s', which is on the device, so reading it "
                       "crashes. Declare the input with ValueDepend(REQUIRED).",
                       operand->name);
    return optim_tensor_address(operand->tensor);
}
