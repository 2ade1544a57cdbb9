/* What ties an operator to its number of cores, however well it splits its work. */
#pragma once

#include "rewrites/cores/count.h"

/* Might it compute something else on more or fewer cores? So it may if cores wait for each other,
 * add into one place, have a place of their own whatever their number, or drive the cube. */
bool cores_are_tied(const struct core_count *count, const struct source_model *model);
/* Has it a table with an entry for each core, or work for a certain core other than the first? */
bool cores_are_numbered(const struct core_count *count, const struct source_model *model);
