/* What the timing model can be asked beyond a time: other assumptions, a timeline, a trace. */
#pragma once

#include "base/evidence.h"

enum scenario_kind {
    SCENARIO_SCALED,     /* `constant` times `factor` */
    SCENARIO_FREE_LINES, /* the calls on `lines` take no time, and move no bytes */
    SCENARIO_FREE_PIPE,  /* the same for all that runs on `pipe` */
    SCENARIO_ARITHMETIC, /* the kernel's own arithmetic, and `constant` if any, times `factor` */
};

/* The same instructions, replayed under another assumption. */
struct scenario {
    const char *name; /* the asker's own; it comes back in the evidence */
    enum scenario_kind kind;
    const char *constant; /* a key of the chip's model; NULL for every uncalibrated one at once */
    double factor;
    GArray *lines; /* struct location */
    enum pipe pipe;
};
extern const struct record_type scenario_type;

/* All zero asks for a call with its data and every check, and for the evidence alone. */
struct timing_request {
    /* No data is moved and no result is given, and faults may be missed. A call whose course
     * depends on data is made in full instead, so the evidence is the same either way. */
    bool only;
    GArray *scenarios;        /* struct scenario */
    int timeline_slices;      /* the most that the outcome's timeline may have; 0 for none */
    const char *trace_folder; /* absolute. Each call leaves its trace there, for a fit */
};
extern const struct record_type timing_request_type;
