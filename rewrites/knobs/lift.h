/* Takes the values of an idea's knobs out of its source, so that one compile serves them all. */
#pragma once

#include "base/request.h"
#include "checkers/source/model.h"

/* `after` is `before` with an idea rendered for `values` (int64_t). Returns the changes to `after`
 * (struct file_change) that put OPTIM_KNOB in place of each new definition of one of those, and
 * of each number that has changed in a file where nothing else has; and
 * overwrites `knobs` with what they stand for. NULL if there is none that can be left to run time.
 * A slot count in the same file goes with them, so that double buffering needs no compile either.
 *
 * The result is for timing in the simulator only, and may still fail to compile. */
GArray *knobs_lift(const struct source_model *before, const struct source_model *after,
                   const GArray *values, struct build_knobs *knobs);
/* Whether kernel code reads one of those. */
bool knobs_reach_kernel(const struct build_knobs *knobs);
