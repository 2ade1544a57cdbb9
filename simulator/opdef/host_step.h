/* Calling one of the host's functions, and learning why it failed. */
#pragma once

#include "simulator/include/optim/opdef/abi.h"

struct step_failure {
    /* To follow "it failed": the errors that it logged, else the last line that it printed, after
     * a colon; or empty. */
    const char *reason;
    struct optim_site site; /* of the first error logged, else of the function's registration */
};

bool host_step_run(const struct optim_callback *step, struct optim_node *node,
                   struct step_failure *failure);
/* The same for a function that a single call never reaches on the card, so that it may never have
 * run: if it crashes, it has only failed. */
bool host_step_try(const struct optim_callback *step, struct optim_node *node,
                   struct step_failure *failure);
