/* What the files of `optim rules` share. */
#pragma once

#include "orchestrator/commands/commands.h"
#include "orchestrator/report/rules.h"

/* What was asked for: one rule, one stage, or all. */
struct selection {
    const struct rule_base *rules;
    const struct rule *rule;
    enum stage stage; /* STAGE_COUNT for all */
    const char *root;
    enum language language;
};

static inline bool has_stage(const struct selection *selection, enum stage stage)
{
    return selection->stage == STAGE_COUNT || selection->stage == stage;
}

/* rules_test.c: runs the examples of the selected rules. */
bool rules_test(const struct selection *selection, cJSON *json, struct document *document,
                enum status *status, GError **err);
