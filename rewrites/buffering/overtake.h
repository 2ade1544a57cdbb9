/* Whether the loads of a later turn may overtake the rest of this one, as the pipes see it. */
#pragma once

#include "rewrites/buffering/loader.h"

/* The most slots that a queue is given; 0 if the source shows no bound. */
int64_t most_slots(const struct act_graph *graph, const struct symbol *queue);

/* The statements of the loop's body that do nothing but fill input queues that may have several
 * slots. */
GPtrArray *loading_statements(const struct act_graph *graph, const struct syntax *loop);

/* Does the scalar unit wait for another pipe in a turn, and so hold back the next load? */
bool turn_holds_back(const struct act_graph *graph, const struct syntax *loop);
bool loader_may_overtake(const struct loader *loader, const struct act_graph *graph);
