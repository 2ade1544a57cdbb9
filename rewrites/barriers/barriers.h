/* Narrower barriers: a PIPE_ALL in a loop gives way to the orders that it was needed for. */
#pragma once

#include "rewrites/order/graph.h"
#include "rewrites/rewrites.h"
#include "rewrites/support/patch.h"

/* Appends the idea (struct idea), if it applies. */
void barriers_find(GArray **ideas, const struct subject *subject, const struct review *review);

/* Is there a full barrier in a loop that some case could gain by doing without? */
bool has_hot_barrier(const struct subject *subject);
/* What can stand for such barriers, by a graph that may be NULL. NULL if all must stay. */
GArray *narrowings_find(const struct subject *subject, const struct act_graph *graph);
/* Returns a sentence that tells the change. */
struct text narrowings_write(struct patch *patch, const GArray *narrowings);
