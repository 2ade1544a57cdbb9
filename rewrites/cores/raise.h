/* Host code for the core count that more than one rewrite writes. */
#pragma once

#include "rewrites/cores/count.h"

/* A run-time test under which the old count stays. `spell` gives it for `place`, or NULL if it
 * cannot; it is NULL itself for no test. */
struct exception {
    const char *(*spell)(struct patch *patch, const struct syntax *place, const void *data);
    const void *data;
};
/* As core_count_raise(). */
const char *core_count_raise_unless(struct patch *patch, const struct core_count *count,
                                    const struct core_demand *demand, struct exception exception);

/* Takes the "const" from a local that new code assigns. False if it cannot be done. */
bool make_assignable(struct patch *patch, const struct symbol *local);
