/* Writes the kernel code that gives a core its turns of a nest. */
#pragma once

#include "rewrites/spread/nest.h"

/* The cores that share a nest, as text for its function. */
struct sharers {
    const char *index;
    const char *count; /* an operand */
    bool is_per_block; /* every block of the old launch has that many */
};

/* What all the nests of one patch have in common. */
struct share_writer {
    struct patch *patch;
    struct line_writer lines; /* its `user` is the nest that comes first in the file */
    const char *clamp;        /* the name of a function, once it is written */
};

/* Without `keeps_lines`, the nest's scalar stores are somebody else's to make safe. */
void share_write(struct share_writer *writer, const struct nest *nest, struct sharers sharers,
                 bool keeps_lines);
/* Has all cores but one return before the statement. */
void share_write_exit(struct patch *patch, const struct syntax *statement, struct sharers sharers,
                      bool has_tail);
