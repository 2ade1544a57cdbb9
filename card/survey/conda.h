/* The environments of conda, mamba and micromamba. */
#pragma once

#include "card/survey/gather.h"

struct conda {
    const char *name; /* NULL for one that goes by its prefix alone */
    const char *prefix;
};

/* Sets `*condas` (struct conda) to those that have a Python, even where no manager is on the PATH.
 */
bool conda_list(struct route *route, const struct place *place, GArray **condas, GError **err);
/* Adds those that are new, from `conda env list` or from a list of prefixes. */
void conda_read_listing(GArray **condas, const char *listing);
