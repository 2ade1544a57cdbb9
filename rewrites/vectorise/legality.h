/* Whether a nest still computes the same once its turns go in step. */
#pragma once

#include "rewrites/vectorise/nest.h"

/* Is all that a turn runs in plain sight, with no #if, overload or wait for another core in it? */
bool loop_is_plain(const struct syntax *loop);
/* Can no lane see, or overwrite, what another writes? */
bool nest_is_legal(const struct nest *nest);

/* The GM that a nest copies from or to. */
uint64_t nest_copied_memory(const struct nest *nest);
/* The GM that the kernel writes, that some of `nests` copy, and that the scalar unit still reaches
 * through its cache. The card does not keep the two consistent. */
uint64_t mixed_memory(const struct kernel *kernel, const GPtrArray *nests);
/* Is every call of the function written out in one of them? */
bool is_absorbed(const struct symbol *function, const GPtrArray *nests);
