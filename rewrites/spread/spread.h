/* Rules 1.4 and 1.7: the turns of a loop, shared among cores that had nothing to do. */
#pragma once

#include "rewrites/rewrites.h"

void spread_find(GArray **ideas, const struct subject *subject, const struct review *review);
