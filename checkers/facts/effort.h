/* How often a place of the kernel runs, guessed from the source. The guess only chooses among
 * places, and is never shown. */
#pragma once

#include "checkers/facts/elements.h"

/* Keeps what effort_runs() has worked out. Free it with g_hash_table_unref(). */
GHashTable *effort_memo(void);
/* By its busiest chain of callers. A loop counts for the turns that the source allows it, and as
 * a long one if the caller sizes it; a remainder, one of two branches and a fallback count for
 * less. */
double effort_runs(GHashTable *memo, const struct syntax *node);

/* Sorts nodes (const struct syntax *): the busiest first, and else as they were. */
void sort_busiest_first(GPtrArray *nodes);
/* looped_accesses() in that order. */
GArray *busiest_accesses(const struct source_model *source);

/* "for (; k + 3 < n; k += 4)", with a `k` that starts at 0. */
bool loop_is_unrolled(const struct syntax *loop);
/* Does every way to the node ask for one particular size, as "if (columns == 512)" does? */
bool needs_one_size(const struct syntax *node);
