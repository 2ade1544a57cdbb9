/* Sorts a kernel's stores into loops that cores share, and code that stays on one core: a path that
 * a test chooses instead of those loops, or a tail that follows one. */
#pragma once

#include "rewrites/spread/nest.h"

struct sections {
    /* The ways to share the loops, the shallowest first. Each is a GArray of struct nest. */
    GPtrArray *ways;
    /* The statements (const struct syntax *) before which all cores but one must return. */
    GPtrArray *exits;
    bool has_tail; /* one of those follows a shared loop */
};

/* False if no loop can be shared. Either way, the caller clears it. */
bool sections_find(struct sections *sections, const struct outline *outline);
void sections_clear(struct sections *sections);
