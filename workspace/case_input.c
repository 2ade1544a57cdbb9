/* Reads and checks one input or output of a case: a tensor, a list of tensors or an attribute. */
#include "workspace/case_input.h"

#include <math.h>
#include <string.h>

#define RANK_LIMIT 16
#define ELEMENT_LIMIT_LOG2 34 /* more than the memory of any A2 card holds */
#define LIST_LIMIT 4096

#define refuse(err, ...) fail(err, STATUS_BAD_INPUT, __VA_ARGS__)

/* What an attribute's `dtype` promises about its value. */
enum attribute_type {
    ATTRIBUTE_ANY,
    ATTRIBUTE_INT,
    ATTRIBUTE_FLOAT,
    ATTRIBUTE_BOOL,
    ATTRIBUTE_STR
};

static const struct {
    const char *name;
    enum attribute_type type;
} attribute_types[] = {
    {"int", ATTRIBUTE_INT},     {"integer", ATTRIBUTE_INT},      {"list_int", ATTRIBUTE_INT},
    {"float", ATTRIBUTE_FLOAT}, {"list_float", ATTRIBUTE_FLOAT}, {"boolean", ATTRIBUTE_BOOL},
    {"str", ATTRIBUTE_STR},     {"string", ATTRIBUTE_STR},       {"dtype", ATTRIBUTE_STR},
    {"list", ATTRIBUTE_ANY},    {"tuple", ATTRIBUTE_ANY},        {"scalar", ATTRIBUTE_ANY},
    {"none", ATTRIBUTE_ANY},
};

/* A JSON value as the user wrote it, cut to fit a message. */
static const char *shown(const cJSON *json)
{
    if (cJSON_IsNumber(json) && isinf(json->valuedouble))
        return json->valuedouble > 0 ? "Infinity" : "-Infinity";

    char *text = cJSON_PrintUnformatted(json);
    const char *result =
        g_utf8_strlen(text, -1) > 60
            ? internf("%.*s...", (int)(g_utf8_offset_to_pointer(text, 60) - text), text)
            : intern(text);

    cJSON_free(text);
    return result;
}

/* NULL also for a JSON null. */
static const cJSON *member(const cJSON *object, const char *key)
{
    const cJSON *item = cJSON_GetObjectItem(object, key);

    return cJSON_IsNull(item) ? NULL : item;
}

static bool is_whole(const cJSON *json)
{
    return cJSON_IsNumber(json) && isfinite(json->valuedouble) &&
           json->valuedouble == floor(json->valuedouble);
}

static bool parse_shape(GArray **shape, const cJSON *json, GError **err)
{
    const cJSON *item;
    double elements = 1;

    if (!cJSON_IsArray(json))
        return refuse(err, "its shape is %s; write a list of sizes, such as [8, 1024]",
                      shown(json));
    if (cJSON_GetArraySize(json) > RANK_LIMIT)
        return refuse(err, "its shape has %d dimensions; the limit is %d", cJSON_GetArraySize(json),
                      RANK_LIMIT);
    cJSON_ArrayForEach(item, json)
    {
        if (!is_whole(item))
            return refuse(err, "its shape has the dimension %s; write a whole number", shown(item));
        if (item->valuedouble < 0)
            return refuse(err, "its shape has the negative dimension %s; write the real size",
                          shown(item));
        elements *= MAX(item->valuedouble, 1);
        if (elements > ldexp(1, ELEMENT_LIMIT_LOG2))
            return refuse(err, "its shape %s is too large; the limit is 2^%d elements a tensor",
                          shown(json), ELEMENT_LIMIT_LOG2);

        int64_t size = (int64_t)item->valuedouble;
        APPEND(shape, &size);
    }
    return true;
}

static bool parse_range(struct case_input *input, const cJSON *json, enum optim_dtype dtype,
                        GError **err)
{
    if (!json)
        return true;

    const cJSON *low = cJSON_GetArrayItem(json, 0);
    const cJSON *high = cJSON_GetArrayItem(json, 1);

    if (!cJSON_IsArray(json) || cJSON_GetArraySize(json) != 2 || !cJSON_IsNumber(low) ||
        !cJSON_IsNumber(high))
        return refuse(err, "its range is %s; write two numbers, [low, high]", shown(json));
    input->has_range = true;
    input->low = low->valuedouble;
    input->high = high->valuedouble;
    if (input->low > input->high)
        return refuse(err, "its range %s is reversed; write [low, high]", shown(json));
    if (input->low < dtype_lowest(dtype) || input->high > dtype_highest(dtype))
        return refuse(err, "its range %s is outside what %s holds; narrow it or use a wider dtype",
                      shown(json), dtype_names[dtype]);
    if (!dtype_is_float(dtype) && !(is_whole(low) && is_whole(high)))
        return refuse(err, "its range %s is fractional; write whole numbers for %s", shown(json),
                      dtype_names[dtype]);
    return true;
}

