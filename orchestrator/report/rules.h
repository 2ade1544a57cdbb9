/* The rule base, for people and as JSON. */
#pragma once

#include "checkers/examples/examples.h"
#include "orchestrator/report/document.h"

#include <cJSON.h>

/* A table of one stage's rules, under a heading. */
void report_rule_list(struct document *document, const struct rule_base *rules, enum stage stage);

/* All about one rule, under a heading of that level. It shows the code of its first example, or of
 * each. */
bool report_rule(struct document *document, const struct rule *rule, int level, bool shows_all_code,
                 GError **err);

/* The page of a stage in docs/rules/: its table, and then each rule. */
bool report_rule_page(struct document *document, const struct rule_base *rules, enum stage stage,
                      GError **err);

/* Why an example is there, or else its code. */
struct text say_example(const struct example *example);

/* rules_json.c: appends a rule to an array. `examples` may be NULL, to leave them out. */
void json_append_rule(cJSON *array, const struct rule *rule, const struct examples *examples,
                      enum language language);
