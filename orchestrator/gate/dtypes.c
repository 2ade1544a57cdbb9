#include "orchestrator/gate/dtypes.h"

#include "orchestrator/gate/axes.h"

#include <math.h>

static void retype_tensors(GArray *tensors, enum optim_dtype dtype)
{
    EACH (struct tensor, tensor, tensors)
        tensor->dtype = dtype;
}

static void retype_input(struct case_input *input, enum optim_dtype dtype)
{
    retype_tensors(input->value.tensors, dtype);
    input->low = CLAMP(input->low, dtype_lowest(dtype), dtype_highest(dtype));
    input->high = CLAMP(input->high, dtype_lowest(dtype), dtype_highest(dtype));
    if (!dtype_is_float(dtype)) {
        input->low = ceil(input->low);
        input->high = MAX(floor(input->high), input->low);
    }
}

static bool have_dtype(const GArray *tensors, enum optim_dtype dtype)
{
    return LENGTH(tensors) && AT(tensors, struct tensor, 0)->dtype == dtype;
}

void case_retype(struct case_spec *spec, enum optim_dtype dtype)
{
    const struct tensor *main = case_main_tensor(spec);
    enum optim_dtype old = main ? main->dtype : dtype;

    if (old == dtype)
        return;
    EACH (struct case_input, input, spec->inputs)
        if (have_dtype(input->value.tensors, old))
            retype_input(input, dtype);
    EACH (struct case_output, output, spec->outputs)
        if (have_dtype(output->tensors, old))
            retype_tensors(output->tensors, dtype);
    case_refresh(spec);
}

guint combination_count(const struct schema *schema)
{
    guint count = 0;

    EACH (const struct parameter, parameter, schema->parameters) {
        if (!parameter->dtypes &&
            (parameter->kind == VALUE_TENSOR || parameter->kind == VALUE_TENSOR_LIST))
            return 0;
        count = MAX(count, LENGTH(parameter->dtypes));
    }
    return count;
}

/* A list that is too short repeats its last entry. */
static enum optim_dtype dtype_in(const struct parameter *parameter, guint k)
{
    const GArray *dtypes = parameter->dtypes;

    return LENGTH(dtypes) ? *AT(dtypes, enum optim_dtype, MIN(k, dtypes->len - 1))
                          : OPTIM_DTYPE_COUNT;
}

bool combination_is_usable(const struct schema *schema, guint k)
{
    for (int side = 0; side < 2; side++)
        EACH (const struct parameter, parameter, side ? schema->outputs : schema->parameters)
            if (parameter->dtypes && dtype_in(parameter, k) == OPTIM_DTYPE_COUNT)
                return false;
    return true;
}

static bool agree(const GArray *parameters, guint j, guint k)
{
    EACH (const struct parameter, parameter, parameters)
        if (dtype_in(parameter, j) != dtype_in(parameter, k))
            return false;
    return true;
}

bool combination_is_second_choice(const struct schema *schema, guint k)
{
    bool has_rival = false;

    for (guint j = 0; j < k; j++)
        if (agree(schema->parameters, j, k)) {
            if (agree(schema->outputs, j, k))
                return false;
            has_rival = true;
        }
    return has_rival && combination_is_usable(schema, k);
}

bool case_has_combination(const struct case_spec *spec, const struct schema *schema, guint k)
{
    GArray *bound = NULL;
    bool has = case_bind_partly(spec, schema, &bound, NULL);

    for (guint i = 0; i < LENGTH(bound); i++) {
        const GArray *tensors = AT(bound, struct case_input, i)->value.tensors;

        has &= !LENGTH(tensors) ||
               have_dtype(tensors, dtype_in(AT(schema->parameters, struct parameter, i), k));
    }
    record_list_free(&case_input_type, &bound);
    return has;
}

void case_take_combination(struct case_spec *spec, const struct schema *schema, guint k)
{
    GArray *bound = NULL;

    if (!case_bind_partly(spec, schema, &bound, NULL))
        return;
    record_list_free(&case_input_type, &spec->inputs);
    for (guint i = 0; i < LENGTH(bound); i++) {
        struct case_input *input = AT(bound, struct case_input, i);

        if (LENGTH(input->value.tensors))
            retype_input(input, dtype_in(AT(schema->parameters, struct parameter, i), k));
        if (input->value.kind != VALUE_NONE)
            record_copy(&case_input_type, APPEND(&spec->inputs, input), input);
    }
    record_list_free(&case_input_type, &bound);
    for (guint i = 0; i < LENGTH(schema->outputs); i++) {
        enum optim_dtype dtype = dtype_in(AT(schema->outputs, struct parameter, i), k);
        struct case_output *output = case_output(spec, schema, i);

        if (output && dtype == OPTIM_DTYPE_COUNT)
            output->has_dtype = false;
        else if (output)
            retype_tensors(output->tensors, dtype);
    }
    case_refresh(spec);
}

void case_state_output_dtypes(struct case_spec *spec, const struct schema *schema, guint k)
{
    GArray *outputs = NULL;

    for (guint i = 0; i < LENGTH(schema->outputs); i++) {
        const struct case_output *stated = case_output(spec, schema, i);
        struct case_output output = {0};

        if (stated)
            record_copy(&case_output_type, &output, stated);
        else
            APPEND(&output.tensors, &(struct tensor){0});
        output.name = AT(schema->outputs, struct parameter, i)->name;
        output.has_dtype = true;
        APPEND(&outputs, &output);
    }
    record_list_free(&case_output_type, &spec->outputs);
    spec->outputs = outputs;
    case_take_combination(spec, schema, k);
}
