/* Makes a TQueBind of a queue whose slots go straight from a load to a store. */
#pragma once

#include "rewrites/rewrites.h"

/* Appends an idea (struct idea) for each such queue. */
void rebind_find(GArray **ideas, const struct subject *subject, const struct review *review);
