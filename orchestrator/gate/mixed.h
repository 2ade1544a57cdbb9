/* Shapes in which all sizes differ from the user's at once. They only test changes: a loop that is
 * shared or vectorised may be over any size, and its mistakes hide where two are equal or one is 1.
 */
#pragma once

#include "orchestrator/gate/variants.h"

/* `perf` holds the user's cases, established; the request's evidence is the candidate's on those.
 */
void mixed_add(struct sample_set *set, const struct variant_request *request,
               const struct sample_set *perf);
