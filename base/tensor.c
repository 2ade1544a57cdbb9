#include "base/tensor.h"

#include <string.h>

static const struct field tensor_fields[] = {
    FIELD(struct tensor, dtype, ENUM, dtype_names),
    FIELD_LIST(struct tensor, shape, INT64, NULL),
    FIELD(struct tensor, path, STRING, NULL),
    FIELD(struct tensor, column_major, BOOL, NULL),
};
const struct record_type tensor_type = RECORD_TYPE(struct tensor, tensor_fields);

const char *const value_kind_names[] = {"none", "tensor", "tensor_list", "int",        "float",
                                        "bool", "string", "int_list",    "float_list", NULL};

static const struct field value_fields[] = {
    FIELD(struct value, name, STRING, NULL),
    FIELD(struct value, kind, ENUM, value_kind_names),
    FIELD(struct value, writable, BOOL, NULL),
    FIELD_LIST(struct value, tensors, RECORD, &tensor_type),
    FIELD_LIST(struct value, integers, INT64, NULL),
    FIELD_LIST(struct value, reals, DOUBLE, NULL),
    FIELD(struct value, string, STRING, NULL),
};
const struct record_type value_type = RECORD_TYPE(struct value, value_fields);

static const struct field output_form_fields[] = {
    FIELD_LIST(struct output_form, tensors, RECORD, &tensor_type),
    FIELD(struct output_form, has_dtype, BOOL, NULL),
    FIELD(struct output_form, is_ignored, BOOL, NULL),
    FIELD(struct output_form, unless_written, BOOL, NULL),
};
const struct record_type output_form_type = RECORD_TYPE(struct output_form, output_form_fields);

static const struct field call_fields[] = {
    FIELD_LIST(struct call, arguments, RECORD, &value_type),
    FIELD_LIST(struct call, outputs, RECORD, &output_form_type),
    FIELD_LIST(struct call, precedents, RECORD, &tensor_type),
};
const struct record_type call_type = RECORD_TYPE(struct call, call_fields);

int64_t shape_elements(const GArray *shape)
{
    int64_t elements = 1;

    EACH (const int64_t, size, shape)
        if (__builtin_mul_overflow(elements, *size, &elements))
            return INT64_MAX;
    return elements;
}

bool shape_equal(const GArray *a, const GArray *b)
{
    return LENGTH(a) == LENGTH(b) &&
           (LENGTH(a) == 0 || memcmp(a->data, b->data, a->len * sizeof(int64_t)) == 0);
}

const char *shape_format(const GArray *shape)
{
    g_autoptr(GArray) sizes = NULL;

    EACH (const int64_t, size, shape)
        strings_add(&sizes, internf("%" G_GINT64_FORMAT, *size));
    return internf("[%s]", strings_join(sizes, ", "));
}

size_t tensor_bytes(const struct tensor *tensor)
{
    return (size_t)shape_elements(tensor->shape) * dtype_size(tensor->dtype);
}

GBytes *tensor_map(const struct tensor *tensor, GError **err)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(tensor->path, FALSE, err);

    if (!file)
        return NULL;
    if (g_mapped_file_get_length(file) != tensor_bytes(tensor)) {
        (void)fail(err, STATUS_ENVIRONMENT, "%s holds %zu bytes instead of %zu: is the disk full?",
                   tensor->path, g_mapped_file_get_length(file), tensor_bytes(tensor));
        return NULL;
    }
    return g_mapped_file_get_bytes(file);
}
