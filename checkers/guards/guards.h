/* Guards: what no change may add, however fast it is. */
#pragma once

#include "base/fault.h"
#include "checkers/review.h"

struct guard_input {
    const struct subject *before;
    const struct subject *after; /* with evidence, once it has run: the same cases as `before` */
    const GArray *changed_paths; /* strings, from the project root */
    const char *folder;          /* the operator's, from the project root */
    bool awaits_build; /* unread code is let through for now: a compiler tells a mistake better */
};

/* The breaches (struct finding) that `after` has and `before` has not; NULL if none. Without
 * evidence only the source is judged, so the gate asks again once the change has run. */
GArray *guards_judge(const struct rule_base *rules, const struct guard_input *input);

/* The guard that a fault breaks, or NULL. */
const struct rule *guard_of_fault(const struct rule_base *rules, const struct fault *fault);
/* Gives each of a list of struct fault its `guard`. */
void guards_name_faults(const struct rule_base *rules, GArray *faults);
