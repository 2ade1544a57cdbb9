/* Calls whose results are to be checked. */
#pragma once

#include "base/outcome.h"
#include "base/request.h"
#include "card/calls/interpreter.h"
#include "card/calls/uploads.h"

/* As a back end's `run`. Results pass through the uploads' folder. */
bool calls_run(struct interpreter *interpreter, struct uploads *uploads,
               const struct run_request *request, const struct call *calls, size_t count,
               struct outcome *outcomes, GError **err);
