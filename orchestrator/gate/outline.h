/* The shape of a guess's first tensor, from which the other arguments take theirs. */
#pragma once

#include "base/tensor.h"

struct size {
    int64_t rows, length;
};

enum outline_kind {
    OUTLINE_PLAIN,
    OUTLINE_CHANNELS,  /* plain, but a weight goes with the second dimension and not the last */
    OUTLINE_SMALL,     /* plain, but first tried at a size that fits in one tile */
    OUTLINE_LONG_ROWS, /* the last dimension is a whole row at any rank */
    OUTLINE_CORES,     /* every core gets as many rows */
    OUTLINE_SQUARE,    /* all dimensions are equal */
    OUTLINE_NARROW,    /* the last dimension is small and fixed */
    OUTLINE_ROOT,      /* the size is that of an output which is the square of the input */
    OUTLINE_SINGLE,    /* one element; an integer argument has the size */
};

struct outline {
    int rank;
    enum outline_kind kind;
    int width; /* of a narrow one */
};

/* A list of int64_t, with about as many elements as `size` has unless the outline says otherwise.
 */
GArray *outline_shape(struct outline outline, struct size size);
/* The size at which it is first tried. */
struct size outline_trial_size(struct outline outline);
