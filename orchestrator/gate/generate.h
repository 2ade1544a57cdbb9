/* Perf cases for an operator that has none. */
#pragma once

#include "base/random.h"
#include "orchestrator/session.h"

/* Guesses the operator's arguments from its schema and its host's checks, and keeps the guesses
 * that `baseline` accepts and gets right. Returns the text of a cases file. */
GBytes *cases_generate(const struct session *session, const struct build *baseline, GError **err);

/* Gives the seed of each case of a file in turn. */
struct random case_seeds(const struct session *session);
/* The one for that place in the file. */
uint64_t generated_case_seed(const struct session *session, guint place);
