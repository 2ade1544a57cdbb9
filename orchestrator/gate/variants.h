/* The precision cases that optim makes up around the user's. */
#pragma once

#include "orchestrator/gate/domain.h"

struct variant_request {
    const struct domain *domain;
    const GArray *evidence; /* struct evidence, for each of its cases, of the code under test */
    const GArray *literals; /* int64_t: numbers that a change adds to the source; may be NULL */
    const struct chip *const *chips;
    enum fill fill_end; /* boundary values are the fills below this one */
    uint64_t seed;
};

/* Appends shapes around the cases and around the code's constants, and boundary values. */
void variants_add(struct sample_set *set, const struct variant_request *request);

/* Appends the integer literals (int64_t) in the lines that a unified diff adds, largest first. */
void variants_add_literals(GArray **literals, const char *patch);
