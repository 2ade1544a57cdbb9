/* The general knob search: any integer constant that flows to tiling may be tuned.
 *
 * It leaves two things to other rewrites: a core count that no platform query bounds, and the
 * number of slots of a queue. */
#pragma once

#include "rewrites/rewrites.h"

/* Appends an idea (struct idea) for each constant or pair worth trying, the most promising first.
 */
void knobs_find(GArray **ideas, const struct subject *subject, const struct review *review);
/* Whether it has any constant to try. */
bool knobs_exist(const struct subject *subject);