static bool parse_tensor_dtype(enum optim_dtype *dtype, const cJSON *json, GError **err)
{
    g_autofree char *known = g_strjoinv(", ", (char **)dtype_names);

    if (!json)
        return refuse(err, "it has no \"dtype\"; add one of %s", known);
    if (!cJSON_IsString(json) || !dtype_parse(json->valuestring, dtype))
        return refuse(err, "unknown dtype %s; use one of %s", shown(json), known);
    return true;
}

static bool add_tensor(GArray **tensors, enum optim_dtype dtype, const cJSON *shape, GError **err)
{
    struct tensor typed = {.dtype = dtype};
    struct tensor *tensor = APPEND(tensors, &typed);

    return parse_shape(&tensor->shape, shape, err);
}

static bool add_tensors(GArray **tensors, enum optim_dtype dtype, const cJSON *shapes, GError **err)
{
    const cJSON *shape;

    if (!cJSON_IsArray(shapes) || cJSON_GetArraySize(shapes) > LIST_LIMIT)
        return refuse(err,
                      "its shapes are %s; write a list of up to %d shapes, such as [[8], [16]]",
                      shown(shapes), LIST_LIMIT);
    cJSON_ArrayForEach(shape, shapes)
    {
        if (!add_tensor(tensors, dtype, shape, err))
            return false;
    }
    return true;
}

/* An input may be listed only to say that it is not passed. */
static bool parse_absent(const cJSON *json, const char *key, GError **err)
{
    if (cJSON_HasObjectItem(json, key))
        return true;
    return refuse(err, "it has no \"%s\"; add one, or write \"%s\": null to pass None", key, key);
}

static bool parse_tensors(struct case_input *input, const cJSON *json, bool is_list, GError **err)
{
    const char *key = is_list ? "shapes" : "shape";
    const cJSON *shapes = member(json, key);
    enum optim_dtype dtype = OPTIM_FLOAT32;

    if (!shapes)
        return cJSON_IsNull(cJSON_GetObjectItem(json, "value")) || parse_absent(json, key, err);
    if (!parse_tensor_dtype(&dtype, member(json, "dtype"), err) ||
        !parse_range(input, member(json, "range"), dtype, err))
        return false;
    input->value.kind = is_list ? VALUE_TENSOR_LIST : VALUE_TENSOR;
    return (is_list ? add_tensors : add_tensor)(&input->value.tensors, dtype, shapes, err);
}

static bool parse_attribute_type(enum attribute_type *type, const cJSON *json, GError **err)
{
    const char *name = cJSON_GetStringValue(json);
    enum optim_dtype dtype;

    *type = ATTRIBUTE_ANY;
    if (!json)
        return true;
    for (size_t i = 0; name && i < G_N_ELEMENTS(attribute_types); i++) {
        if (g_ascii_strcasecmp(name, attribute_types[i].name) == 0) {
            *type = attribute_types[i].type;
            return true;
        }
    }
    if (!name || !dtype_parse(name, &dtype))
        return refuse(err, "unknown dtype %s; an attribute is int, float, bool, str, list or tuple",
                      shown(json));
    if (dtype == OPTIM_BOOL)
        *type = ATTRIBUTE_BOOL;
    else
        *type = dtype_is_float(dtype) ? ATTRIBUTE_FLOAT : ATTRIBUTE_INT;
    return true;
}

/* The type of a value without a dtype. Whatever is no number or list of numbers counts as a
 * string, which only a reference's make_inputs can use. */
static enum attribute_type apparent_type(const cJSON *json)
{
    const cJSON *item;
    enum attribute_type type = ATTRIBUTE_INT;

    if (cJSON_IsBool(json))
        return ATTRIBUTE_BOOL;
    if (cJSON_IsNumber(json))
        return is_whole(json) && fabs(json->valuedouble) <= 0x1p63 ? ATTRIBUTE_INT
                                                                   : ATTRIBUTE_FLOAT;
    if (!cJSON_IsArray(json))
        return ATTRIBUTE_STR;
    cJSON_ArrayForEach(item, json)
    {
        if (!cJSON_IsNumber(item) && !cJSON_IsBool(item))
            return ATTRIBUTE_STR;
        if (cJSON_IsNumber(item) && !is_whole(item))
            type = ATTRIBUTE_FLOAT;
    }
    return type;
}

/* JSON has no infinity, so a float may also be a string such as "-inf". */
static bool add_real(struct value *value, const cJSON *json, GError **err)
{
    char *end = NULL;
    double real =
        cJSON_IsString(json) ? g_ascii_strtod(json->valuestring, &end) : json->valuedouble;

    if (end ? end == json->valuestring || *end : !cJSON_IsNumber(json))
        return refuse(err, "its value %s is not a number; mend the value or its dtype",
                      shown(json));
    APPEND(&value->reals, &real);
    return true;
}

