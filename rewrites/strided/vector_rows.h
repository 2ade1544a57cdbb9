/* A loop that does nothing but element-wise vector calls on one row after another. */
#pragma once

#include "checkers/facts/vector_calls.h"
#include "rewrites/strided/linear.h"

enum { MAX_ROW_OPERANDS = 3 };

struct row_operand {
    const struct syntax *base; /* a tensor that the loop does not change */
    struct line offset;
};

struct row_call {
    struct vector_call vector;
    struct row_operand operands[MAX_ROW_OPERANDS]; /* its tensors; the first is written */
    size_t operand_count;
    struct phrase count;
    const struct syntax *element;
};

struct vector_rows {
    struct line_reader reader;
    GArray *calls; /* struct row_call */
};

/* False unless each call may take many rows before the next takes any, provided that no row is
 * longer than its result's pitch. `rows->calls` is the caller's, whatever the answer. */
bool vector_rows_find(struct vector_rows *rows, const struct syntax *loop);
