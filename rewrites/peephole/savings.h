/* Vector calls that a kernel can do without, and how their neighbours must then be written. */
#pragma once

#include "checkers/subject.h"
#include "rewrites/peephole/calls.h"
#include "rewrites/peephole/place.h"

enum saving_kind {
    SAVING_IDENTITY, /* it leaves its tensor as it was */
    SAVING_UNREAD,   /* nothing reads its result */
    SAVING_FILL,     /* its readers take the scalar */
    SAVING_PRODUCT,  /* the sum that follows scales on its way */
    SAVING_FACTORS,  /* the product that follows takes both factors */
    SAVING_MOVE,     /* its neighbours use the one tensor for the other */
    SAVING_KIND_COUNT,
};

struct saving {
    enum saving_kind kind;
    const struct syntax *spare;
    GArray *calls; /* struct new_call */
};

/* On one way to a call. `saving->calls` is the caller's, whatever the answer. */
bool saving_at(const struct ub_map *map, const struct step *step, struct saving *saving);
/* Each struct saving holds on every way to its calls, and no call is part of two. With evidence,
 * only calls that ran are touched. NULL for none. */
GArray *savings_find(const struct subject *subject, const struct ub_map *map);
void savings_free(void *savings);
