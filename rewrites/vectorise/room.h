/* Where a kernel class can set up tiles, and how much of UB is left for them. */
#pragma once

#include "base/chip.h"
#include "rewrites/vectorise/nest.h"

struct tile_room {
    const struct symbol *owner; /* the class */
    bool is_closed; /* it manages UB or flags by hand, so only calls on its own tensors may be added
                     */
    const struct syntax *after; /* the statement after which the tiles are set up */
    const char *pipe;           /* a TPipe there; NULL if the kernel has none */
    bool may_be_skipped;        /* the function can return before that */
    int64_t free_bytes;         /* beside the buffers whose size is bounded */
    const char *other_bytes;    /* the size of the others, as an expression; or NULL */
};

/* Not if the kernel sets masks of its own, or uses the cube. */
bool may_add_vector_calls(const struct source_model *source);
/* False also if the kernel keeps a state that new vector calls, copies or flags would disturb. */
bool tile_room_of(struct tile_room *room, const struct symbol *owner,
                  const struct source_model *source, const struct chip *chip);
/* Is the code in a method of the class, and reached only once the tiles are set up? */
bool tile_room_serves(const struct tile_room *room, const struct syntax *code);
