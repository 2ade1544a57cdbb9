/* What an operator takes. It is read from an OpDef, or from a torch schema:
 * "add(Tensor x, Tensor? bias=None, int[2] pad=0) -> Tensor". */
#pragma once

#include "base/tensor.h"

struct parameter {
    const char *name;
    enum value_kind kind;
    bool optional;    /* T? */
    bool writable;    /* Tensor(a!), Tensor! */
    bool is_scalar;   /* Scalar: VALUE_FLOAT, or an integer or bool passed as it is */
    bool is_dtype;    /* ScalarType: VALUE_INT, as torch numbers its types */
    int fixed_length; /* N of int[N], else 0 */
    bool has_default;
    struct value default_value; /* VALUE_NONE if only the operator knows it */
    /* An OpDef's tensor: enum optim_dtype, OPTIM_DTYPE_COUNT for one that optim lacks. Entry k of
     * every list makes one legal combination. NULL if the source does not tell. */
    GArray *dtypes;
};

struct schema {
    const char *text;
    const char *name;
    struct location at;
    GArray *parameters; /* struct parameter; of an OpDef, the inputs and then the attributes */
    GArray *outputs;    /* struct parameter: an OpDef's, which its caller allocates; else NULL */
};

extern const struct record_type schema_type;

/* A malformed schema is bad input; a parameter type that no case can describe is unsupported.
 * Clear the schema either way. */
bool schema_parse(struct schema *schema, const char *text, struct location at, GError **err);
void schema_clear(struct schema *schema);
/* The name that a schema begins with, without its namespace. Interned. */
const char *schema_name(const char *text);

/* Converts `value` in place to what `parameter` takes, as torch does with a Python argument.
 * False, with the value unchanged, if it does not fit. */
bool parameter_convert(const struct parameter *parameter, struct value *value);
