/* What a project makes of the rule base: rules of its own, and tuning of ours. Nothing here can
 * weaken a guard. */
#pragma once

#include "checkers/rule.h"

#define TEAM_FOLDER "optim-rules"

/* Adds the rules of the project at `root`, and applies `settings`: optim.yaml's `rules:`, or NULL.
 */
bool team_apply(struct rule_base *rules, const char *root, const struct node *settings,
                GError **err);

/* Appends notes (struct text) that name the tuned rules, and those that are off unless `only`
 * (rule ids) chooses the rules instead. */
void team_add_notes(const struct rule_base *rules, const GArray *only, GArray **notes);
