/* Matches a case's inputs with a schema's parameters. */
#include "workspace/cases.h"

#define HOOK_ADVICE "define make_inputs(case, rng) in the operator's reference file"

struct binding {
    const struct case_spec *spec;
    const struct schema *schema;
    bool is_partial;
    const struct case_input **given; /* for each parameter; NULL while it is free */
};

#define fail_case(err, binding, ...)                                                               \
    fail_at(err, STATUS_BAD_INPUT, (binding)->spec->at.file, (binding)->spec->at.line, __VA_ARGS__)

static const char *const kind_phrases[] = {
    [VALUE_NONE] = "None",
    [VALUE_TENSOR] = "a tensor",
    [VALUE_TENSOR_LIST] = "a list of tensors",
    [VALUE_INT] = "an int",
    [VALUE_FLOAT] = "a float",
    [VALUE_BOOL] = "a bool",
    [VALUE_STRING] = "a string",
    [VALUE_INT_LIST] = "a list of ints",
    [VALUE_FLOAT_LIST] = "a list of floats",
};

static bool holds_tensors(enum value_kind kind)
{
    return kind == VALUE_TENSOR || kind == VALUE_TENSOR_LIST;
}

static const char *label(const struct binding *binding, const struct case_input *input)
{
    const struct case_input *first = array_begin(binding->spec->inputs);

    return input->value.name ? internf("'%s'", input->value.name)
                             : internf("%d", (int)(input - first) + 1);
}

static int find_named(const struct schema *schema, const char *name)
{
    for (guint i = 0; i < LENGTH(schema->parameters); i++)
        if (g_strcmp0(AT(schema->parameters, struct parameter, i)->name, name) == 0)
            return (int)i;
    return -1;
}

/* A null has no kind of its own, so it takes the first free parameter that can go without. */
static int find_free(const struct binding *binding, enum value_kind kind)
{
    for (guint i = 0; i < LENGTH(binding->schema->parameters); i++) {
        const struct parameter *parameter = AT(binding->schema->parameters, struct parameter, i);
        bool suits = kind == VALUE_NONE ? parameter->optional || parameter->has_default
                                        : holds_tensors(kind) == holds_tensors(parameter->kind);

        if (suits && !binding->given[i])
            return (int)i;
    }
    return -1;
}

static bool assign(struct binding *binding, GError **err)
{
    EACH (const struct case_input, input, binding->spec->inputs) {
        int index = find_named(binding->schema, input->value.name);

        if (index >= 0)
            binding->given[index] = input;
    }
    EACH (const struct case_input, input, binding->spec->inputs) {
        if (find_named(binding->schema, input->value.name) >= 0)
            continue;

        int index = find_free(binding, input->value.kind);
        if (index < 0)
            return fail_case(err, binding,
                             "input %s fits no parameter of '%s'; remove it, or " HOOK_ADVICE,
                             label(binding, input), binding->schema->text);
        binding->given[index] = input;
    }
    return true;
}

static bool bind_parameter(const struct binding *binding, guint index, struct case_input *bound,
                           GError **err)
{
    const struct parameter *parameter = AT(binding->schema->parameters, struct parameter, index);
    const struct case_input *given = binding->given[index];
    bool left_out = !given || (given->value.kind == VALUE_NONE && !parameter->optional);

    bound->value.name = parameter->name;
    if (left_out && binding->is_partial)
        return true;
    if (!left_out)
        record_copy(&case_input_type, bound, given);
    else if (parameter->has_default)
        record_copy(&value_type, &bound->value, &parameter->default_value);
    if (parameter_convert(parameter, &bound->value))
        return true;
    if (left_out)
        return fail_case(err, binding,
                         "this case has no input for the parameter '%s' of '%s'; add one, "
                         "or " HOOK_ADVICE,
                         parameter->name, binding->schema->text);
    return fail_case(err, binding,
                     "input %s is %s, but the parameter '%s' of '%s' takes %s; name each input "
                     "after its parameter, or " HOOK_ADVICE,
                     label(binding, given), kind_phrases[given->value.kind], parameter->name,
                     binding->schema->text, kind_phrases[parameter->kind]);
}

static bool bind_case(const struct case_spec *spec, const struct schema *schema, bool is_partial,
                      GArray **bound, GError **err)
{
    guint count = LENGTH(schema->parameters);
    g_autofree const struct case_input **given = g_new0(const struct case_input *, count + 1);
    struct binding binding = {spec, schema, is_partial, given};

    *bound = NULL;
    if (count && !is_partial && spec->json && !LENGTH(spec->inputs))
        return fail_case(err, &binding,
                         "this case has no \"inputs\"; list the arguments of '%s' under that key, "
                         "or " HOOK_ADVICE,
                         schema->text);
    if (!assign(&binding, err))
        return false;
    for (guint i = 0; i < count; i++) {
        struct case_input empty = {0};

        if (!bind_parameter(&binding, i, APPEND(bound, &empty), err)) {
            record_list_free(&case_input_type, bound);
            return false;
        }
    }
    return true;
}

bool case_bind(const struct case_spec *spec, const struct schema *schema, GArray **bound,
               GError **err)
{
    return bind_case(spec, schema, false, bound, err);
}

bool case_bind_partly(const struct case_spec *spec, const struct schema *schema, GArray **bound,
                      GError **err)
{
    return bind_case(spec, schema, true, bound, err);
}

static bool names_an_output(const struct schema *schema, const char *name)
{
    EACH (const struct parameter, output, schema->outputs)
        if (g_strcmp0(output->name, name) == 0)
            return true;
    return false;
}

struct case_output *case_output(const struct case_spec *spec, const struct schema *schema,
                                guint index)
{
    EACH (struct case_output, output, spec->outputs)
        if (g_strcmp0(output->name, AT(schema->outputs, struct parameter, index)->name) == 0)
            return output;
    if (index >= LENGTH(spec->outputs))
        return NULL;
    struct case_output *output = AT(spec->outputs, struct case_output, index);

    return names_an_output(schema, output->name) ? NULL : output;
}

bool case_check_outputs(const struct case_spec *spec, const struct schema *schema, GError **err)
{
    guint used = 0;

    if (!schema->outputs)
        return true;
    if (spec->outputs_problem)
        return fail_at(err, STATUS_BAD_INPUT, spec->at.file, spec->at.line, "%s",
                       spec->outputs_problem);
    for (guint i = 0; i < schema->outputs->len; i++)
        used += case_output(spec, schema, i) != NULL;
    return used == LENGTH(spec->outputs) ||
           fail_at(err, STATUS_BAD_INPUT, spec->at.file, spec->at.line,
                   "this case states an output that '%s' does not have; list each once, under its "
                   "name",
                   schema->text);
}
