/* Perf cases for an operator whose reference is a KernelBench Model. */
#pragma once

#include "orchestrator/session.h"

/* The text of a cases file. Its first case has the Model's own shapes, unless they are too large to
 * simulate and `baseline` takes smaller ones; the others are somewhat smaller. */
GBytes *model_cases_generate(const struct session *session, const struct build *baseline,
                             GError **err);

/* Gives those of the user's cases (struct case_spec) that lack them a mapping and inputs. */
bool model_cases_adopt(const struct session *session, const struct build *baseline, GArray *cases,
                       GError **err);
