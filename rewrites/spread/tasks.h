/* Loops that keep a running offset, and perhaps other scalars, from turn to turn. Every core runs
 * them and keeps those scalars. Only the statements that touch memory, the tasks, are dealt out.
 *
 * A task's outputs lie between the offset and what a "+=" just after it makes of that. Since the
 * offset never falls, no two tasks meet. */
#pragma once

#include "rewrites/spread/share.h"

/* One struct nest with the tasks that make `accesses` (const struct access *), which are all that
 * one loop makes to outputs. NULL if the loop is of another kind. */
GArray *tasks_find(const struct outline *outline, const GPtrArray *accesses);
void tasks_write(struct patch *patch, const struct nest *nest, struct sharers sharers);
