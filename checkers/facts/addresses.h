/* Where in GM a copy goes, as far as the source shows. `global` is a global tensor's expression,
 * such as "xGm[offset]". */
#pragma once

#include "checkers/facts/ascendc.h"

/* The pointer that the tensor's one SetGlobalBuffer gives it; NULL if there is none, or several. */
const struct syntax *address_binding(const struct syntax *global);
/* Are they the same variable, or two that are bound alike? Either may be NULL. */
bool is_same_global(const struct symbol *a, const struct symbol *b);
/* Is SetL2CacheHint called on it? */
bool has_cache_hint(const struct syntax *global);

/* May it differ between the turns of `loop`, apart from the loops inside that? */
bool address_moves_in(const struct syntax *global, const struct syntax *loop);
/* May it differ between cores? */
bool address_follows_core(const struct syntax *global);
/* Is it in the framework's workspace? */
bool address_is_workspace(const struct syntax *global);

/* Is it always a multiple of `bytes` from the start of its argument? */
bool address_is_aligned(const struct syntax *global, int64_t bytes);
/* A fixed number of bytes by which it moves from turn to turn or from core to core, and which is no
 * multiple of `bytes`; or 0. */
int64_t address_odd_step(const struct syntax *global, int64_t bytes);

/* Does the copy move one row of the caller's tensor, whose shape alone decides its length? */
bool gm_copy_is_row(const struct gm_copy *copy);
