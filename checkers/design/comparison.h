/* The comparison of design.md with the code, in its parts. A document is written in its author's
 * own words, so each part speaks only where both sides are certain. */
#pragma once

#include "checkers/design_review.h"

struct design_comparison {
    const struct source_model *source;
    const struct design_notes *design;
    const struct chip *chip;
    GArray *found; /* struct disagreement */
};

/* Notes that `line` of the document and `code` differ, in the way that `fact` says. */
void disagree(struct design_comparison *comparison, const char *topic, int line,
              const struct syntax *code, struct text fact);

void compare_buffers(struct design_comparison *comparison); /* buffers.c */
void compare_tile(struct design_comparison *comparison,
                  const struct design_claim *claim);       /* buffers.c */
void compare_claims(struct design_comparison *comparison); /* claims.c */
