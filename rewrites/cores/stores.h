/* What a kernel writes to GM, and what else its cores may have in common. */
#pragma once

#include "rewrites/cores/count.h"

struct gm_store {
    const struct syntax *at;
    const struct syntax *tensor; /* or pointer; NULL if the call is not understood */
    const struct syntax *index;  /* of a scalar store; may be NULL */
    bool is_scalar;
};
/* Every one (struct gm_store), in source order; NULL for none. */
GArray *gm_stores(const struct source_model *model);
bool stores_scalars(const struct source_model *model);

/* Would the operator compute something else on more or fewer cores, however well it splits its
 * work? So it may if cores wait for each other, add into one place, have a workspace or a part of a
 * tensor each, or drive the cube. */
bool cores_are_tied(const struct core_count *count, const struct source_model *model);
