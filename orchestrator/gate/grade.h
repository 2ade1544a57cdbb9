/* What a grade says, and how a call gets one. */
#pragma once

#include "orchestrator/gate/sample.h"
#include "orchestrator/session.h"

/* One grade for each sample of a set. */
void grades_free(GArray *grades);
typedef GArray Grades; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grades, grades_free)

/* Compares the results of a call that has passed so far with the expected ones. `baseline`, the
 * grade of the baseline's same call, may widen the limits, and may be NULL. */
bool grade_judge(const struct session *session, const struct sample *sample, struct grade *grade,
                 const struct grade *baseline, GError **err);

bool outcome_timed_out(const struct outcome *outcome);
/* Whether the results met the standard, or came within tenfold of it. */
bool grade_is_right(const struct grade *grade);
bool grade_finished(const struct grade *grade);
bool grade_timed_out(const struct grade *grade);
/* The last line that stores to GM: the first place to look for a wrong output. */
struct location grade_last_store(const struct grade *grade);
/* Whether the call finished without a fault of severity error. */
bool grade_is_sound(const struct grade *grade);
/* Sound, and within the standard. */
bool grade_is_flawless(const struct grade *grade);
/* The deviation that is furthest from its limit, or NULL. */
const struct deviation *grade_worst(const struct grade *grade);

/* Copies of the evidence of the calls that finished (struct evidence). */
GArray *grades_evidence(const GArray *grades);
GArray *baseline_evidence(const struct sample_set *set);
