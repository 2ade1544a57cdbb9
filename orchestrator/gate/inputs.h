/* Gives samples their values. */
#pragma once

#include "orchestrator/gate/sample.h"
#include "orchestrator/session.h"

/* Fills in the call of each sample from `first` on, from its case, fill and seed. One that the
 * reference cannot make gets a `problem`. The reference's outputs become the expected ones if they
 * are wanted, or if the operator's caller needs their shapes. */
bool inputs_make(const struct session *session, struct sample_set *set, size_t first,
                 bool wants_expected, GError **err);
/* The same, but the tensors' files may be left for stages_catch_up to make, as trials do. */
bool inputs_plan(const struct session *session, struct sample_set *set, size_t first,
                 bool wants_expected, GError **err);
