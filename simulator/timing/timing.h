/* The timing model: turns the event stream into steps (replay/step.h), replays them as they come,
 * and sums that up as evidence. */
#pragma once

#include "base/outcome.h"
#include "base/scenario.h"
#include "simulator/device/event.h"

/* What the request points to must last until the end. */
void timing_begin(const struct chip *chip, const struct timing_request *request);
void timing_observe(const struct event *event);
/* The same, for an event that is known to be an EVENT_SCALAR in that space. */
void timing_observe_scalar_gm(const struct event *event);
void timing_observe_scalar_ub(const struct event *event);
/* The time of the launches and the host work that have ended. */
double timing_elapsed_us(void);
/* Overwrites the outcome's evidence, timeline and trace, which must own nothing. */
void timing_end(struct outcome *outcome);
