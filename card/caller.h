/* Calls and times an installed operator, in one far process that lasts until its first fault.
 *
 * What is the operator's doing is an outcome. What is the environment's is an error. Safe on any
 * thread: all the callers of a card take turns.
 *
 * If the operator's fault leaves the card out of order, its own caller goes on answering caller_run
 * with that fault, so that the verdict can be journalled. Every other use of the card fails. */
#pragma once

#include "base/outcome.h"
#include "card/install/install.h"

struct caller;

/* Starts the process, loads the operator and checks the digests of its libraries. One that does not
 * load, or is not registered, is STATUS_BAD_INPUT; a wrong library is STATUS_ENVIRONMENT. */
struct caller *caller_open(const struct installation *installation, GError **err);
void caller_close(struct caller *caller); /* takes NULL */

/* As a back end's `run`. A call whose arguments have the forms of a case that has been timed is
 * made on the very tensors that were timed, so that an answer cached by address shows. */
bool caller_run(struct caller *caller, const struct run_request *request, const struct call *calls,
                size_t count, struct outcome *outcomes, GError **err);

/* As a back end's `time`. A case that has failed is not tried again. What keeps the reference from
 * being timed makes its cases CASE_SKIP. */
bool caller_time(struct caller *caller, const struct sweep_request *request, GArray **series,
                 GError **err);

/* Fails, with the advice to resume later, if the card is out of order. It touches nothing. */
bool card_check_order(const struct card *card, GError **err);
