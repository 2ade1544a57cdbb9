/* What an operator's design.md says, and where the code has drifted from it. */
#pragma once

#include "checkers/subject.h"

struct disagreement {
    /* "type", "buffer", "slots", "size", "interface", "dtype", "cores", "widening", "call" or
     * "constant" */
    const char *topic;
    struct location design, code;
    struct text message; /* names both places */
};
extern const struct record_type disagreement_type;
extern const struct record_type place_type; /* struct location */

/* What it says, as notes for the review (struct text); NULL if there is nothing to say. */
GArray *design_review(const struct subject *subject);
/* Where the code plainly differs (struct disagreement), by design.md's lines; NULL if nowhere. */
GArray *design_disagreements(const struct subject *subject);
