/* The library's maths. Each function is a recipe of vector instructions, which run as if the kernel
 * had called them: so they are checked, rounded and timed as those are. */
#pragma once

#include "simulator/device/core.h"

/* As many elements of a call as its scratch has room for. */
struct piece {
    const struct optim_library *call;
    enum optim_dtype dtype; /* that the recipe computes in */
    int64_t count;
    const struct optim_local *to;
    const struct optim_local *from[2];
    const struct optim_local *temporary[5];
};

struct recipe {
    const char *name;
    void (*run)(const struct piece *piece);
    /* The equal parts into which it cuts its scratch: as it is, and for halves that it widens to
     * floats. The second is 0 if it never does. */
    uint8_t parts;
    uint8_t widened_parts;
    /* What comes of a destination that is a source. If that is wrong, widened halves also have a
     * part for their result. */
    enum { IN_PLACE_ALLOWED, IN_PLACE_UNPROMISED, IN_PLACE_WRONG } in_place;
    bool widens_on_request; /* only with highPrecision */
    bool may_reuse_source;  /* of floats, in place of its last part */
};

extern const struct recipe recipes[OPTIM_FUNCTION_COUNT];

/* One instruction on the whole piece, after those before it. Its count is filled in. */
void piece_issue(const struct piece *piece, struct optim_vector instruction);
/* The same, in the piece's own type. `b` is NULL unless the operation takes two tensors. */
void piece_step(const struct piece *piece, enum optim_operation operation,
                const struct optim_local *to, const struct optim_local *a,
                const struct optim_local *b, float scalar);

/* Charges instructions like `operation` on so many elements of the piece's operands, without
 * running them. The last one counts as writing the result. */
void piece_charge(const struct piece *piece, enum optim_operation operation, int instructions,
                  int64_t count);
/* For a recipe that charges for its instructions and works out their result by itself. */
void piece_map(const struct piece *piece, double (*function)(double));
