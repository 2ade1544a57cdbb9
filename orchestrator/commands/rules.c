/* optim rules */
#include "orchestrator/report/rules.h"

#include "base/files.h"
#include "base/redact.h"
#include "checkers/team.h"
#include "orchestrator/commands/commands.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/phrases.h"
#include "workspace/layout.h"

#include <string.h>

/* What was asked for: one rule, one stage, or all. */
struct selection {
    const struct rule_base *rules;
    const struct rule *rule;
    enum stage stage; /* STAGE_COUNT for all */
    const char *root;
    enum language language;
};

/* The root that a review from here would take; else, for a folder of rules that lies apart from
 * any operator, the nearest that has them or the settings. */
static const char *find_root(const char *start)
{
    g_autoptr(GArray) operators = layout_operators_near(start);
    const char *root = LENGTH(operators) ? layout_root_of(*AT(operators, const char *, 0)) : NULL;

    EACH (const char *, folder, operators)
        root = layout_root_of(*folder) == root ? root : NULL;
    if (root && path_below(root, start))
        return root;
    for (const char *folder = start; folder != path_parent(folder); folder = path_parent(folder))
        if (path_is_folder(path_join(folder, TEAM_FOLDER)) ||
            path_is_file(path_join(folder, CONFIG_FILE)))
            return folder;
    return root ? root : start;
}

static bool select_by(struct selection *selection, const char *name, GError **err)
{
    for (selection->stage = 0; selection->stage < STAGE_COUNT; selection->stage++)
        if (name && g_ascii_strcasecmp(name, stage_names[selection->stage]) == 0)
            return true;
    selection->rule = rule_find(selection->rules, name);
    return !name || selection->rule ||
           fail(err, STATUS_BAD_INPUT, "%s", rule_base_no_such(selection->rules, name));
}

static bool has_stage(const struct selection *selection, enum stage stage)
{
    return selection->stage == STAGE_COUNT || selection->stage == stage;
}

static bool explain(const struct selection *selection, const struct options *options, cJSON *json,
                    struct document *document, GError **err)
{
    g_auto(Examples) examples = {0};

    if (!options->json)
        return report_rule(document, selection->rule, 1, options->verbose, err);
    if (!examples_load(&examples, selection->rule, err))
        return false;
    json_append_rule(cJSON_AddArrayToObject(json, "rules"), selection->rule, &examples,
                     selection->language);
    return true;
}

static bool list(const struct selection *selection, const struct options *options, cJSON *json,
                 struct document *document, GError **err)
{
    const struct rule_base *rules = selection->rules;
    cJSON *array = cJSON_AddArrayToObject(json, "rules");

    EACH (const struct rule, rule, rules->rules)
        if (has_stage(selection, rule->stage))
            json_append_rule(array, rule, NULL, selection->language);
    cJSON_AddNumberToObject(json, "negligible_percent", rules->negligible_percent);
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (!has_stage(selection, stage))
            continue;
        if (!options->markdown)
            report_rule_list(document, rules, stage);
        else if (!report_rule_page(document, rules, stage, err))
            return false;
    }
    if (!options->markdown)
        add_paragraph(document, SAY("rule.next",
                                    WITH("folder", "%s", path_join(selection->root, TEAM_FOLDER))));
    return true;
}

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

static bool test(const struct selection *selection, cJSON *json, struct document *document,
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

static bool respond(struct selection *selection, const struct options *options, cJSON *json,
                    enum status *status, GError **err)
{
    g_auto(Document) document = {0};

    if (!select_by(selection, options->operand, err) ||
        !(options->test
              ? test(selection, json, &document, status, err)
              : (selection->rule ? explain : list)(selection, options, json, &document, err)))
        return false;
    if (options->markdown) {
        g_autofree char *markdown = document_to_markdown(&document, selection->language);

        fputs(markdown, stdout);
    } else if (!options->json) {
        command_print(&document, selection->language);
    }
    return true;
}

bool command_rules(const struct options *options, cJSON *json, enum status *status, GError **err)
{
    g_auto(Project) project = {0};
    struct selection selection = {0};

    if (options->markdown && options->json)
        return fail(err, STATUS_BAD_INPUT, "give either --markdown or --json");
    if (!command_open_settings(&project, &selection.language, options, err))
        return false;
    selection.root = find_root(layout_real_path(command_path(options, ".")));
    if (selection.root != project.root) {
        redact_add_project(selection.root);
        config_clear(&project.config);
        if (!config_load(&project.config, selection.root, err))
            return false;
        selection.language = command_language(options, project.config.lang);
    }
    struct rule_base *rules = rule_base_load_for(selection.root, project.config.rules, err);

    selection.rules = rules;
    bool responded = rules && respond(&selection, options, json, status, err);

    rule_base_free(rules);
    return responded;
}
