/* Perf cases for an operator that has none. */
#pragma once

#include "orchestrator/session.h"

/* Guesses the operator's arguments from its schema and its host's checks, and keeps the guesses
 * that `baseline` accepts and gets right. Returns the text of a cases file. */
GBytes *cases_generate(const struct session *session, const struct build *baseline, GError **err);
