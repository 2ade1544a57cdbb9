/* What the baseline accepts beyond the user's cases, found by calling it. */
#pragma once

#include "orchestrator/gate/leeway.h"

/* Most generated cases are shrunk to this, and those of a costly kernel further. */
enum { SMALL_ELEMENTS = 1 << 17 };

/* Its lists hold struct case_spec, but for the names. */
struct domain {
    /* The user's, less the shapes of outputs if the reference or the operator can give those */
    GArray *cases;
    /* For each dtype, or combination of dtypes, that it accepts: the smallest of those cases */
    GArray *typical;
    /* Each of those shrunk, if the baseline gets it right so: it may take one shape only */
    GArray *small;
    /* For each of those that has rows, the longest row that it runs without a fault */
    GArray *longest;
    /* Names of dtypes that a host with no check at all lets through to a kernel of another type */
    GArray *unchecked_dtypes;
    int64_t small_elements;
    struct leeway leeway; /* filled when a change is first examined */
};

/* `perf` holds the user's cases, established. Overwrites `domain`; clear it either way. */
bool domain_probe(const struct session *session, const struct build *baseline,
                  const struct sample_set *perf, double patience_s, struct domain *domain,
                  GError **err);
void domain_clear(struct domain *domain);

/* Whether the kernel of a finished call computed in `dtype`, or only moved bytes. */
bool kernel_handles(const struct evidence *evidence, enum optim_dtype dtype);
