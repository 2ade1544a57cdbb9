/* The conditions under which a baseline was measured, and whether they still hold. */
#pragma once

#include "orchestrator/record/run.h"

/* Overwrites `conditions` with today's. `source_tree` is the snapshot's. */
void conditions_take(struct conditions *conditions, const struct session *session,
                     const char *source_tree, GBytes *cases_text);

/* What makes the baseline of `old` stale for `new`; no text if nothing does. */
struct text conditions_differ(const struct run *old, const struct run *new);

/* That of a cases file; NULL for none. */
const char *conditions_digest(GBytes *bytes);
