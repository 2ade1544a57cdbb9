/* Calls of the vector unit, and what their arguments mean. */
#pragma once

#include "checkers/source/model.h"

/* An element-wise call or a reduction in one of its two forms: with a count of elements, or with a
 * mask and a number of repeats. */
struct vector_call {
    const struct syntax *call;
    size_t operands; /* the leading arguments, which both forms have; the destination is first */
    const struct syntax *count;          /* NULL in the form with repeats */
    const struct syntax *mask, *repeats; /* NULL in the form with a count */
};
/* Fails on any other node, and on the library's calls that take neither. */
bool vector_call_of(const struct syntax *node, struct vector_call *vector);

/* Does it work on no more than one block of floats? */
bool is_narrow_vector_call(const struct syntax *node);
/* A copy, a matmul or a vector call that is not narrow. */
bool is_bulk_call(const struct syntax *node);
