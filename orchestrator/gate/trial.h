/* Runs builds on samples, and judges each call against the standard. Grades come from the
 * cache where all that they depend on is the same. */
#pragma once

#include "orchestrator/gate/grade.h"

enum trial_depth {
    TRIAL_TIME,    /* faults and time: a call that finishes passes */
    TRIAL_PROBE,   /* the same, with the set's patience and instruction limit */
    TRIAL_RESULTS, /* also compares its results */
};

/* Gives the samples from `first` on their inputs and expected outputs, unless they have them, and
 * the grades of `baseline` on both chips. That must outlive the set. */
bool trial_establish(const struct session *session, const struct build *baseline,
                     struct sample_set *set, size_t first, GError **err);

/* Calls `build` on every sample, in one process, on the back end's chip number `chip`. The samples
 * need inputs, and for TRIAL_RESULTS must be established. Any thread. */
GArray *trial_run(const struct session *session, const struct build *build,
                  const struct sample_set *set, int chip, enum trial_depth depth, GError **err);

/* The same at the depth TRIAL_TIME, on the chip that times are for, with the set's instruction
 * limit and with `timing` in place of the set's. The samples need not be established. */
GArray *trial_time(const struct session *session, const struct build *build,
                   const struct sample_set *set, struct timing_request timing, GError **err);

/* For time alone, also in `scenarios` (may be NULL), and within the effort that a change is
 * allowed. It may miss faults. */
GArray *trial_quick(const struct session *session, const struct build *build,
                    const struct sample_set *set, GArray *scenarios, GError **err);

/* Gives the samples their inputs, and calls `build` on them at the depth TRIAL_PROBE. */
GArray *trial_probe(const struct session *session, const struct build *build,
                    struct sample_set *set, GError **err);

/* How many passes may call `build` at a time: a card takes one after the other. */
int trial_jobs(const struct session *session, const struct build *build);
