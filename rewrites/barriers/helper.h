/* The function through which new code sets a flag and waits for it, with a fetched event id. */
#pragma once

#include "checkers/source/edit.h"

/* Its name for each of `users` (const struct syntax *, in source order), keyed by the user. It
 * takes one that the operator has, and else writes as few as can be. */
GHashTable *flag_helpers(struct edits *edits, const GPtrArray *users);
