/* Gives back UB that is reserved and never used. */
#pragma once

#include "rewrites/rewrites.h"
#include "rewrites/support/patch.h"

/* Is it the InitBuffer of a buffer that nothing uses, and that can be taken out? */
bool can_give_back(const struct syntax *call);
/* Removes the buffers of such calls. Returns their names, interned. */
const char *give_back(struct patch *patch, const GPtrArray *calls);

/* Appends the idea (struct idea), if it applies. */
void unused_find(GArray **ideas, const struct subject *subject, const struct review *review);
