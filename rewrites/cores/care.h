/* What a division of the work by the cores does about items that do not come out even. */
#pragma once

#include "rewrites/cores/split.h"

struct search {
    struct algebra *algebra;
    const struct core_count *count;
    const struct source_model *model;
};

bool varies_by_core(const struct syntax *expression);
/* Is `node` the body of a helper like CeilDiv, which is judged at its calls? */
bool is_in_division_helper(const struct syntax *node);

/* Gives a split that has this one division its rule, and the division its kind. */
void judge_share(const struct search *search, struct split *split, struct quotient quotient);
