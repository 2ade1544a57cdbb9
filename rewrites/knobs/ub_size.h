/* The platform's size of UB, in place of a smaller one that the host spells out. Needs evidence. */
#pragma once

#include "rewrites/rewrites.h"

void ub_size_find(GArray **ideas, const struct subject *subject, const struct review *review);
