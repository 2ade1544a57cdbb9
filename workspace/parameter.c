/* What a schema's parameter accepts, and how a value is converted for it. */
#include "workspace/schema.h"

#include <math.h>

static const struct field parameter_fields[] = {
    FIELD(struct parameter, name, STRING, NULL),
    FIELD(struct parameter, kind, ENUM, value_kind_names),
    FIELD(struct parameter, optional, BOOL, NULL),
    FIELD(struct parameter, writable, BOOL, NULL),
    FIELD(struct parameter, is_scalar, BOOL, NULL),
    FIELD(struct parameter, is_dtype, BOOL, NULL),
    FIELD(struct parameter, fixed_length, INT, NULL),
    FIELD(struct parameter, has_default, BOOL, NULL),
    FIELD(struct parameter, default_value, RECORD, &value_type),
    FIELD_LIST(struct parameter, dtypes, INT, NULL),
};
static const struct record_type parameter_type = RECORD_TYPE(struct parameter, parameter_fields);

static const struct field schema_fields[] = {
    FIELD(struct schema, text, STRING, NULL),
    FIELD(struct schema, name, STRING, NULL),
    FIELD_LOCATION(struct schema, at),
    FIELD_LIST(struct schema, parameters, RECORD, &parameter_type),
    FIELD_LIST(struct schema, outputs, RECORD, &parameter_type),
};
const struct record_type schema_type = RECORD_TYPE(struct schema, schema_fields);

/* The numbers of c10::ScalarType. */
static const int64_t torch_dtype_numbers[OPTIM_DTYPE_COUNT] = {
    [OPTIM_UINT8] = 0,   [OPTIM_INT8] = 1,      [OPTIM_INT16] = 2,   [OPTIM_INT32] = 3,
    [OPTIM_INT64] = 4,   [OPTIM_FLOAT16] = 5,   [OPTIM_FLOAT32] = 6, [OPTIM_FLOAT64] = 7,
    [OPTIM_BOOL] = 11,   [OPTIM_BFLOAT16] = 15, [OPTIM_UINT16] = 27, [OPTIM_UINT32] = 28,
    [OPTIM_UINT64] = 29,
};

static bool to_reals(struct value *value)
{
    EACH (const int64_t, integer, value->integers) {
        double real = (double)*integer;
        APPEND(&value->reals, &real);
    }
    g_clear_pointer(&value->integers, g_array_unref);
    return true;
}

static bool to_integers(struct value *value)
{
    EACH (const double, real, value->reals)
        if (*real != floor(*real) || fabs(*real) > 0x1p53)
            return false;
    EACH (const double, real, value->reals) {
        int64_t integer = (int64_t)*real;
        APPEND(&value->integers, &integer);
    }
    g_clear_pointer(&value->reals, g_array_unref);
    return true;
}

static bool to_dtype_number(struct value *value)
{
    enum optim_dtype dtype;

    if (!dtype_parse(value->string, &dtype))
        return false;
    APPEND(&value->integers, &torch_dtype_numbers[dtype]);
    value->string = NULL;
    return true;
}

/* One integer stands for all N of an int[N]. */
static bool to_repeated(struct value *value, int count)
{
    int64_t integer = *AT(value->integers, int64_t, 0);

    for (int i = 1; i < count; i++)
        APPEND(&value->integers, &integer);
    return true;
}

static bool change_kind(const struct parameter *parameter, struct value *value)
{
    enum value_kind from = value->kind;

    switch (parameter->kind) {
    case VALUE_TENSOR_LIST:
        return from == VALUE_TENSOR;
    case VALUE_INT:
        if (from == VALUE_STRING)
            return parameter->is_dtype && to_dtype_number(value);
        return from == VALUE_FLOAT && to_integers(value);
    case VALUE_FLOAT:
        return from == VALUE_INT && to_reals(value);
    case VALUE_BOOL:
        return from == VALUE_INT && (uint64_t)*AT(value->integers, int64_t, 0) <= 1;
    case VALUE_INT_LIST:
        if (from == VALUE_INT)
            return to_repeated(value, parameter->fixed_length);
        return from == VALUE_FLOAT_LIST && to_integers(value);
    case VALUE_FLOAT_LIST:
        return from == VALUE_INT_LIST && to_reals(value);
    default:
        return false;
    }
}

bool parameter_convert(const struct parameter *parameter, struct value *value)
{
    bool as_it_is =
        value->kind == parameter->kind || (parameter->optional && value->kind == VALUE_NONE) ||
        (parameter->is_scalar && (value->kind == VALUE_INT || value->kind == VALUE_BOOL));

    if (!as_it_is) {
        if (!change_kind(parameter, value))
            return false;
        value->kind = parameter->kind;
    }
    value->name = parameter->name;
    value->writable = parameter->writable;
    return true;
}
