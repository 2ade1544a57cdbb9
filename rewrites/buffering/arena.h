/* The queues that could have a second slot, with the buffers that share UB with them. */
#pragma once

#include "checkers/subject.h"

/* Each list holds InitBuffer calls. */
struct arena {
    GPtrArray *streams; /* of one function, in source order */
    GPtrArray *calls;   /* all that may hold UB at the same time, the streams among them */
};

/* Those (struct arena) whose queues data streams through with one slot, and whose results cannot
 * depend on that. With evidence, only those of which a case used a queue more than once. */
GArray *arenas_of(const struct subject *subject);
void arenas_free(GArray *arenas);
