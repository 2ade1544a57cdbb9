/* A case in words: as a line of a cases file, and for tables. */
#include "workspace/cases.h"

#include <inttypes.h>
#include <math.h>

/* cJSON's own numbers are doubles, which do not hold every int64. */
static cJSON *integer_json(int64_t integer)
{
    char digits[24];

    g_snprintf(digits, sizeof digits, "%" PRId64, integer);
    return cJSON_CreateRaw(digits);
}

static cJSON *real_json(double real)
{
    if (isfinite(real))
        return cJSON_CreateNumber(real);
    if (isnan(real))
        return cJSON_CreateString("nan");
    return cJSON_CreateString(real > 0 ? "inf" : "-inf");
}

static cJSON *numbers_json(const GArray *integers, const GArray *reals)
{
    cJSON *list = cJSON_CreateArray();

    EACH (const int64_t, integer, integers)
        cJSON_AddItemToArray(list, integer_json(*integer));
    EACH (const double, real, reals)
        cJSON_AddItemToArray(list, real_json(*real));
    return list;
}

static cJSON *attribute_json(const struct value *value)
{
    switch (value->kind) {
    case VALUE_INT:
        return integer_json(*AT(value->integers, int64_t, 0));
    case VALUE_FLOAT:
        return real_json(*AT(value->reals, double, 0));
    case VALUE_BOOL:
        return cJSON_CreateBool(*AT(value->integers, int64_t, 0) != 0);
    case VALUE_STRING:
        return cJSON_CreateString(value->string);
    case VALUE_NONE:
        return cJSON_CreateNull();
    default:
        return numbers_json(value->integers, value->reals);
    }
}

static void add_attribute(cJSON *json, const struct value *value)
{
    static const char *const dtypes[] = {
        [VALUE_NONE] = "none",    [VALUE_INT] = "int",    [VALUE_FLOAT] = "float",
        [VALUE_BOOL] = "bool",    [VALUE_STRING] = "str", [VALUE_FLOAT_LIST] = "float",
        [VALUE_INT_LIST] = "int",
    };

    cJSON_AddStringToObject(json, "dtype", dtypes[value->kind]);
    cJSON_AddItemToObject(json, "value", attribute_json(value));
}

static void add_shapes(cJSON *json, const GArray *tensors, bool is_list)
{
    if (LENGTH(tensors) == 1 && !is_list) {
        cJSON_AddItemToObject(json, "shape",
                              numbers_json(AT(tensors, struct tensor, 0)->shape, NULL));
        return;
    }
    cJSON *shapes = cJSON_AddArrayToObject(json, "shapes");

    EACH (const struct tensor, tensor, tensors)
        cJSON_AddItemToArray(shapes, numbers_json(tensor->shape, NULL));
}

static void add_tensors(cJSON *json, const struct case_input *input)
{
    const GArray *tensors = input->value.tensors;
    const struct tensor *first = LENGTH(tensors) ? AT(tensors, struct tensor, 0) : NULL;

    cJSON_AddStringToObject(json, "dtype", dtype_names[first ? first->dtype : OPTIM_FLOAT32]);
    add_shapes(json, tensors, input->value.kind != VALUE_TENSOR);
    if (input->has_range)
        cJSON_AddItemToObject(json, "range",
                              cJSON_CreateDoubleArray((double[]){input->low, input->high}, 2));
}

static cJSON *input_json(const struct case_input *input)
{
    enum value_kind kind = input->value.kind;
    bool has_tensors = kind == VALUE_TENSOR || kind == VALUE_TENSOR_LIST;
    const char *tensor_type_name = kind == VALUE_TENSOR ? "tensor" : "tensor_list";
    cJSON *json = cJSON_CreateObject();

    if (input->value.name)
        cJSON_AddStringToObject(json, "name", input->value.name);
    cJSON_AddStringToObject(json, "type", has_tensors ? tensor_type_name : "attr");
    cJSON_AddBoolToObject(json, "required", kind != VALUE_NONE);
    if (has_tensors)
        add_tensors(json, input);
    else
        add_attribute(json, &input->value);
    return json;
}

