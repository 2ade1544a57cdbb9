/* When each pipe of each core was at work, in one simulated call. */
#pragma once

#include "base/evidence.h"

struct slice {
    int launch;
    int core;
    enum pipe pipe;
    struct location at;
    const char *api;
    double start_us; /* since the call began */
    double end_us;
};

struct timeline {
    GArray *slices; /* struct slice */
};
extern const struct record_type timeline_type;
