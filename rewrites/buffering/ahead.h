/* Starts the loads of later turns before the scalar unit waits for the results of this one. */
#pragma once

#include "rewrites/rewrites.h"

/* Appends the idea (struct idea), if it applies. */
void ahead_find(GArray **ideas, const struct subject *subject, const struct review *review);
