/* Times a build on samples without checking it, and if it can, without making their values. */
#pragma once

#include "orchestrator/gate/sample.h"
#include "orchestrator/session.h"

/* In place of trial_establish, for a set whose `timing.only` is set: gives each sample its call and
 * an unjudged grade on the chip that times are for. Tensors have no path, unless values steer the
 * build's course or the reference has a say in the calls. */
bool time_alone(const struct session *session, const struct build *build, struct sample_set *set,
                GError **err);
