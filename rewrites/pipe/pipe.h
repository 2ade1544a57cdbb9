/* The TPipe leaves the kernel's class: it is declared beside the object, and passed by pointer. */
#pragma once

#include "rewrites/rewrites.h"

/* Appends the idea (struct idea), if it applies. */
void pipe_find(GArray **ideas, const struct subject *subject, const struct review *review);
