/* The loops whose turns cores can share.
 *
 * The turns of a nest are numbered through, and turn t touches an output only from t * stride to
 * below (t + 1) * stride, give or take a multiple of what the whole nest covers. An address
 * therefore belongs to one turn, however often the code around the nest comes to it. */
#pragma once

#include "rewrites/spread/outline.h"
#include "rewrites/support/lines.h"

enum { NEST_MAX_DEPTH = 6 };

/* Where the stretches of an output begin that one run of the nest covers. */
enum nest_base {
    BASE_ZERO,
    BASE_BY_BLOCK, /* at 0 for the first block */
    BASE_ANY,
};

struct nest_level {
    const struct visit *visit;
    struct counted_loop counted;
    const char *limit; /* as an operand, good before the nest and in it */
};

struct nest {
    struct nest_level levels[NEST_MAX_DEPTH]; /* the outermost first; all are in one function */
    size_t depth;
    const char *step; /* as an operand; NULL for 1, as it always is with several levels */

    /* Of the outputs that the scalar unit touches, in strides that may end inside a line: */
    GArray *uses; /* struct line_use */
    enum nest_base base;
    int64_t turn_bytes; /* the least that a turn covers, if the source fixes that for all; else 0 */

    /* The loop around the innermost has other work, which a core without turns in it can skip. */
    bool skips_outer_turns;
};

/* The ways to share all of a kernel's stores, the shallowest first. Each is a GArray of struct
 * nest, with one for every loop that stores. NULL if there is no way. */
GPtrArray *nests_find(const struct outline *outline);
