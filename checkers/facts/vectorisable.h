/* Whether vector calls could do what a loop over elements does. */
#pragma once

#include "checkers/facts/elements.h"

/* Can the vector unit work on one of these dtypes (as type_dtypes gives them), after a Cast if need
 * be? Unknown ones may suit it. */
bool dtypes_suit_vectors(unsigned dtypes);

/* False for a scatter, a search, a sort, a scan, a move between unaligned places, and a loop over
 * 64-bit elements only. */
bool loop_is_vectorisable(const struct syntax *loop);

/* Is the access sure to read or fill a whole tile of the operator's data? Not so one that builds a
 * table, pads, or stands in for vector calls in a special case. */
bool walks_a_tile(const struct looped_access *looped);

/* Does its loop take a few elements at a time? So it does with less than a block, and with the rows
 * of a square matrix, which is small to lie in UB, unless they start on blocks. */
bool walks_short_rows(const struct element_access *access);
/* Does it stand after a branch that does the work with vector calls, and returns? */
bool follows_vector_path(const struct syntax *node);

/* Does rule 2.5 or 3.6 ask for the loop to be written afresh? */
bool is_condemned_loop(const struct syntax *loop);
