/* How much of an operator a review could read, so that it never calls clean what it has not seen.
 */
#pragma once

#include "checkers/rule.h"

/* Is it written for another chip, with no run to say otherwise? Then no rule applies. */
bool coverage_is_foreign(const struct subject *subject);

/* Could code that was not read hide something from the rule? A run makes up for that only if
 * the rule judges by the run alone. */
bool coverage_has_gap(const struct subject *subject, const struct rule *rule);
/* Could that code even make what the rule has found untrue? */
bool coverage_voids_findings(const struct subject *subject, const struct rule *rule);

/* Appends notes (struct text) that say what was not read. */
void coverage_add_notes(const struct subject *subject, GArray **notes);
