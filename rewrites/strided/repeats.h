/* Makes the short rows of a loop the repeats of one vector call. */
#pragma once

#include "rewrites/rewrites.h"

/* Appends the idea (struct idea), if it applies. */
void repeats_find(GArray **ideas, const struct subject *subject, const struct review *review);
