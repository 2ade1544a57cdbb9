#include "orchestrator/gate/sample.h"

#include "base/files.h"

const char *const sample_kind_names[] = {"perf",  "shape",   "constant", "boundary",
                                         "fresh", "unusual", NULL};
const char *const fill_names[] = {"random", "zeros", "negative", "small",   "large", "constant",
                                  "offset", "tiny",  "huge",     "nan-inf", NULL};
const char *const verdict_names[] = {"pass",        "imprecise", "wrong",   "stopped", "refused",
                                     "unsupported", "empty",     "invalid", NULL};

void grade_clear(struct grade *grade)
{
    g_clear_pointer(&grade->deviations, g_array_unref);
    record_clear(&outcome_type, &grade->outcome);
}

struct sample *sample_set_add(struct sample_set *set, const struct case_spec *spec,
                              enum sample_kind kind, uint64_t seed)
{
    struct sample sample = {.kind = kind, .seed = seed};

    record_copy(&case_spec_type, &sample.spec, spec);
    return APPEND(&set->samples, &sample);
}

struct value *sample_add_argument(struct sample *sample, const struct schema *schema,
                                  const struct value *value)
{
    guint position = LENGTH(sample->call.arguments);
    struct value argument;

    record_copy(&value_type, &argument, value);
    argument.writable = AT(schema->parameters, struct parameter, position)->writable;
    return APPEND(&sample->call.arguments, &argument);
}

void sample_set_clear(struct sample_set *set)
{
    EACH (struct sample, sample, set->samples) {
        record_clear(&case_spec_type, &sample->spec);
        record_clear(&call_type, &sample->call);
        g_clear_pointer(&sample->to_draw, g_array_unref);
        record_list_free(&tensor_type, &sample->expected);
        record_list_free(&tensor_type, &sample->shadows);
        for (int chip = 0; chip < CHIP_COUNT; chip++)
            grade_clear(&sample->baseline[chip]);
    }
    g_clear_pointer(&set->samples, g_array_unref);
    if (set->folder)
        path_remove(set->folder);
    set->folder = NULL;
}

GArray *values_tensors(const GArray *values)
{
    GArray *tensors = g_array_new(FALSE, TRUE, sizeof(struct tensor));

    EACH (const struct value, value, values)
        EACH (const struct tensor, tensor, value->tensors)
            APPEND(&tensors, tensor);
    return tensors;
}

static const char *describe(const struct sample *sample,
                            const char *(*describe_case)(const struct case_spec *))
{
    g_autoptr(GArray) inputs = NULL;

    if (!sample->call.arguments)
        return describe_case(&sample->spec);
    EACH (const struct value, argument, sample->call.arguments) {
        struct case_input input = {.value = *argument};

        APPEND(&inputs, &input);
    }
    return describe_case(&(struct case_spec){.inputs = inputs});
}

const char *sample_shapes(const struct sample *sample)
{
    return describe(sample, case_shapes);
}

const char *sample_dtypes(const struct sample *sample)
{
    return describe(sample, case_dtypes);
}

int64_t sample_elements(const struct sample *sample)
{
    g_autoptr(GArray) tensors = values_tensors(sample->call.arguments);
    int64_t elements = 0;

    EACH (const struct tensor, tensor, tensors)
        elements += shape_elements(tensor->shape);
    return sample->call.arguments ? elements : case_elements(&sample->spec);
}

const char *sample_label(const struct sample *sample)
{
    const char *label = internf("%s %s", sample_shapes(sample), sample_dtypes(sample));

    return sample->fill == FILL_RANDOM ? label
                                       : internf("%s (%s)", label, fill_names[sample->fill]);
}
