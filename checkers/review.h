/* The review: every rule of the rule base against one operator, stage by stage. */
#pragma once

#include "checkers/subject.h"

/* The rules and guards of rules/. */
struct rule_base;

struct rule_base *rule_base_load(GError **err);
void rule_base_free(struct rule_base *rules);
/* Fails, suggesting near ids, unless `id` is a rule's. */
bool rule_base_check_id(const struct rule_base *rules, const char *id, GError **err);
/* The short name of a rule or guard; no text for an unknown id. */
struct text rule_title(const struct rule_base *rules, const char *id);

struct finding {
    const char *rule;
    struct location at;
    struct text title;
    struct text message;     /* the fact, from the source or the evidence */
    struct text advice;      /* what to change */
    double expected_speedup; /* of the whole operator, geometric mean over cases; NaN if unknown */
};

struct review {
    GArray *findings; /* struct finding: largest expected gain first, unknown ones last */
    /* Rule ids. Every rule that was asked for has a finding or is in one of these. */
    GArray *clean;
    GArray *not_applicable;
    GArray *unknown;
    GArray *breaches; /* struct finding: guards that the code breaks as it stands */
    GArray *notes;    /* struct text: what design.md says, and where the code differs from it */
};
extern const struct record_type review_type;

/* `only` and `skip` are lists of rule ids; an empty `only` means all. Overwrites `review`. */
void review_run(struct review *review, const struct rule_base *rules, const struct subject *subject,
                const GArray *only, const GArray *skip);
/* Adds a breach for each guard that an error among `faults` (struct fault) breaks. */
void review_add_faults(struct review *review, const struct rule_base *rules, const GArray *faults);
