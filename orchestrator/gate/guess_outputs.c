#include "orchestrator/gate/guess_outputs.h"

#include "orchestrator/gate/grade.h"

enum { MOST_OUTPUTS = 31 };

static const struct parameter *output_at(const struct schema *schema, guint index)
{
    return AT(schema->outputs, struct parameter, index);
}

/* 0 if there is a list among them, since results then cannot be told apart by their number. */
static guint output_count(const struct schema *schema)
{
    EACH (const struct parameter, output, schema->outputs)
        if (output->kind != VALUE_TENSOR)
            return 0;
    return LENGTH(schema->outputs) <= MOST_OUTPUTS ? LENGTH(schema->outputs) : 0;
}

void outputs_state(struct case_spec *spec, const struct schema *schema, enum output_guess guess)
{
    const GArray *model = NULL;

    EACH (const struct case_input, input, spec->inputs)
        if (input->value.tensors && (!model || guess == OUTPUTS_LIKE_LAST))
            model = AT(input->value.tensors, struct tensor, 0)->shape;
    EACH (const struct parameter, parameter, guess ? schema->outputs : NULL) {
        struct case_output output = {.name = parameter->name, .has_shape = true};
        struct tensor tensor = {0};

        for (guint i = 0; guess != OUTPUTS_SINGLE && i + (guess == OUTPUTS_REDUCED) < LENGTH(model);
             i++)
            APPEND(&tensor.shape, AT(model, int64_t, i));
        if (!tensor.shape)
            APPEND(&tensor.shape, &(int64_t){1});
        APPEND(&output.tensors, &tensor);
        APPEND(&spec->outputs, &output);
    }
}

void ignored_mark(struct case_spec *spec, const struct schema *schema, guint outputs)
{
    for (guint i = 0; i < output_count(schema); i++) {
        if (!(outputs >> i & 1))
            continue;
        if (!case_output(spec, schema, i)) {
            struct case_output output = {.name = output_at(schema, i)->name};

            APPEND(&output.tensors, &(struct tensor){.dtype = OPTIM_FLOAT32});
            APPEND(&spec->outputs, &output);
        }
        case_output(spec, schema, i)->is_ignored = true;
        case_output(spec, schema, i)->unless_written = true;
    }
}

const char *ignored_names(const struct schema *schema, guint outputs)
{
    g_autoptr(GArray) names = NULL;

    for (guint i = 0; i < output_count(schema); i++)
        if (outputs >> i & 1)
            strings_add(&names, output_at(schema, i)->name);
    return strings_join(names, ", ");
}

static bool may_hold(const struct parameter *output, const struct tensor *tensor)
{
    EACH (const enum optim_dtype, dtype, output->dtypes)
        if (*dtype != OPTIM_DTYPE_COUNT && dtype_is_float(*dtype) == dtype_is_float(tensor->dtype))
            return true;
    return !output->dtypes;
}

/* Gives each tensor of the reference the next output that may hold it and is not `barred`, and
 * returns the others; or none, if a tensor is left over. */
static guint unmatched(const struct schema *schema, const struct sample *sample, guint barred)
{
    guint count = output_count(schema), matched = 0, others = 0;

    for (guint i = 0; i < count; i++) {
        guint left = sample->reference_count - matched;

        if (left && !(barred >> i & 1) &&
            (left == count - i ||
             may_hold(output_at(schema, i), AT(sample->expected, struct tensor, matched))))
            matched++;
        else
            others |= 1U << i;
    }
    return matched == sample->reference_count ? others : 0;
}

static bool is_input_too(const struct schema *schema, const struct parameter *output)
{
    EACH (const struct parameter, parameter, schema->parameters)
        if (g_str_equal(parameter->name, output->name))
            return true;
    return false;
}

guint ignored_by_reference(const struct schema *schema, const struct sample *sample)
{
    guint needed = 0;

    EACH (const struct parameter, output, schema->outputs)
        needed += !output->optional && !is_input_too(schema, output);
    return sample->reference_count && sample->reference_count < needed
               ? unmatched(schema, sample, 0)
               : 0;
}

bool outputs_pass_reference(const struct session *session, const struct sample *sample)
{
    const GArray *results = sample->baseline[0].outcome.results;
    guint returned = 0;

    for (guint i = 0; i < MIN(output_count(&session->op.schema), LENGTH(results)); i++)
        returned += LENGTH(AT(results, struct value, i)->tensors);
    return session->reference && returned > sample->reference_count;
}

static bool has_gap(const struct grade *grade, const struct value *result)
{
    EACH (const struct fault, fault, grade->outcome.faults)
        if (fault->kind == FAULT_UNWRITTEN_OUTPUT && g_strcmp0(fault->cause, result->name) == 0)
            return true;
    return false;
}

/* With `wholly`, only those in which every element depends on poison. */
static guint unwritten(const struct schema *schema, const struct grade *grade, bool wholly)
{
    guint outputs = 0, position = 0;

    for (guint i = 0; i < MIN(output_count(schema), LENGTH(grade->outcome.results)); i++) {
        const struct value *result = AT(grade->outcome.results, struct value, i);

        if (has_gap(grade, result) &&
            (!wholly || (position < LENGTH(grade->deviations) &&
                         AT(grade->deviations, struct deviation, position)->compared == 0)))
            outputs |= 1U << i;
        position += LENGTH(result->tensors);
    }
    return outputs;
}

guint ignored_after_call(const struct session *session, const struct sample *sample, guint ignored)
{
    const struct schema *schema = &session->op.schema;
    guint gaps = unwritten(schema, &sample->baseline[0], !session->reference);

    if (!session->reference)
        return (ignored | gaps) == (1U << output_count(schema)) - 1 ? ignored : ignored | gaps;
    gaps &= ~ignored; /* one of those is returned only if it is written, and its shape is a guess */
    guint others = (ignored && gaps) || outputs_pass_reference(session, sample)
                       ? unmatched(schema, sample, gaps)
                       : 0;

    return others ? others : ignored;
}
