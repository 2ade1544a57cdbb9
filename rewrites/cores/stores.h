/* What a kernel writes to GM. */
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
