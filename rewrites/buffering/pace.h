/* Where a tile's length is set, such that it can be made shorter: a tile's constant, or the
 * division of the size of UB from which it is worked out. Either is a "pace". */
#pragma once

#include "rewrites/support/patch.h"

enum following {
    FOLLOWS_NEVER,
    FOLLOWS_AT_TIMES,
    FOLLOWS_ALWAYS, /* its largest value shrinks as its paces do */
};

struct pacing {
    enum following following;
    bool has_budget, has_constant; /* among its paces */
    bool is_multiplied;            /* so it may exceed its paces */
    int64_t largest;               /* of those constants */
    int64_t floor;                 /* the largest small number that it may be set to instead */
};

/* Adds the paces (const struct syntax *) that a length follows to `paces`, each once. */
struct pacing pacing_of(const struct syntax *length, GPtrArray *paces);

/* Is it "4096" or "4 * 1024", as all that a variable is given? */
bool pace_is_number(const struct syntax *node, int64_t *value);
/* Would the lengths that follow it stay whole, and as well aligned as copies need? */
bool pace_can_divide(const struct syntax *pace, int64_t divisor);
/* `slots` is the kernel's constant, if the patch sets that to 2; else NULL. */
void paces_divide(struct patch *patch, const GPtrArray *paces, int64_t divisor,
                  const struct symbol *slots);
/* Does the budget count that constant, and nothing else in the host use it? */
bool paces_count(const GPtrArray *paces, const struct symbol *constant);
