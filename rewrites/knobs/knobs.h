/* The general knob search: any integer constant that flows to tiling may be tuned.
 *
 * It leaves two things to other rewrites: a core count that no platform query bounds, and the
 * number of slots of a queue. */
#pragma once

#include "rewrites/rewrites.h"

/* Appends an idea (struct idea) for each constant or pair worth trying, the most promising first.
 */
void knobs_find(GArray **ideas, const struct subject *subject, const struct review *review);
/* Without probing any value: is the rule about tiles, and is there a constant to try? */
bool knobs_might_serve(const struct subject *subject, const char *rule);
