/* How far an access may still be under way: what order.c works out for needs.c and slots.c. */
#pragma once

#include "rewrites/order/order.h"

struct place {
    uint64_t channel;   /* the bit of the act's signal; 0 if there was none left for it */
    uint64_t under_way; /* the channels that may hold a signal when the act is reached */
    const struct syncs *replacement;
    uint64_t state; /* on arrival */
    guint walk;     /* in which `state` was last set */
    int rank;       /* in `sorted` */
    bool is_open;   /* that state has yet to be passed on */
};

struct order {
    const struct act_graph *graph;
    struct place *places;
    GPtrArray *kinds; /* of access: each a GArray of the indices of its acts */
    GPtrArray *replacements;
    const GPtrArray *singles; /* the queues whose AllocTensor waits for the latest FreeTensor */
    int *sorted;
    int first_open, open_count; /* no place before that rank is open */
    guint walk;
    GArray *reached;    /* int */
    const bool *bounds; /* the acts that a walk keeps to; NULL for all */
};

/* The first access of one of `order->kinds`, which stands for them all. */
const struct act *reach_access_of(const struct order *order, const GArray *kind);
uint64_t reach_flag_channel(enum pipe from, enum pipe to);
uint64_t reach_state_after(const struct order *order, int index, const struct act *access,
                           uint64_t state);

/* A walk starts, leaves some acts in some state, and finishes. Afterwards `reached` lists the acts
 * at which the access may still be under way. */
void reach_start(struct order *order);
void reach_leave(struct order *order, int index, uint64_t state);
void reach_finish(struct order *order, const struct act *access);
/* A whole walk, from every access of a kind. */
void reach_from_accesses(struct order *order, const GArray *kind);

/* Does an act that the last walk reached conflict with the access, with no order between them? */
bool reach_is_unordered(const struct order *order, const struct act *access, int index);
