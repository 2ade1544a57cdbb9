/* The timing model: replays the event stream as it comes, and sums it up as evidence. */
#pragma once

#include "base/chip.h"
#include "simulator/device/event.h"

void timing_begin(const struct chip *chip);
void timing_observe(const struct event *event);
/* The same, for an event that is known to be an EVENT_SCALAR in that space. */
void timing_observe_scalar_gm(const struct event *event);
void timing_observe_scalar_ub(const struct event *event);
/* The time of the launches and the host work that have ended. */
double timing_elapsed_us(void);
/* Overwrites `evidence`, which must own nothing. */
void timing_end(struct evidence *evidence);