static bool add_integer(struct value *value, const cJSON *json, bool is_truth, GError **err)
{
    double real = cJSON_IsBool(json) ? cJSON_IsTrue(json) : json->valuedouble;

    if (!(cJSON_IsBool(json) || is_whole(json)) || (is_truth && real != 0 && real != 1))
        return refuse(err, "its value %s is not %s; mend the value or its dtype", shown(json),
                      is_truth ? "true or false" : "a whole number");
    /* Numbers arrive as doubles. The ends of int64 are common as "no limit", and unmistakable. */
    if (fabs(real) >= 0x1p53 && fabs(real) != 0x1p63)
        return refuse(err, "its value %s is too large to be read exactly; keep it below 2^53",
                      shown(json));

    int64_t integer = real == 0x1p63 ? INT64_MAX : (int64_t)real;
    APPEND(&value->integers, &integer);
    return true;
}

static bool parse_numbers(struct value *value, const cJSON *json, enum attribute_type type,
                          GError **err)
{
    bool is_list = cJSON_IsArray(json);

    if (is_list && cJSON_GetArraySize(json) > LIST_LIMIT)
        return refuse(err, "its value has more than the limit of %d items", LIST_LIMIT);
    if (type == ATTRIBUTE_FLOAT)
        value->kind = is_list ? VALUE_FLOAT_LIST : VALUE_FLOAT;
    else if (is_list)
        value->kind = VALUE_INT_LIST;
    else
        value->kind = type == ATTRIBUTE_BOOL ? VALUE_BOOL : VALUE_INT;
    for (const cJSON *item = is_list ? json->child : json; item; item = is_list ? item->next : NULL)
        if (!(type == ATTRIBUTE_FLOAT ? add_real(value, item, err)
                                      : add_integer(value, item, type == ATTRIBUTE_BOOL, err)))
            return false;
    return true;
}

static bool parse_attribute(struct value *value, const cJSON *json, GError **err)
{
    const cJSON *given = member(json, "value");
    enum attribute_type type;

    if (!given)
        return parse_absent(json, "value", err);
    if (!parse_attribute_type(&type, member(json, "dtype"), err))
        return false;
    if (type == ATTRIBUTE_ANY)
        type = apparent_type(given);
    if (type != ATTRIBUTE_STR)
        return parse_numbers(value, given, type, err);
    value->kind = VALUE_STRING;
    value->string = cJSON_IsString(given) ? intern(given->valuestring) : intern(shown(given));
    return true;
}

static const char *input_type(const cJSON *json)
{
    const cJSON *type = member(json, "type");

    if (type)
        return cJSON_IsString(type) ? type->valuestring : shown(type);
    if (cJSON_HasObjectItem(json, "shapes"))
        return "tensor_list";
    return cJSON_HasObjectItem(json, "value") && !member(json, "shape") ? "attr" : "tensor";
}

bool case_input_parse(struct case_input *input, const cJSON *json, GError **err)
{
    if (!cJSON_IsObject(json))
        return refuse(err, "it is %s; write an object with \"name\", \"type\" and \"dtype\"",
                      shown(json));

    const cJSON *name = member(json, "name");
    const char *type = input_type(json);

    if (name && !cJSON_IsString(name))
        return refuse(err, "its name is %s; write a string", shown(name));
    input->value.name = name ? intern(name->valuestring) : NULL;
    if (g_ascii_strcasecmp(type, "tensor") == 0)
        return parse_tensors(input, json, false, err);
    if (g_ascii_strcasecmp(type, "tensor_list") == 0)
        return parse_tensors(input, json, true, err);
    if (g_ascii_strcasecmp(type, "attr") == 0 || g_ascii_strcasecmp(type, "scalar") == 0)
        return parse_attribute(&input->value, json, err);
    return refuse(err, "unknown type '%s'; use tensor, tensor_list or attr", type);
}

bool case_output_parse(struct case_output *output, const cJSON *json, GError **err)
{
    const cJSON *shape = member(json, "shape"), *shapes = member(json, "shapes");
    struct tensor typed = {.dtype = OPTIM_FLOAT32};

    if (!cJSON_IsObject(json))
        return refuse(err, "it is %s; write an object with \"name\", \"dtype\" and \"shape\"",
                      shown(json));
    output->name = intern(cJSON_GetStringValue(member(json, "name")));
    output->is_ignored = cJSON_IsTrue(member(json, "ignore"));
    output->has_shape = shape || shapes;
    output->has_dtype = member(json, "dtype") != NULL;
    if (output->has_dtype && !parse_tensor_dtype(&typed.dtype, member(json, "dtype"), err))
        return false;
    if (shapes)
        return add_tensors(&output->tensors, typed.dtype, shapes, err);
    if (shape)
        return add_tensor(&output->tensors, typed.dtype, shape, err);
    APPEND(&output->tensors, &typed);
    return true;
}
