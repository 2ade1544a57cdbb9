/* Where a host gets the platform's core count, and how it can name the size of its work there. */
#pragma once

#include "rewrites/cores/split.h"

/* The place at which one assignment lowers the count for all of the tiling. */
struct count_site {
    const struct syntax *place; /* the statement that new lines go before */
    const struct syntax *cores; /* the variable that holds the count there; or else NULL, and */
    const struct syntax *query; /* the call, in `place`, that is passed on without a name */

    const struct syntax *total; /* a name for the work's elements there; or else NULL, and */
    const char *shape;          /* a call that gives the shape of the tensor which is dealt out */
};

/* False if part of the tiling would still see the old count, or the work has no name. */
bool count_site_find(struct count_site *site, const struct core_count *count,
                     const struct split *split);
/* Does the host divide the count, or take from it, so that a single core could leave none? */
bool count_may_vanish(const struct core_count *count);

/* The left side of the "x = 1" that is all that the statement does, or NULL. */
const struct syntax *set_to_one(const struct syntax *statement);
