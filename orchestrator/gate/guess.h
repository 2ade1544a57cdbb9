/* Guesses at an operator's arguments, from its schema alone. */
#pragma once

#include "orchestrator/gate/guess_outputs.h"
#include "orchestrator/gate/host_checks.h"
#include "orchestrator/gate/outline.h"

struct guess {
    struct outline outline; /* of the first tensor */
    bool supplies;          /* optional tensors are given, and so is a shape that has a default */
    bool is_unmended;       /* the dry run may see a refusal where there is none */
    uint64_t forms;         /* how each parameter relates to that tensor: see guesses_list */
    enum output_guess outputs;
    guint ignored; /* a bit for each output of an OpDef */
    guint typing;  /* below typing_count */
};

/* Ways to give the tensors dtypes, the likeliest first: an OpDef's combinations, or else the usual
 * dtypes for the first tensor. */
guint typing_count(const struct schema *schema);

/* A list of struct guess, the plainest first, all with the first typing. */
GArray *guesses_list(const struct schema *schema);

/* Appends those that differ from `guess` in the forms of so many parameters, while there is room.
 */
void guesses_add_changed(GArray **guesses, const struct schema *schema, struct guess guess,
                         int changes);

/* Overwrites `spec` with a guess at one size, mended to pass the host's checks. False if it still
 * fails some. */
bool guess_case(const struct host_checks *checks, struct guess guess, struct size size,
                struct case_spec *spec);

/* Gives another value to an attribute that has its default, if the host's refusal names one. */
bool guess_heed(struct guess *guess, const struct schema *schema, const char *refusal);
