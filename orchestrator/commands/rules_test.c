/* optim rules --test */
#include "base/files.h"
#include "checkers/team.h"
#include "orchestrator/commands/rules.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/phrases.h"

struct tally {
    struct document *document;
    cJSON *failures;
    int run, failed;
    GArray *untested; /* ids */
};

static bool test_rule(const struct rule_base *rules, const struct rule *rule,
                      enum language language, struct tally *tally, GError **err)
{
    g_auto(Examples) examples = {0};

    if (!examples_load(&examples, rule, err))
        return false;
    if (!examples.list)
        strings_add(&tally->untested, rule->id);
    EACH (const struct example, example, examples.list) {
        struct text failure = example_run(rules, rule, example);

        tally->run++;
        if (!failure.in[0])
            continue;
        cJSON *object = json_append(tally->failures);

        tally->failed++;
        json_add_string(object, "rule", rule->id);
        json_add_string(object, "file", example->own->at.file);
        json_add_count(object, "line", example->own->at.line);
        json_add_string(object, "message", failure.in[language]);
        add_bullet(tally->document,
                   say_at(example->own->at, SAY("example.failed", WITH("rule", "%s", rule->id),
                                                WITH_TEXT("example", say_example(example)),
                                                WITH_TEXT("failure", failure))));
    }
    return true;
}

/* Our examples are written for the thresholds as they ship. */
static bool test_ours(const struct selection *selection, struct tally *tally, GError **err)
{
    struct rule_base *rules = rule_base_load(err);
    bool ran = rules && test_rule(rules, rule_find(rules, selection->rule->id), selection->language,
                                  tally, err);

    rule_base_free(rules);
    return ran;
}

static bool test_selected(const struct selection *selection, struct tally *tally, GError **err)
{
    if (selection->rule && !selection->rule->is_teams)
        return test_ours(selection, tally, err);
    EACH (const struct rule, rule, selection->rules->rules)
        if ((selection->rule ? rule == selection->rule
                             : rule->is_teams && has_stage(selection, rule->stage)) &&
            !test_rule(selection->rules, rule, selection->language, tally, err))
            return false;
    return tally->run > 0 ||
           fail(err, STATUS_BAD_INPUT,
                "there are no examples to run; write a rule with 'examples' in %s, or name one of "
                "optim's rules",
                path_join(selection->root, TEAM_FOLDER));
}

bool rules_test(const struct selection *selection, cJSON *json, struct document *document,
                enum status *status, GError **err)
{
    struct tally tally = {document, .failures = cJSON_CreateArray()};
    bool ran = test_selected(selection, &tally, err);
    g_autoptr(GArray) untested = tally.untested;

    if (!ran) {
        cJSON_Delete(tally.failures);
        return false;
    }
    cJSON_AddBoolToObject(json, "passed", !tally.failed);
    cJSON_AddNumberToObject(json, "examples_run", tally.run);
    cJSON_AddItemToObject(json, "failures", tally.failures);
    json_add_strings(json, "without_examples", untested);
    add_paragraph(document, SAY("example.tally", WITH("passed", "%d", tally.run - tally.failed),
                                WITH("count", "%d", tally.run)));
    if (untested)
        add_paragraph(document,
                      SAY("example.none", WITH("rules", "%s", strings_join(untested, ", "))));
    *status = tally.failed ? STATUS_REJECTED : STATUS_OK;
    return true;
}
