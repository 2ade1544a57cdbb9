/* What a profile says about where the time is lost. What was measured and what is inferred from it
 * are kept apart. */
#pragma once

#include "card/profiler/card_profile.h"

enum clue_kind {
    CLUE_MEMORY_BOUND, /* a leading kernel has at most one of the kinds up to CLUE_UNKNOWN */
    CLUE_SCALAR_BOUND,
    CLUE_VECTOR_BOUND,
    CLUE_CUBE_BOUND,
    CLUE_SEVERAL_PIPES,
    CLUE_PIPES_WAIT,
    CLUE_SHORT,
    CLUE_AI_CPU,
    CLUE_UNKNOWN,
    CLUE_FEW_CORES,
    CLUE_IMBALANCE,
    CLUE_BANK_CONFLICTS,
    CLUE_THROTTLED,
    CLUE_SLOW_START,
    CLUE_HOST_BOUND, /* these are of the whole profile */
    CLUE_COMMUNICATION,
    CLUE_OVERLAP,
    CLUE_UNEVEN_STEPS,
    CLUE_KIND_COUNT,
};

struct clue_type {
    const char *name;     /* "memory_bound", ... */
    const char *rules[4]; /* ids that bear on it, whether the rule base has them or not */
};
extern const struct clue_type clue_types[CLUE_KIND_COUNT];

struct clue {
    enum clue_kind kind;
    const struct kernel_summary *kernel; /* borrowed from the profile; NULL for all of it */
    struct text measured;
    struct text inferred;
};

/* struct clue, never empty; the first is the bottleneck. Profiles do not name their chip, so the
 * caller gives its `vector_cores`, or 0. */
GArray *bottleneck_clues(const struct card_profile *profile, int vector_cores);

struct text say_counter(enum counter counter, double ratio); /* "MTE2 48.1%" */
