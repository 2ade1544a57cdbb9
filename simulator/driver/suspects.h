/* Settles whether uninitialised data has reached a result: it has if the result changes with the
 * poison. simulator/faults/undefined.h tells how a result comes to be suspected. */
#pragma once

#include "base/outcome.h"
#include "base/request.h"

struct program;

/* Makes calls, and leaves their suspicions as they are. */
typedef bool run_function(const struct program *program, const struct run_request *request,
                          const struct call *calls, size_t count, struct outcome *outcomes,
                          GError **err);

/* Repeats the calls that have a suspicion. Each then becomes a plain fault, or is dropped. An error
 * leaves the outcomes empty. */
bool suspects_settle(run_function *run, const struct program *program,
                     const struct run_request *request, const struct call *calls, size_t count,
                     struct outcome *outcomes, GError **err);
