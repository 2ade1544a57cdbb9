/* Checks: the code behind rules and guards. A check looks at one operator and reports what it
 * sees; its words and thresholds come from the rule file that names it. */
#pragma once

#include "checkers/rule.h"

#include <math.h>

/* How a check ends if it has reported nothing. */
enum verdict { VERDICT_CLEAN, VERDICT_NOT_APPLICABLE, VERDICT_UNKNOWN };

/* What makes a breach the same one in two versions of the code: an equal `kind`, an anchor that is
 * equal or was renamed, and no greater `severity`. None may depend on lines or on formatting. */
struct identity {
    const char *kind;       /* free of the user's names: "Exp float16" */
    const char *anchors[2]; /* the user's names for where it is, such as a tensor's; or NULL */
    int64_t severity;
};

/* One place where a rule applies or a guard is broken. */
struct sighting {
    struct location at;
    struct text message;
    double speedup;           /* rules only; NaN if unknown */
    struct identity identity; /* guards only */
    bool is_minor;
};

struct check {
    const struct rule *rule;
    const struct subject *subject;
    bool is_gate;                 /* either version of a change, and not a review */
    const struct subject *before; /* only when judging a change */
    const GArray *changed_paths;  /* strings, from the project root; likewise */
    const char *folder;           /* the operator's, with `changed_paths` */
    GArray *sightings;            /* struct sighting, the weightiest first */
    struct text trouble;          /* why the check could not finish, if it could not */
};

struct check_type {
    const char *name;
    enum verdict (*run)(struct check *check);
    /* What its rule file must define, as names separated by spaces. */
    const char *messages;
    const char *thresholds;
};

/* The check that rule files call `name`, or NULL. */
const struct check_type *check_type_find(const char *name);
/* The check of every rule that has a pattern. */
extern const struct check_type pattern_check;

/* MESSAGE(check, "name", WITH(...), ...): one of the rule's messages, with its blanks filled. */
#define MESSAGE(check, name, ...)                                                                  \
    text_fill(rule_message((check)->rule, name), (const struct blank[]){__VA_ARGS__},              \
              sizeof((const struct blank[]){__VA_ARGS__}) / sizeof(struct blank))

double check_threshold(const struct check *check, const char *name);

/* "a.cpp:7", for a message. */
const char *place_name(struct location at);

/* For rules. The first report is the one shown; the others are folded into it. */
void check_report(struct check *check, struct location at, double speedup, struct text message);
/* The same, of an unknown gain that is unlikely to matter in this operator. A finding that has only
 * such places is minor, though its rule is not. */
void check_report_minor(struct check *check, struct location at, struct text message);
/* For guards. */
void check_breach(struct check *check, struct location at, struct identity identity,
                  struct text message);

/* All sightings, of which there is at least one, as a single finding. It owns nothing: a review
 * adds `also` and the excerpt. */
struct finding check_fold(const struct check *check);
void check_clear(struct check *check);
typedef struct check Check; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Check, check_clear)
