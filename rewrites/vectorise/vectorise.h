/* Turns loops over single elements into copies and vector calls. */
#pragma once

#include "rewrites/rewrites.h"

void vectorise_find(GArray **ideas, const struct subject *subject, const struct review *review);
