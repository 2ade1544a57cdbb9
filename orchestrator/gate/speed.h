/* The performance step of the gate: is one list of times really better than another? */
#pragma once

#include "base/evidence.h"
#include "workspace/config.h"

enum speed_verdict {
    SPEED_FASTER,
    SPEED_NO_GAIN,
    SPEED_REGRESSION,
    SPEED_NEEDS_CARD, /* faster, but not in every scenario */
};

struct speed {
    enum speed_verdict verdict;
    double speedup; /* old time over new, geometric mean over the cases */
    int faster;     /* cases */
    int slower;
    /* The one that is slower beyond both limits by most, else -1. A loss that may be noise is named
     * only for want of another, and the verdict is then SPEED_NO_GAIN. */
    int regressed_case;
    /* For SPEED_NEEDS_CARD: the scenario with the lowest mean of those in which it would not be
     * kept. `regressed_case` is that scenario's too. */
    const char *doubt;
    double doubted_speedup;
};

/* One case. It is left out if either time is NaN. */
struct time_change {
    double before_us;
    double after_us;
    bool may_be_noise; /* so a loss, while it bars a gain, is not called a regression */
};

/* Whether it is slower beyond both limits. */
bool speed_regresses(const struct time_change *change, const struct gate_limits *limits);

/* The part of the rule that is the same for every clock, on a list of struct time_change. Whether a
 * gain is large or sure enough is left to the caller. */
struct speed speed_of_changes(const GArray *changes, const struct gate_limits *limits);

/* The rule for simulated times. `before` and `after` are lists of struct evidence, for the same
 * cases. A gain must hold in each scenario that both have a time for (doubts.h). */
struct speed speed_judge(const GArray *before, const GArray *after,
                         const struct gate_limits *limits);

/* Old time over new. Two times of zero are equal. */
double speed_ratio(double before_us, double after_us);
double speed_mean(const GArray *before, const GArray *after);

/* A simulated gain below this is within the model's error, and is called probable. */
#define SPEED_CERTAIN_FROM 1.10
