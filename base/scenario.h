/* What the timing model can be asked beyond a time: other assumptions, a timeline, a trace. */
#pragma once

#include "base/evidence.h"

enum scenario_kind {
    SCENARIO_SCALED,     /* `constant` times `factor` */
    SCENARIO_FREE_LINES, /* the calls on `lines` take no time, and move no bytes */
    SCENARIO_FREE_PIPE,  /* the same for all that runs on `pipe` */
    SCENARIO_ARITHMETIC, /* the kernel's own arithmetic, and `constant` if any, times `factor` */

    /* The effects of fixes. Without `lines`, they are about every line. */
    SCENARIO_FASTER_LINES,  /* each line's calls take its share of their time, for the same bytes */
    SCENARIO_RARER_LINES,   /* only each line's share of its calls is made; the rest are free */
    SCENARIO_VECTORISED,    /* the lines' scalar accesses, with their arithmetic, are made in bulk:
                             * whole-tile copies for GM, and vector calls of full width */
    SCENARIO_LARGER_TILES,  /* every loop makes `factor` times fewer turns, each so much longer */
    SCENARIO_MERGED_CALLS,  /* `factor` calls in a row of each of the lines become one */
    SCENARIO_CORES,         /* each launch's work is shared evenly by `factor` cores */
    SCENARIO_BYPASS_L2,     /* each line's share of its loads passes L2 by */
    SCENARIO_L2_HITS,       /* each line's share of what its loads miss is found in L2 */
    SCENARIO_ALIGNED,       /* the lines' bursts start on 512 B lines */
    SCENARIO_STAGGERED,     /* no two cores copy the same bytes at once */
    SCENARIO_SPREAD_BANKS,  /* the lines' vector calls have no bank conflicts */
    SCENARIO_KEPT_IN_UB,    /* on the lines, the scalar unit never waits for a result: an element
                             * access becomes a vector call of one repeat */
    SCENARIO_EXACT_WAITS,   /* the lines' barriers and flags are gone, and every instruction waits
                             * for just those whose UB it shares */
    SCENARIO_SECOND_BUFFER, /* the same for all lines, and what is copied has twice the buffers */
};

/* The same instructions, replayed under another assumption. */
struct scenario {
    const char *name; /* the asker's own; it comes back in the evidence */
    enum scenario_kind kind;
    const char *constant; /* a key of the chip's model; NULL for every uncalibrated one at once */
    double factor;
    GArray *lines;  /* struct location */
    GArray *shares; /* double, from 0 to 1, for each of `lines`; without them each has `factor` */
    enum pipe pipe;
};
extern const struct record_type scenario_type;

/* A name that follows from all else that it holds, and starts with that of its kind. */
const char *scenario_name(const struct scenario *scenario);

/* All zero asks for a call with its data and every check, and for the evidence alone. */
struct timing_request {
    /* No data is moved and no result is given, and faults may be missed. A call whose course
     * depends on data is made in full instead, so the evidence is the same either way. */
    bool only;
    bool habits;              /* look for them */
    GArray *scenarios;        /* struct scenario */
    int timeline_slices;      /* the most that the outcome's timeline may have; 0 for none */
    const char *trace_folder; /* absolute. Each call leaves its trace there, for a fit */
};
extern const struct record_type timing_request_type;
