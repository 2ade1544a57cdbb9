/* R12: fewer vector passes (rule 3.7), and fills and loads that are made once (rule 4.6). */
#pragma once

#include "rewrites/rewrites.h"

void peephole_find(GArray **ideas, const struct subject *subject, const struct review *review);
