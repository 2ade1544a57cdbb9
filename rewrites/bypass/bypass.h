/* R9: inputs that are read once pass L2 by, when a call moves more than L2 holds (rule 2.4). */
#pragma once

#include "rewrites/rewrites.h"

void bypass_find(GArray **ideas, const struct subject *subject, const struct review *review);
