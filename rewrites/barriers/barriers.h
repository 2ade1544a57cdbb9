/* Narrower barriers: a PIPE_ALL in a loop gives way to the orders that it was needed for. */
#pragma once

#include "rewrites/rewrites.h"

/* Appends the idea (struct idea), if it applies. */
void barriers_find(GArray **ideas, const struct subject *subject, const struct review *review);
