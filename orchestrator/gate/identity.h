/* What the keys of remembered results are made of. Each function gives NULL for something whose
 * results may not be remembered. Any thread. */
#pragma once

#include "orchestrator/session.h"

/* All that turns a case into values: the schema, the reference and how it is bound. */
const char *identity_of_values(const struct session *session);
/* All that turns values into grades: the build, its chips and the standard. */
const char *identity_of_calls(const struct session *session, const struct build *build);

/* It has given two answers to one question. From now on its identity is NULL, in every run. */
void identity_revoke(const char *identity);
