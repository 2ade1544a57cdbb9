/* Lays a tiled call out in device memory as the kernel expects it, and has the kernel run. */
#include "simulator/faults/faults.h"
#include "simulator/include/optim/host/platform_abi.h"
#include "simulator/opdef/invocation.h"

/* For each output whose shape the kernel computes, it writes a number of dimensions and 8 sizes.
 * Unless that number has the flag, only the low half of each size counts. */
enum { SHAPE_WORDS = 9 };
#define WIDE_SIZES_FLAG (UINT64_C(1) << 31)
#define NO_SIZES UINT64_C(0xffffffff)

static void add_word(GArray **words, uint64_t word)
{
    APPEND(words, &word);
}

/* A list reaches the kernel as 64-bit words: the offset of the addresses; for each tensor its index
 * and number of dimensions in one word, and its sizes; then the addresses. */
static struct optim_tensor *describe_list(struct invocation *invocation,
                                          const struct optim_operands *operands, size_t port,
                                          const char *name)
{
    size_t count = operands->ports[port].count;
    g_autoptr(GArray) words = NULL;

    add_word(&words, 0);
    for (size_t i = 0; i < count; i++) {
        struct optim_ints sizes = operand_sizes(optim_operand_of(operands, port, i));

        add_word(&words, (uint64_t)i << 32 | sizes.count);
        for (size_t dim = 0; dim < sizes.count; dim++)
            add_word(&words, (uint64_t)sizes.data[dim]);
        if (!sizes.count)
            add_word(&words, NO_SIZES);
    }
    *AT(words, uint64_t, 0) = words->len * sizeof(uint64_t);
    for (size_t i = 0; i < count; i++)
        add_word(&words, (uintptr_t)optim_operand_of(operands, port, i)->tensor->data);
    return invocation_upload(invocation, internf("the list %s", name), words->data,
                             words->len * sizeof(uint64_t));
}

static bool add_tensor(GArray **arguments, const struct optim_tensor *tensor)
{
    if (tensor)
        APPEND(arguments, &tensor->data);
    return tensor != NULL;
}

static bool add_ports(struct invocation *invocation, GArray **arguments,
                      const struct optim_operands *operands, const GArray *ports)
{
    for (size_t i = 0; i < operands->port_count; i++) {
        const struct optim_port *port = &AT(ports, struct defined_port, i)->declared;
        const struct optim_operand *first = optim_operand_of(operands, i, 0);

        if (!first)
            APPEND(arguments, &(void *){NULL});
        else if (!add_tensor(arguments, port->presence == OPTIM_ANY_NUMBER
                                            ? describe_list(invocation, operands, i, port->name)
                                            : first->tensor))
            return false;
    }
    return true;
}

static bool add_computed_shapes(struct invocation *invocation, GArray **arguments)
{
    int64_t sizes[] = {0, SHAPE_WORDS};

    EACH (struct defined_port, port, invocation->definition->outputs)
        sizes[0] += port->declared.kernel_gives_shape;
    if (!sizes[0])
        return true;
    invocation->computed_shapes =
        tensor_new_argument("the output shapes", (struct optim_ints){sizes, 2}, OPTIM_UINT64);
    return add_tensor(arguments, invocation_own(invocation, invocation->computed_shapes,
                                                invocation->definition->site));
}

static bool leaves_out_system_part(const struct optim_tiling *tiling)
{
    return tiling->workspace_bytes[0] < OPTIM_SYSTEM_WORKSPACE_BYTES;
}

/* The kernel is given the address behind the system's part, so only the rest is allocated. A host
 * that forgets that part gets what it asked for, so that the fault can say just that. */
static void *allocate_workspace(struct invocation *invocation)
{
    const struct optim_tiling *tiling = &invocation->node.tiling;
    size_t bytes = tiling->workspace_bytes[0] -
                   (leaves_out_system_part(tiling) ? 0 : OPTIM_SYSTEM_WORKSPACE_BYTES);
    void *workspace = gm_allocate(bytes, GM_TEMPORARY, "workspace", tiling->workspace_at);

    if (!workspace)
        invocation_refuse(invocation, tiling->workspace_at,
                          "out of simulated device memory: %s of workspace",
                          text_bytes((double)bytes));
    return workspace;
}

static void check_workspace(const struct optim_tiling *tiling, const void *workspace)
{
    struct optim_site writer = gm_last_writer(workspace);

    if (!writer.file || !tiling->workspace_bytes[0] || !leaves_out_system_part(tiling))
        return;
    fault_report(FAULT_OUT_OF_BOUNDS, SEVERITY_ERROR, writer,
                 "the kernel writes to its workspace, which starts 16 MiB into the %zu bytes that "
                 "the host asks for at %s:%d, and so lies outside them. Add "
                 "GetLibApiWorkSpaceSize() to that size.",
                 tiling->workspace_bytes[0], tiling->workspace_at.file, tiling->workspace_at.line);
}

