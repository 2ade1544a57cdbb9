/* One rule or guard, as its file in rules/ describes it. docs/rules.md has the format. */
#pragma once

#include "base/yaml_file.h"
#include "checkers/review.h"

/* In the order of a review. The names are those of the folders in rules/. */
enum stage {
    STAGE_TILING,
    STAGE_DATACOPY,
    STAGE_API,
    STAGE_MEMORY,
    STAGE_PIPELINE,
    STAGE_GUARDS,
    STAGE_COUNT
};
extern const char *const stage_names[];

/* What a rule's pattern is matched against. */
enum pattern_target { TARGET_KERNEL, TARGET_HOST, TARGET_CHANGED_PATHS };

struct rule {
    const char *id;
    enum stage stage;
    struct text title;
    struct text advice;
    const char *page; /* its section of the docs; NULL for a team's rule */
    int priority;     /* 1 to 100: the order of findings whose gain is unknown */
    bool is_minor;    /* not worth a reader's time unless its gain is known */
    const struct check_type *check;
    struct pattern *pattern; /* only with the pattern check */
    enum pattern_target target;
    GArray *faults;    /* a guard's rows of guards/fault_table.h */
    struct node *file; /* all of it: messages, thresholds, sources and examples are read here */
};

struct rule_base {
    GArray *rules; /* struct rule: by stage, then by the numbers in the id */
    double negligible_percent;
};

/* The rule or guard with that id, or NULL. */
const struct rule *rule_find(const struct rule_base *rules, const char *id);

/* What a finding's gain makes of it. */
enum weight { WEIGHT_NONE, WEIGHT_NEGLIGIBLE, WEIGHT_SHOWN };
enum weight finding_weight(const struct rule_base *rules, const struct finding *finding);

/* The review by one rule of a piece of code, which need not be a whole operator. Overwrites
 * `review`. */
void review_run_one(struct review *review, const struct rule_base *rules, const struct rule *rule,
                    const struct subject *subject);

/* Reads the rule file at `path`, which lies in the folder of `stage`. Clear `rule` either way. */
bool rule_load(struct rule *rule, const char *path, enum stage stage, GError **err);
void rule_clear(struct rule *rule);

/* Sets `*out` to the index of the scalar `node` in `names`, which ends with NULL. */
bool rule_read_choice(const struct node *node, const char *const *names, int *out, GError **err);

/* Loading has made sure of every name that the rule's check declares. */
double rule_threshold(const struct rule *rule, const char *name);
struct text rule_message(const struct rule *rule, const char *name);

/* As rule_base_load(), from another folder. */
struct rule_base *rule_base_load_from(const char *folder, GError **err);
