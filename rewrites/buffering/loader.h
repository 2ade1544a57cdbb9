/* The statements of a loop that fill its input queues, and could do so for a later turn. */
#pragma once

#include "checkers/source/flow.h"
#include "rewrites/order/graph.h"

struct loader {
    const struct syntax *loop;
    struct counted_loop counted;
    GPtrArray
        *statements;    /* of the loop's body: the loads, and those that give them their values */
    GPtrArray *moved;   /* those of them that the rest of the turn can do without */
    GPtrArray *takings; /* the AllocTensor of each queue */
};

/* `loads` are statements of the body. False unless they take and hand over each slot on every path,
 * change nothing else, and read no variable that a turn changes. */
bool loader_find(struct loader *loader, const struct syntax *loop, const GPtrArray *loads,
                 GHashTable *namesakes);
void loader_clear(struct loader *loader);
