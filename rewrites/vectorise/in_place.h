/* Loops over the kernel's own UB tensors that the library has one call for. */
#pragma once

#include "rewrites/rewrites.h"

void in_place_find(GArray **ideas, const struct subject *subject, const struct review *review);
