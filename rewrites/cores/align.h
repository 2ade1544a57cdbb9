/* Rule 2.2: shares that start on a 512 B line of GM. */
#pragma once

#include "rewrites/rewrites.h"

void align_find(GArray **ideas, const struct subject *subject, const struct review *review);
