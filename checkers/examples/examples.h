/* The examples in a rule's file: code that the rule must find, and code that it must not.
 * docs/rules.md says how they are written. */
#pragma once

#include "checkers/rule.h"

struct example_code {
    const char *host, *kernel; /* "" for none */
};

struct example {
    const struct node *own, *given;
    bool must_match;
    struct text why;            /* no text if it is only a string of code */
    struct example_code code;   /* with its edits made */
    struct example_code before; /* without `edit`: a guard's baseline */
    GArray *paths;              /* strings: those that a guard sees changed */
};

struct examples {
    struct node *file;
    GArray *list; /* struct example: those that must match come first */
};

/* Refuses a malformed example at its line. A team's rule may have none. Clear them either way. */
bool examples_load(struct examples *examples, const struct rule *rule, GError **err);
void examples_clear(struct examples *examples);
typedef struct examples Examples; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Examples, examples_clear)

/* Its own entry `key`, else the given one, else NULL. */
const struct node *example_setting(const struct example *example, const char *key);

/* run.c: why the example fails; no text if it passes. */
struct text example_run(const struct rule_base *rules, const struct rule *rule,
                        const struct example *example);