static cJSON *output_json(const struct case_output *output)
{
    cJSON *json = cJSON_CreateObject();

    if (output->name)
        cJSON_AddStringToObject(json, "name", output->name);
    if (output->has_dtype && LENGTH(output->tensors))
        cJSON_AddStringToObject(json, "dtype",
                                dtype_names[AT(output->tensors, struct tensor, 0)->dtype]);
    if (output->has_shape)
        add_shapes(json, output->tensors, false);
    if (output->is_ignored)
        cJSON_AddTrueToObject(json, "ignore");
    return json;
}

static void set_member(cJSON *object, const char *key, cJSON *item)
{
    if (cJSON_HasObjectItem(object, key))
        cJSON_ReplaceItemInObject(object, key, item);
    else
        cJSON_AddItemToObject(object, key, item);
}

static void set_arguments(cJSON *json, const struct case_spec *spec)
{
    cJSON *inputs = cJSON_CreateArray(), *outputs = spec->outputs ? cJSON_CreateArray() : NULL;

    EACH (const struct case_input, input, spec->inputs)
        cJSON_AddItemToArray(inputs, input_json(input));
    EACH (const struct case_output, output, spec->outputs)
        cJSON_AddItemToArray(outputs, output_json(output));
    set_member(json, "inputs", inputs);
    if (outputs)
        set_member(json, "outputs", outputs);
}

static const char *one_line(const cJSON *json)
{
    char *printed = cJSON_PrintUnformatted(json);
    const char *line = intern(printed);

    cJSON_free(printed);
    return line;
}

char *case_format(const struct case_spec *spec)
{
    if (spec->json)
        return g_strdup(spec->json);

    g_autoptr(cJSON) json = cJSON_CreateObject();

    set_arguments(json, spec);
    return g_strdup(one_line(json));
}

void case_refresh(struct case_spec *spec)
{
    g_autoptr(cJSON) whole = spec->json ? cJSON_Parse(spec->json) : NULL;

    spec->at = (struct location){0};
    if (!whole || !spec->inputs)
        return;
    set_arguments(whole, spec);
    spec->json = one_line(whole);
}

void case_set_key(struct case_spec *spec, const char *key, const char *json)
{
    g_autoptr(cJSON) whole = spec->json ? cJSON_Parse(spec->json) : NULL;

    if (!whole) {
        whole = cJSON_CreateObject();
        set_arguments(whole, spec);
    }
    set_member(whole, key, cJSON_CreateRaw(json));
    spec->json = one_line(whole);
}

void case_forget_output_shapes(struct case_spec *spec)
{
    EACH (struct case_output, output, spec->outputs) {
        if (output->is_ignored)
            continue;
        output->has_shape = false;
        EACH (struct tensor, tensor, output->tensors)
            g_clear_pointer(&tensor->shape, g_array_unref);
    }
}

const char *case_shapes(const struct case_spec *spec)
{
    g_autoptr(GArray) shapes = NULL;

    EACH (const struct case_input, input, spec->inputs)
        EACH (const struct tensor, tensor, input->value.tensors)
            strings_add(&shapes, shape_format(tensor->shape));
    return strings_join(shapes, ", ");
}

const char *case_dtypes(const struct case_spec *spec)
{
    g_autoptr(GArray) dtypes = NULL;

    EACH (const struct case_input, input, spec->inputs)
        EACH (const struct tensor, tensor, input->value.tensors)
            strings_add_once(&dtypes, intern(dtype_names[tensor->dtype]));
    return strings_join(dtypes, ", ");
}

int64_t case_elements(const struct case_spec *spec)
{
    int64_t elements = 0;

    EACH (const struct case_input, input, spec->inputs)
        EACH (const struct tensor, tensor, input->value.tensors)
            elements += shape_elements(tensor->shape);
    return elements;
}
