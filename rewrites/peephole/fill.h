/* Shares among the cores a fill of GM that they all wait for. */
#pragma once

#include "rewrites/rewrites.h"

/* Appends the idea (struct idea), if it applies. */
void fill_find(GArray **ideas, const struct subject *subject, const struct review *review);
