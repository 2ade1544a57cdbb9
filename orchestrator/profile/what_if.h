/* What a call would take if some lines, or a pipe, were free: a second pass in the simulator, which
 * replays the call's instructions once for each scenario. It is a bound on what a change to them
 * can gain in the model, and no prediction of any change. */
#pragma once

#include "orchestrator/gate/sample.h"
#include "orchestrator/session.h"

/* Each adds a scenario to the request, and returns its name. Lines are as evidence gives them. The
 * request is a record: see timing_request_type. */
const char *what_if_lines_free(struct timing_request *request, const struct location *lines,
                               size_t count);
const char *what_if_pipe_free(struct timing_request *request, enum pipe pipe);

/* Calls the simulator's `build` for time alone, on the sample at `index`, which has its inputs. The
 * request may ask for a timeline too. Clear the outcome either way. Any thread. */
bool what_if_replay(const struct session *session, const struct build *build,
                    const struct sample_set *set, guint index, struct timing_request request,
                    struct outcome *outcome, GError **err);

/* The outcome's own time over that in the scenario; NaN for NULL, or if the call did not finish. */
double what_if_speedup(const struct outcome *outcome, const char *name);
