/* The review: every rule of the rule base against one operator, stage by stage. */
#pragma once

#include "checkers/subject.h"

/* The rules and guards of rules/. */
struct rule_base;

struct rule_base *rule_base_load(GError **err);
/* With the team's own rules from the project at `root`, and tuned by `settings`: the `rules:` of
 * its optim.yaml, or NULL. */
struct node;
struct rule_base *rule_base_load_for(const char *root, const struct node *settings, GError **err);
void rule_base_free(struct rule_base *rules);
/* Fails, suggesting near ids, unless `id` is a rule's. */
bool rule_base_check_id(const struct rule_base *rules, const char *id, GError **err);
/* The short name of a rule or guard; no text for an unknown id. */
struct text rule_title(const struct rule_base *rules, const char *id);

/* Where an expected gain comes from. */
enum basis {
    BASIS_NONE,
    BASIS_WHAT_IF,  /* the operator's own instructions, replayed as if they were mended */
    BASIS_SCREENED, /* optim's own fix, built and timed in the simulator */
};
extern const char *const basis_names[];

struct finding {
    const char *rule;
    struct location at;
    struct text title;
    struct text message;     /* the fact, from the source or the evidence */
    struct text advice;      /* what to change */
    double expected_speedup; /* of the whole operator, geometric mean over cases; NaN if unknown */
    enum basis basis;
    const char *excerpt; /* the source at `at`: one to three whole lines of valid UTF-8; or NULL */
    GArray *also;        /* struct location: the other places that are folded into it */
    const char *page;    /* "docs/rules/<stage>.md#<anchor>", below paths_data(); or NULL */
    const char *waiver;  /* if it is suppressed: the comment's reason, or "" */
    bool is_minor;       /* out of sight unless its gain is known */
    bool has_gap;        /* code that was not read may hold more of it */
    bool is_fixable;     /* one of optim's rewrites applies to it in this operator */
    double fix_speedup;  /* of that rewrite, if it was built and timed; else 0 */
};

struct review {
    GArray *findings; /* struct finding: largest expected gain first, unknown ones last */
    /* Rule ids. Every rule that was asked for has a finding or is in one of these. */
    GArray *clean;
    GArray *not_applicable;
    GArray *unknown;
    /* struct finding: those that are out of sight. Their rules are listed as clean, or as unknown
     * if the gain is, or if there is a gap. */
    GArray *negligible;
    GArray *suppressed;    /* by a comment */
    GArray *breaches;      /* struct finding: guards that the code breaks as it stands */
    GArray *notes;         /* struct text: what design.md says, and what could not be checked */
    GArray *disagreements; /* struct disagreement (design_review.h): design.md against the code */
};
extern const struct record_type review_type;

/* `only` and `skip` are lists of rule ids; an empty `only` means all, and no finding of a rule that
 * it names is minor. Overwrites `review`. */
void review_run(struct review *review, const struct rule_base *rules, const struct subject *subject,
                const GArray *only, const GArray *skip);
/* Sorts the findings, and moves each to where its gain now puts it: in `findings`, in `negligible`,
 * or only in a list of ids. For whoever changes a gain. */
void review_rank(struct review *review, const struct rule_base *rules);
/* Adds a breach for each guard that an error among `faults` (struct fault) breaks. */
void review_add_faults(struct review *review, const struct rule_base *rules, const GArray *faults);
