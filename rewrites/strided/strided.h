/* R7: a loop that copies one row in each turn becomes one strided copy (rule 2.3). */
#pragma once

#include "rewrites/rewrites.h"

void strided_find(GArray **ideas, const struct subject *subject, const struct review *review);
