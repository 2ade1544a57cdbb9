/* Times builds on the back end that measures, and checks their results once more afterwards. */
#pragma once

#include "orchestrator/gate/baseline.h"

struct contest {
    const struct build *before;
    const struct build *after; /* NULL to time one build */
    bool with_reference;
};

/* Overwrites `measurement`. A case that the baseline does not get right is not timed, and one on
 * which a build is wrong after its timing has failed. */
bool measure(const struct session *session, struct baseline *baseline, struct contest contest,
             struct measurement *measurement, GError **err);

/* The user's command fails alike for a bad build and a lost device, so before a build is blamed the
 * baseline takes one more turn. Fails unless it passes what it did in `standard`. A back end that
 * makes the calls itself has told the two apart already. */
bool measure_control(const struct session *session, const struct baseline *baseline,
                     const GArray *standard, GError **err);

/* "case 3: why", of the first that failed in `series`, or is no pass there although it is one
 * in `standard` (may be NULL). NULL if there is none. */
const char *series_failure(const GArray *series, const GArray *standard);