static void initialize_outputs(const struct invocation *invocation)
{
    const struct optim_operands *outputs = &invocation->node.outputs;

    for (size_t i = 0; i < outputs->port_count; i++) {
        const struct optim_port *port =
            &AT(invocation->definition->outputs, struct defined_port, i)->declared;
        const double *values = port->initial_values.data;

        for (size_t k = 0; values && port->initial_values.count && k < outputs->ports[i].count; k++)
            optim_tensor_fill(
                optim_operand_of(outputs, i, k)->tensor,
                (struct optim_scalar){
                    OPTIM_FLOAT64,
                    {.real = values[invocation->combination % port->initial_values.count]}},
                (struct optim_caller){"InitValue", port->site});
    }
}

/* The result is the start of what was allocated. */
static void take_shape(struct invocation *invocation, struct optim_operand *output,
                       const uint64_t *words)
{
    struct optim_site site = gm_last_writer(words);
    size_t dims = (uint32_t)words[0] & ~WIDE_SIZES_FLAG;
    struct optim_tensor view = *output->tensor;
    int64_t sizes[SHAPE_WORDS];

    if (dims >= SHAPE_WORDS || gm_count_unwritten(words, (dims + 1) * sizeof *words)) {
        fault_report_cause(FAULT_UNWRITTEN_OUTPUT, SEVERITY_ERROR,
                           internf("shape of %s", output->name),
                           site.file ? site : invocation->definition->site,
                           "the kernel does not write the shape of '%s'. Store its number of "
                           "dimensions, at most 8, and then its sizes, as uint64_t.",
                           output->name);
        return;
    }
    for (size_t dim = 0; dim < dims; dim++)
        sizes[dim] =
            words[0] & WIDE_SIZES_FLAG ? (int64_t)words[dim + 1] : (uint32_t)words[dim + 1];
    if (tensor_lay_out(&view, (struct optim_ints){sizes, dims},
                       (struct optim_caller){output->name, site}) &&
        tensor_extent(&view) <= tensor_extent(output->tensor))
        output->tensor = invocation_own(invocation, tensor_share(&view), site);
    else
        fault_report_cause(
            FAULT_OUT_OF_BOUNDS, SEVERITY_ERROR, internf("shape of %s", output->name), site,
            "the kernel gives '%s' the shape %s, which does not fit in the %s "
            "allocated for it. Check the sizes, or state a larger output in the case.",
            output->name, sizes_format((struct optim_ints){sizes, dims}),
            sizes_format(operand_sizes(output)));
}

static void take_computed_shapes(struct invocation *invocation)
{
    const uint64_t *words = (const uint64_t *)invocation->computed_shapes->data;

    for (size_t i = 0; i < invocation->node.outputs.port_count; i++) {
        struct optim_operand *output = optim_operand_of(&invocation->node.outputs, i, 0);

        if (!AT(invocation->definition->outputs, struct defined_port, i)
                 ->declared.kernel_gives_shape)
            continue;
        if (output)
            take_shape(invocation, output, words);
        words += SHAPE_WORDS;
    }
}

static bool lay_out_arguments(struct invocation *invocation, struct tiled_launch *launch)
{
    const struct optim_node *node = &invocation->node;

    if (!add_ports(invocation, &launch->arguments, &node->inputs, invocation->definition->inputs) ||
        !add_ports(invocation, &launch->arguments, &node->outputs,
                   invocation->definition->outputs) ||
        !add_computed_shapes(invocation, &launch->arguments))
        return false;
    launch->workspace = allocate_workspace(invocation);
    APPEND(&launch->arguments, &launch->workspace);
    return launch->workspace &&
           add_tensor(&launch->arguments,
                      invocation_upload(invocation, "the tiling data", node->tiling.buffer.data,
                                        launch->tiling_bytes));
}

bool kernel_launch(struct invocation *invocation)
{
    const struct optim_tiling *tiling = &invocation->node.tiling;
    struct tiled_launch launch = {
        .combination = (int)invocation->combination,
        .tiling_key = tiling->key,
        .block_dim = tiling->block_dim,
        .tiling_bytes = tiling->buffer.bytes,
    };
    bool is_ready = lay_out_arguments(invocation, &launch);

    if (is_ready) {
        initialize_outputs(invocation);
        invocation->call->launcher(&launch, invocation->call->context);
        check_workspace(tiling, launch.workspace);
        if (invocation->computed_shapes)
            take_computed_shapes(invocation);
    }
    gm_release(launch.workspace);
    g_clear_pointer(&launch.arguments, g_array_unref);
    return is_ready;
}
