/* Tensors and arguments as they pass between processes. A tensor's elements stay in a file, raw
 * and contiguous, so that no process holds more than the case it is working on. */
#pragma once

#include "base/dtype.h"
#include "base/record.h"

#include <stdint.h>

struct tensor {
    enum optim_dtype dtype;
    GArray *shape;     /* int64_t; empty for a scalar */
    const char *path;  /* absolute */
    bool column_major; /* of an argument: so it lies in its file, and so the operator gets it */
};
extern const struct record_type tensor_type;

int64_t shape_elements(const GArray *shape);
bool shape_equal(const GArray *a, const GArray *b);
const char *shape_format(const GArray *shape); /* "[8, 1024]", interned */
size_t tensor_bytes(const struct tensor *tensor);
/* Maps the file for reading; fails if its size is not the tensor's. */
GBytes *tensor_map(const struct tensor *tensor, GError **err);

enum value_kind {
    VALUE_NONE,
    VALUE_TENSOR,
    VALUE_TENSOR_LIST,
    VALUE_INT,
    VALUE_FLOAT,
    VALUE_BOOL,
    VALUE_STRING,
    VALUE_INT_LIST,
    VALUE_FLOAT_LIST,
};
extern const char *const value_kind_names[];

/* One argument or result of an operator. */
struct value {
    const char *name;
    enum value_kind kind;
    bool writable;      /* the schema says that the operator writes it: Tensor(a!) */
    GArray *tensors;    /* struct tensor: one for VALUE_TENSOR */
    GArray *integers;   /* int64_t: one for VALUE_INT and VALUE_BOOL */
    GArray *reals;      /* double: one for VALUE_FLOAT */
    const char *string; /* VALUE_STRING */
};
extern const struct record_type value_type;

/* What the caller of an operator knows of one of its outputs. */
struct output_form {
    GArray *tensors; /* struct tensor, with no path; several for a list; none if it is not known */
    bool has_dtype;  /* else only their shapes count */
    bool is_ignored; /* it is allocated, and returned as None: this call leaves it meaningless */
    bool unless_written; /* but it is returned if the kernel stores anything in it */
};
extern const struct record_type output_form_type;

/* Everything that one call of an operator is given: the schema's arguments, in order. */
struct call {
    GArray *arguments; /* struct value */
    /* struct output_form. For an operator whose caller allocates the outputs (LAYOUT_OPDEF): the
     * first of them, in order. What is left out is for the operator to infer. */
    GArray *outputs;
    /* struct tensor: what its result tensors, in order, are likely to be. Their files need not
     * exist. A result that has the very bytes of one may be given with that path, unwritten. */
    GArray *precedents;
    bool is_decisive; /* if it is aborted, a back end may abort the rest of the batch unmade */
};
extern const struct record_type call_type;
