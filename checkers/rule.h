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
extern const char *const target_names[];

/* What it takes to mend a finding. */
enum fix { FIX_MECHANICAL, FIX_KNOB, FIX_AGENT, FIX_UNSTATED };
extern const char *const fix_names[];

struct threshold {
    const char *name;
    double value;
    double shipped; /* the value before any tuning */
    int line;
};

struct rule {
    const char *id;
    enum stage stage;
    const char *path; /* of its file; absolute */
    struct text title;
    struct text why; /* may be no text */
    struct text advice;
    GArray *not_when;   /* struct text */
    GArray *sources;    /* strings */
    GArray *thresholds; /* struct threshold */
    enum fix fix;
    const char *page;       /* its section of the docs; NULL for a team's rule */
    int priority;           /* 1 to 100: the order of findings whose gain is unknown */
    bool is_minor;          /* not worth a reader's time unless its gain is known */
    bool relies_on_absence; /* what it finds in the source holds only if all code was read */
    bool reads_host;        /* its check looks at host code too */
    bool is_teams;          /* from the user's project */
    bool is_tuned, is_off;  /* by the project's settings */
    const struct check_type *check;
    struct pattern *pattern; /* only with the pattern check, as are the next two */
    enum pattern_target target;
    bool only_in_loops;
    GArray *faults;    /* a guard's rows of guards/fault_table.h */
    struct node *file; /* but for its examples, if it is ours: examples/examples.h reads those */
};

struct rule_base {
    GArray *rules; /* struct rule: by stage, then by the numbers in the id */
    double negligible_percent;
};

/* The rule or guard with that id, in either case; or NULL. */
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
/* The same for a team's file, at `path` from the project's `root`. */
bool rule_load_teams(struct rule *rule, const char *root, const char *path, GError **err);
void rule_clear(struct rule *rule);

/* Sets `*out` to the index of the scalar `node` in `names`, which ends with NULL. */
bool rule_read_choice(const struct node *node, const char *const *names, int *out, GError **err);
/* Leaves `*out` alone if `node` is NULL. */
bool rule_read_switch(const struct node *node, bool *out, GError **err);
/* Reads `priority` and `minor`, where `map` has them. */
bool rule_read_rank(struct rule *rule, const struct node *map, GError **err);
bool rule_read_threshold(const struct node *node, double *out, GError **err);

/* Loading has made sure of every name that the rule's check declares. */
double rule_threshold(const struct rule *rule, const char *name);
struct text rule_message(const struct rule *rule, const char *name);
/* The comment on a threshold's line in the rule's file, or "". Interned. */
const char *rule_threshold_comment(const struct rule *rule, const struct threshold *threshold);

/* Takes a rule for which loading returned `is_read`, and refuses an id that is taken. */
bool rule_base_add(struct rule_base *rules, struct rule *rule, bool is_read, GError **err);
/* "there is no rule 'x'", with the ids that it may be a slip for. Interned. */
const char *rule_base_no_such(const struct rule_base *rules, const char *id);
