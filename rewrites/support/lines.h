/* Writes the kernel code that keeps the scalar stores of different cores in different lines of the
 * data cache (G11). Results are interned. */
#pragma once

#include "rewrites/support/patch.h"

/* What every turn of a loop stores to one tensor: the next `stride` elements. */
struct line_use {
    const char *stride;  /* a name or a product; NULL for one element */
    const char *element; /* their type */
};

struct line_writer {
    const struct syntax *user; /* the kernel's statement that the new lines will precede */
    const GArray *uses;        /* struct line_use; none if no scalar is stored */
    const char *constant;      /* the name of a line's size; NULL until the writer has defined it */
};

/* A test that holds if the stores of `turns` turns, an operand, end inside a line. */
const char *lines_are_split(struct patch *patch, struct line_writer *writer, const char *turns);

/* Lines that declare the int64_t `share`: how many of `turns` consecutive turns each of `cores`
 * takes, rounded up until they fill whole lines. The last cores may be left without any. */
const char *lines_share(struct patch *patch, struct line_writer *writer, const char *share,
                        const char *turns, const char *cores);
