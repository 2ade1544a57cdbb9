/* Kernels that run on one core, or do the same on each. */
#pragma once

#include "rewrites/cores/count.h"
#include "rewrites/spread/nest.h"

/* Does it ask for its core only to stop all but the first, or for the offset of its only block? */
bool ignores_its_core(const struct outline *outline);
/* Is a fixed count spelled one way, and used for nothing but launches? */
bool is_plain_launch(const struct core_count *count);

/* Lets every core run. A count that is fixed below `cores` becomes the platform's, but no more
 * than `nests` (struct nest) have turns for, if the host has a name for those. */
bool launch_all_cores(struct patch *patch, const struct outline *outline, struct core_count count,
                      const GArray *nests, bool has_tail, int cores);
