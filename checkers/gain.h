/* What a fix would gain. A rule states its fix as a scenario (base/scenario.h), and the simulator
 * replays the operator's own instructions under it.
 *
 * Checkers run nothing, so a review is made more than once: a scenario that the evidence lacks
 * becomes a question, and the caller comes back with the answers. */
#pragma once

#include "checkers/check.h"

/* The speedup of one whole call in `scenario`, which needs no name and whose lists are borrowed.
 * NaN until it is answered. Ask all that may be needed whatever the answers, and little: each is a
 * replay. */
double what_if(const struct check *check, const struct evidence *evidence,
               struct scenario scenario);

/* A fix's gain over all cases. */
struct prospect {
    double speedup;              /* geometric mean; NaN if that of a case is */
    const struct evidence *best; /* the case that gains most, whose figures a message quotes */
    size_t best_index;           /* its number among the user's cases */
};
/* 1 for a case to which the rule does not apply. */
typedef double case_speedup(const struct check *check, const struct evidence *evidence,
                            const void *context);
/* The subject must have evidence. An unknown gain makes a case the best, unless one is known. */
struct prospect prospect_of(const struct check *check, case_speedup *speedup, const void *context);
