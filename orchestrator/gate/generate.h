/* Perf cases for an operator that has none. */
#pragma once

#include "orchestrator/session.h"

enum { GENERATED_CASES = 8 };

/* Guesses the operator's arguments from its schema, and keeps the guesses that `baseline` accepts
 * and gets right. Returns the text of a cases file with eight or more cases. */
GBytes *cases_generate(const struct session *session, const struct build *baseline, GError **err);
