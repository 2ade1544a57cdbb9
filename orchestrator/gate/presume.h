/* A slow baseline is most of an exam's cost. Where it has got a case right before, and a reference
 * says what to expect of new values, it is presumed to get those right too, and is not called. That
 * can only ask too much of a change, so an objection that rests on it must be checked without. */
#pragma once

#include "orchestrator/gate/sample.h"

/* Adds to `proofs` (struct proof) the set's cases that the baseline was called on and got right,
 * with no error on either chip. */
void presume_learn(GArray **proofs, const struct sample_set *set);
void presume_forget(GArray **proofs);

/* Gives the baseline's grades to those samples, from `first` on, that have a proof. They must have
 * their expected values. */
void presume(const GArray *proofs, struct sample_set *set, size_t first);
