/* Precision cases for the paths that the user's own cases may never take. */
#pragma once

#include "orchestrator/gate/domain.h"

/* Appends samples of the kind SAMPLE_UNUSUAL. */
void unusual_add(struct sample_set *set, const struct session *session, const struct domain *domain,
                 uint64_t seed);
