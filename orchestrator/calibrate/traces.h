/* Simulates each call of a table once, and keeps its trace in the cache. */
#pragma once

#include "orchestrator/calibrate/operators.h"
#include "simulator/replay/trace.h"

struct traced_call {
    struct trace *trace; /* NULL if there is a problem */
    const char *problem;
    double roofline_us;
};

/* Fills one of `calls` for each of the group's cases. What the simulator cannot build or run is a
 * call's problem, and no error. Faults that let a call finish are passed over: they are no concern
 * of its time. */
bool traces_make(const struct row_group *group, const struct config *config, enum language language,
                 struct traced_call *calls, GError **err);
