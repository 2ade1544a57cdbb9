/* One sweep of timed calls: a single window of the profiler for all the cases. */
#pragma once

#include "base/request.h"
#include "base/timing.h"
#include "card/calls/interpreter.h"
#include "card/calls/uploads.h"

/* One implementation that is timed, and what its earlier sweeps have shown. */
struct timed_side {
    struct interpreter interpreter;
    bool is_reference; /* so it may not use the CPU, and what it cannot do is skipped */
    GArray *history;
};
void timed_side_clear(struct timed_side *side);

/* As a back end's `time`. The profiler writes below the uploads' folder. */
bool sweep_take(struct timed_side *side, struct uploads *uploads,
                const struct sweep_request *request, GArray **series, GError **err);
