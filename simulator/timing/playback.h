/* Where a call's steps go: to the replay whose findings are the evidence, and to whatever else was
 * asked for. None is kept for long, so memory does not grow with the call. */
#pragma once

#include "base/outcome.h"
#include "base/scenario.h"
#include "simulator/replay/step.h"

void playback_begin(const struct chip *chip, const struct timing_request *request);
void playback_add(const struct step *step);

/* What the steps do not say about a launch. */
struct launch_notes {
    struct launch_stats stats;
    int64_t ub_peak_bytes;
};
/* In place of playback_add, for STEP_LAUNCH_END. */
void playback_end_launch(const struct step *end, const struct launch_notes *notes);

/* The time of the launches and the host work that have ended. */
double playback_elapsed_us(void);
/* Overwrites the outcome's evidence, timeline and trace, which must own nothing. */
void playback_end(struct outcome *outcome);
