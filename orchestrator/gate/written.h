/* A reference returns an operator's results and then the arguments that it writes, and there is
 * more than one fair way to count those. */
#pragma once

#include "orchestrator/gate/sample.h"

/* Lines the reference's tensors up with the results of the baseline's call. It may repeat an
 * argument that the operator returns, or leave out those that the schema marks as written and that
 * the baseline leaves alone: they are then expected to stay as they are. */
void written_align(struct sample *sample);
