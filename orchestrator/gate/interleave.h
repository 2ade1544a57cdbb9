/* Takes a measurement: its sides in turn, forward and then in reverse, so that drift falls on all.
 */
#pragma once

#include "base/timing.h"

enum side_role { ROLE_BEFORE, ROLE_AFTER, ROLE_REFERENCE, ROLE_COUNT };

struct interleaving {
    struct timing_settings settings;
    bool has_role[ROLE_COUNT]; /* ROLE_BEFORE always */
    /* One side's turn, as a back end's `time`. */
    bool (*turn)(void *context, enum side_role role, int samples, GArray **series, GError **err);
    void *context;
};

/* Overwrites `measurement`. Its series have the same cases in the same order: those of
 * ROLE_BEFORE's first turn. A case that fails in any turn, or is missing from one, is a failure for
 * good, and one that ROLE_AFTER newly fails ends the measurement early. A reference that gives no
 * series is left out. If turns give fewer samples than they are asked for, sweeps are added until
 * the number is made up. Shows how far the current step has come. */
bool interleave(const struct interleaving *interleaving, struct measurement *measurement,
                GError **err);
