/* The user's own knobs. `stated` is a list of struct stated_knob. */
#pragma once

#include "rewrites/rewrites.h"

/* Each must name one number of the source. The error is bad input, at the knob's own line. */
bool stated_knobs_check(const struct source_model *source, const GArray *stated, GError **err);
/* Puts their ideas first in `ideas`, in place of those that the knob search has for the same
 * constants. A knob that a rewrite has since removed is passed over. */
void stated_knobs_offer(GArray *ideas, const struct subject *subject, const GArray *stated);
