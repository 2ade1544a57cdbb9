/* A dry run of an operator's host code: it follows the source for given ranks, sizes, dtypes and
 * integer arguments, to see whether the host would refuse them, and on which comparisons.
 *
 * Nothing is compiled or called, so a run takes microseconds. What it cannot work out is unknown,
 * and an unknown condition refuses nothing: it is a guide, and only the built host can tell. */
#pragma once

#include "base/tensor.h"
#include "checkers/source/model.h"

enum quantity_kind {
    QUANTITY_COUNT,  /* a tensor's rank or a list's length; also whether the argument is given */
    QUANTITY_NUMBER, /* one of its sizes or integers */
    QUANTITY_DTYPE,
};

/* Something about an argument that a caller can choose. */
struct quantity {
    enum quantity_kind kind;
    guint argument, index;
};

enum { MOST_QUANTITIES = 6, LAST_COMPARISONS = 3 };

struct operand {
    int64_t value;
    int64_t modulus; /* if it is a remainder; else 0 */
    int count;
    struct quantity from[MOST_QUANTITIES];
};

struct comparison {
    struct operand sides[2];
};

struct dry_run {
    bool refuses;
    int progress;                             /* how many different comparisons it came to */
    struct comparison last[LAST_COMPARISONS]; /* that involve an argument; the latest first */
};

/* The functions in which a host checks its arguments (const struct syntax *): an OpDef's tiling and
 * shape functions, or else the function that takes `count` arguments and is most likely `name`. */
GPtrArray *dry_run_entries(const struct source_model *model, const char *name, guint count);

/* `arguments` holds a struct value for each parameter; of an OpDef, `input_count` inputs and then
 * the attributes. */
struct dry_run dry_run(const GPtrArray *entries, const GArray *arguments, guint input_count);

/* The sizes of a value's first tensor, or else its integers; may be NULL. */
GArray **value_numbers(const struct value *value);
