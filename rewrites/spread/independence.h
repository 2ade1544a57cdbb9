/* Whether the turns of a loop need each other for anything that is on the core. */
#pragma once

#include "rewrites/spread/outline.h"

/* Could any of its turns be left out with no effect on the others, or on what follows, except
 * through GM? */
bool turns_are_independent(const struct outline *outline, const struct visit *loop);
/* Does a stretch of the outermost loop `top`, by its accesses, read only what it has written
 * itself, or what the loop leaves alone? */
bool stretch_is_independent(const struct outline *outline, const struct visit *top, guint first,
                            guint end);
