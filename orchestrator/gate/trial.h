/* Runs builds on samples, and judges each call against the standard. */
#pragma once

#include "orchestrator/gate/sample.h"
#include "orchestrator/session.h"

/* One grade for each sample of a set. */
void grades_free(GArray *grades);
typedef GArray Grades; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grades, grades_free)

enum trial_depth {
    TRIAL_QUICK,   /* time alone, in no other scenario: it may miss faults */
    TRIAL_TIME,    /* faults and time: a call that finishes passes */
    TRIAL_PROBE,   /* the same, with the set's patience and instruction limit */
    TRIAL_RESULTS, /* also compares its results */
};

/* Gives the samples from `first` on their inputs, their expected outputs and the grades of
 * `baseline` on both chips. */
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

/* Gives the samples their inputs, and calls `build` on them at the depth TRIAL_PROBE. */
GArray *trial_probe(const struct session *session, const struct build *build,
                    struct sample_set *set, GError **err);

/* How many passes may call `build` at a time: a card takes one after the other. */
int trial_jobs(const struct session *session, const struct build *build);

/* Whether the results met the standard, or came within tenfold of it. */
bool grade_is_right(const struct grade *grade);
bool grade_finished(const struct grade *grade);
bool grade_timed_out(const struct grade *grade);
/* The last line that stores to GM: the first place to look for a wrong output. */
struct location grade_last_store(const struct grade *grade);
/* Whether the call finished without a fault of severity error. */
bool grade_is_sound(const struct grade *grade);
/* The deviation that is furthest from its limit, or NULL. */
const struct deviation *grade_worst(const struct grade *grade);

/* Copies of the evidence of the calls that finished (struct evidence). */
GArray *grades_evidence(const GArray *grades);
GArray *baseline_evidence(const struct sample_set *set);
