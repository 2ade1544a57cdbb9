/* Guesses at an operator's arguments, from its schema alone. */
#pragma once

#include "orchestrator/gate/host_checks.h"

struct size {
    int64_t rows, length;
};

/* For an operator that neither infers the shapes of its outputs nor has a reference. */
enum output_guess {
    OUTPUTS_UNSTATED,
    OUTPUTS_REDUCED, /* the first input without its last dimension */
    OUTPUTS_SINGLE,
    OUTPUTS_LIKE_LAST, /* like the last input */
    OUTPUTS_COUNT,
};

struct guess {
    int rank;       /* of the first tensor */
    uint64_t forms; /* how each parameter relates to it: see guesses_list */
    enum output_guess outputs;
    guint typing; /* below typing_count */
};

/* Ways to give the tensors dtypes, the likeliest first: an OpDef's combinations, or else the usual
 * dtypes for the first tensor. */
guint typing_count(const struct schema *schema);

/* A list of struct guess, the plainest first, all with the first typing. */
GArray *guesses_list(const struct schema *schema);

/* Overwrites `spec` with a guess at one size, mended to pass the host's checks. False if it still
 * fails some. */
bool guess_case(const struct host_checks *checks, struct guess guess, struct size size,
                struct case_spec *spec);
