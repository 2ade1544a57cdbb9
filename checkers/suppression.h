/* Comments that keep a finding out of a review. The gate never reads them.
 *
 *     // optim-ignore 3.1, 4.7: the reason      also optim-ignore-next-line and optim-ignore-file
 */
#pragma once

#include "checkers/rule.h"

struct suppression {
    const struct rule *rule; /* NULL for every rule, but no guard */
    const char *file;
    int first_line, last_line;
    const char *reason; /* "" if none is given */
};

/* Those of all files (struct suppression). Appends a note (struct text) for each mistake in one. */
GArray *suppressions_read(const struct source_model *source, const struct rule_base *rules,
                          GArray **notes);

/* The one that covers a rule at a place, or NULL. */
const struct suppression *suppression_of(const GArray *suppressions, const struct rule *rule,
                                         struct location at);
