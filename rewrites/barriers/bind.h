/* One TQueBind in place of two queues between which tiles are only copied. */
#pragma once

#include "rewrites/rewrites.h"

/* Appends the ideas (struct idea) that apply. */
void bind_find(GArray **ideas, const struct subject *subject, const struct review *review);
