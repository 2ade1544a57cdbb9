/* The report of a card's profiler files, for people and as JSON. */
#pragma once

#include "card/profiler/bottleneck.h"
#include "checkers/review.h"
#include "orchestrator/report/document.h"

#include <cJSON.h>

struct profile_report {
    const struct card_profile *profile;
    const GArray *clues; /* struct clue */
    const struct rule_base *rules;
    const char *path; /* as it was given */
    const char *root; /* paths below this folder are shown from it */
};

void report_profile_files(struct document *document, const struct profile_report *report);
/* The part of it that tells what was measured of each leading kernel, and what that suggests. */
void add_profile_clues(struct document *document, const struct profile_report *report);
void json_add_profile_files(cJSON *object, const struct profile_report *report,
                            enum language language);

/* What the two share. */
struct location profile_report_place(const char *root, struct location at);
/* A new list of the ids of the rules that bear on a clue and that the rule base has. */
GArray *profile_report_rules(const struct profile_report *report, const struct clue *clue);
