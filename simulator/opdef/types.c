/* Chooses the combination of an OpDef's element types and formats that serves a call. */
#include "simulator/faults/faults.h"
#include "simulator/opdef/graph_types.h"
#include "simulator/opdef/host_step.h"
#include "simulator/opdef/invocation.h"

enum { COMBINATIONS_SHOWN = 8 };

static int port_dtype(const GArray *ports, size_t port, guint combination)
{
    return *AT(AT(ports, struct defined_port, port)->dtypes, int, combination);
}

static int port_format(const GArray *ports, size_t port, guint combination)
{
    return *AT(AT(ports, struct defined_port, port)->formats, int, combination);
}

/* An operand whose type is still open fits any. */
static bool operands_fit(const struct optim_operands *operands, const GArray *ports,
                         guint combination)
{
    for (size_t i = 0; i < operands->port_count; i++) {
        for (size_t k = 0; k < operands->ports[i].count; k++) {
            int dtype = optim_operand_of(operands, i, k)->dtype;

            if (dtype != GRAPH_UNDEFINED && dtype != port_dtype(ports, i, combination))
                return false;
        }
    }
    return true;
}

/* A case's tensors are in no special format, and only of types that the simulator has. */
static int count_oddities(const GArray *ports, guint combination)
{
    enum optim_dtype dtype;
    int count = 0;

    for (size_t i = 0; i < LENGTH(ports); i++)
        count += (port_format(ports, i, combination) != GRAPH_FORMAT_ND) +
                 !graph_type_to_dtype(port_dtype(ports, i, combination), &dtype);
    return count;
}

/* The first of the plainest combinations that fit. */
static bool find_combination(const struct definition *definition, const struct optim_node *node,
                             guint *found)
{
    int fewest = INT_MAX;

    for (guint i = 0; i < definition->combinations && fewest > 0; i++) {
        int oddities;

        if (!operands_fit(&node->inputs, definition->inputs, i) ||
            !operands_fit(&node->outputs, definition->outputs, i))
            continue;
        oddities = count_oddities(definition->inputs, i) + count_oddities(definition->outputs, i);
        if (oddities < fewest) {
            fewest = oddities;
            *found = i;
        }
    }
    return fewest != INT_MAX;
}

/* For each operand that has a type: "x: float16", or with a combination just that one's type. */
static void list_types(GArray **words, const struct optim_operands *operands, const GArray *ports,
                       const guint *combination)
{
    for (size_t i = 0; i < operands->port_count; i++) {
        for (size_t k = 0; k < operands->ports[i].count; k++) {
            const struct optim_operand *operand = optim_operand_of(operands, i, k);

            if (operand->dtype == GRAPH_UNDEFINED || (k && operand->dtype == operand[-1].dtype))
                continue;
            strings_add(words, combination ? graph_type_spelling(port_dtype(ports, i, *combination))
                                           : internf("%s: %s", operand->name,
                                                     graph_type_spelling(operand->dtype)));
        }
    }
}

static const char *describe_types(const struct definition *definition,
                                  const struct optim_node *node, const guint *combination)
{
    g_autoptr(GArray) words = NULL;

    list_types(&words, &node->inputs, definition->inputs, combination);
    list_types(&words, &node->outputs, definition->outputs, combination);
    return internf("(%s)", strings_join(words, ", "));
}

static bool refuse_types(struct invocation *invocation)
{
    const struct definition *definition = invocation->definition;
    g_autoptr(GArray) allowed = NULL;

    for (guint i = 0; i < definition->combinations && LENGTH(allowed) <= COMBINATIONS_SHOWN; i++)
        strings_add_once(&allowed, describe_types(definition, &invocation->node, &i));
    if (LENGTH(allowed) > COMBINATIONS_SHOWN)
        *AT(allowed, const char *, COMBINATIONS_SHOWN) = "...";
    return invocation_refuse(
        invocation, definition->site, "%s does not take the dtypes %s; its OpDef lists %s",
        invocation->node.type, describe_types(definition, &invocation->node, NULL),
        strings_join(allowed, ", "));
}

static void assign(const struct optim_operands *operands, const GArray *ports, guint combination)
{
    for (size_t i = 0; i < operands->port_count; i++) {
        for (size_t k = 0; k < operands->ports[i].count; k++) {
            optim_operand_of(operands, i, k)->dtype = port_dtype(ports, i, combination);
            optim_operand_of(operands, i, k)->format = port_format(ports, i, combination);
        }
    }
}

/* Where the inputs and the caller leave a choice of output types, InferDataType makes it. */
static void consult_inference(struct invocation *invocation)
{
    const struct definition *definition = invocation->definition;
    const struct optim_callback *infer = &definition->registration->steps[OPTIM_STEP_INFER_DTYPE];
    const struct optim_operands *outputs = &invocation->node.outputs;
    g_autofree struct optim_operand *inferred =
        g_memdup2(outputs->items, outputs->count * sizeof *inferred);
    struct optim_node node = invocation->node;
    struct step_failure failure;
    bool is_open = false;

    for (size_t i = 0; i < outputs->count; i++)
        is_open |= outputs->items[i].dtype == GRAPH_UNDEFINED;
    if (!infer->invoke || !is_open)
        return;
    node.outputs.items = inferred;
    if (!host_step_try(infer, &node, &failure)) {
        fault_report(FAULT_API_LIMIT, SEVERITY_WARNING, failure.site,
                     "InferDataType failed%s. The outputs take the OpDef's first types that fit; "
                     "in a graph the operator would fail.",
                     failure.reason);
        return;
    }
    for (size_t i = 0; i < outputs->count; i++)
        if (outputs->items[i].dtype != GRAPH_UNDEFINED)
            inferred[i].dtype = outputs->items[i].dtype;
    if (!find_combination(definition, &node, &invocation->combination))
        fault_report(FAULT_API_LIMIT, SEVERITY_WARNING, infer->site,
                     "InferDataType leads to %s, which the OpDef does not list. The outputs take "
                     "its first types that fit; make the two agree.",
                     describe_types(definition, &node, NULL));
}

bool types_choose(struct invocation *invocation)
{
    const struct definition *definition = invocation->definition;

    if (!find_combination(definition, &invocation->node, &invocation->combination))
        return refuse_types(invocation);
    assign(&invocation->node.inputs, definition->inputs, invocation->combination);
    consult_inference(invocation);
    assign(&invocation->node.inputs, definition->inputs, invocation->combination);
    assign(&invocation->node.outputs, definition->outputs, invocation->combination);
    return true;
}
