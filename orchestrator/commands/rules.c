/* optim rules */
#include "orchestrator/commands/rules.h"

#include "base/files.h"
#include "base/redact.h"
#include "checkers/team.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/phrases.h"
#include "workspace/layout.h"

#include <string.h>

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

static bool respond(struct selection *selection, const struct options *options, cJSON *json,
                    enum status *status, GError **err)
{
    g_auto(Document) document = {0};

    if (!select_by(selection, options->operand, err) ||
        !(options->test
              ? rules_test(selection, json, &document, status, err)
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
