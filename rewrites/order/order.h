/* Which of a graph's accesses are sure to be ordered, on every path, by queues, flags and
 * barriers. It counts on no wait that the vendor's compiler may add.
 *
 * A queue's tensor is taken to be used only from AllocTensor to EnQue, and from DeQue to
 * FreeTensor. */
#pragma once

#include "rewrites/order/graph.h"

/* A flag that is set and waited for at once; or, with `from == to`, a barrier on that pipe. */
struct sync {
    enum pipe from, to;
};

struct syncs {
    size_t count;
    struct sync list[PIPE_COUNT * PIPE_COUNT];
};

struct order;

/* It borrows the graph. */
struct order *order_new(const struct act_graph *graph);
void order_free(struct order *order);
typedef struct order Order; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Order, order_free)

/* What could stand for the call of a full barrier, so that every two accesses on either side of it
 * that conflict stay in order. None of them can be left out. */
struct syncs order_needs(struct order *order, const struct syntax *barrier);
/* From now on, they stand for it. */
void order_replace(struct order *order, const struct syntax *barrier, const struct syncs *syncs);
/* May the kernel have a flag of that kind set at the barrier, whose id a new one could take? */
bool order_has_flag_set(const struct order *order, const struct syntax *barrier, struct sync sync);

/* What is in order while the queues `singles` (struct symbol), which are all those with one slot,
 * stay as they are. The caller frees it. */
GArray *order_slot_waits(struct order *order, const GPtrArray *singles);
/* Is the wait for the one slot of a queue all that orders some accesses to other memory? Stores to
 * one tensor are taken not to overlap. `doubled` are those of `singles` that are to get a second.
 */
bool order_rests_on_slots(struct order *order, const GArray *waits, const GPtrArray *singles,
                          const GPtrArray *doubled);
