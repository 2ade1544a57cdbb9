/* The loops whose turns cores can share.
 *
 * The turns of a nest are numbered through, and turn t touches an output only from t * stride to
 * below (t + 1) * stride, give or take a base (division.h). An address therefore belongs to one
 * turn, however often the code around the nest comes to it. */
#pragma once

#include "rewrites/spread/outline.h"
#include "rewrites/support/lines.h"

enum { NEST_MAX_DEPTH = 6 };

/* Where the stretches of an output begin that one run of the nest covers. */
enum nest_base {
    BASE_ZERO,
    BASE_BY_BLOCK, /* at 0 for the first block */
    BASE_ANY,      /* at a multiple of all that the nest covers */
    BASE_LOOSE,    /* at 0 for the first block, and anywhere for the others */
};

struct nest_level {
    const struct visit *visit;
    struct counted_loop counted;
    const char *limit; /* as an operand, good before the nest and in it */
};

/* Consecutive statements that one core runs for all (tasks.h). */
struct task {
    const struct syntax *first, *last;
};

struct nest {
    struct nest_level levels[NEST_MAX_DEPTH]; /* the outermost first; all are in one function */
    size_t depth;
    const char *step; /* as an operand; NULL for 1, as it always is with several levels */

    /* Of the outputs that the scalar unit touches, in strides that may end inside a line: */
    GArray *uses; /* struct line_use */
    enum nest_base base;
    int64_t turn_bytes; /* the least that a turn covers, if the source fixes that for all; else 0 */

    /* struct task: if there are any, these are dealt out, and every core runs the loops. */
    GArray *tasks;
    const char *exception; /* a test under which all turns stay on one core; may be NULL */

    /* The loop around the innermost has other work, which a core without turns in it can skip. */
    bool skips_outer_turns;
};

/* An empty list of struct nest, which frees what they hold. */
GArray *nests_new(void);
/* The nests that could share `accesses` (const struct access *), which are all that one loop makes
 * to outputs; the shallowest first. NULL if there is none. */
GArray *nests_of(const struct outline *outline, const GPtrArray *accesses);
