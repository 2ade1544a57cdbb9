/* The rule base: every file of rules/, and those of a team, in the order of a review. */
#include "checkers/rule.h"

#include "base/files.h"
#include "base/paths.h"
#include "checkers/team.h"

#include <string.h>

/* The least gain that the gate keeps by default. */
enum { NEGLIGIBLE_PERCENT = 3 };

const struct rule *rule_find(const struct rule_base *rules, const char *id)
{
    EACH (const struct rule, rule, rules->rules)
        if (id && g_ascii_strcasecmp(rule->id, id) == 0)
            return rule;
    return NULL;
}

/* 3.2 comes before 3.10, and a team's rules after ours. */
static int compare_rules(const void *left, const void *right)
{
    const struct rule *a = left;
    const struct rule *b = right;

    if (a->stage != b->stage)
        return (int)a->stage - (int)b->stage;
    return a->is_teams != b->is_teams ? a->is_teams - b->is_teams : strverscmp(a->id, b->id);
}

bool rule_base_add(struct rule_base *rules, struct rule *rule, bool is_read, GError **err)
{
    const struct rule *twin = is_read ? rule_find(rules, rule->id) : NULL;

    if (twin)
        is_read =
            fail_node(err, node_get(rule->file, "id"), "the id %s is taken by %s. Choose another",
                      rule->id, twin->file->at.file);
    if (is_read)
        APPEND(&rules->rules, rule);
    else
        rule_clear(rule);
    return is_read;
}

static bool load_ours(struct rule_base *rules, GError **err)
{
    const char *folder = paths_data("rules");

    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        const char *stage_folder = path_join(folder, stage_names[stage]);
        g_autoptr(GArray) names = folder_list(stage_folder);
        struct rule rule;

        EACH (const char *, name, names)
            if (g_str_has_suffix(*name, ".yaml") &&
                !rule_base_add(rules, &rule,
                               rule_load(&rule, path_join(stage_folder, *name), stage, err), err))
                return false;
    }
    return LENGTH(rules->rules) ||
           fail(err, STATUS_ENVIRONMENT, "there are no rules in %s; install optim again", folder);
}

struct rule_base *rule_base_load_for(const char *root, const struct node *settings, GError **err)
{
    struct rule_base *rules = g_new0(struct rule_base, 1);

    rules->negligible_percent = NEGLIGIBLE_PERCENT;
    if (load_ours(rules, err) && (!root || team_apply(rules, root, settings, err)))
        g_array_sort(rules->rules, compare_rules);
    else
        g_clear_pointer(&rules, rule_base_free);
    return rules;
}

struct rule_base *rule_base_load(GError **err)
{
    return rule_base_load_for(NULL, NULL, err);
}

void rule_base_free(struct rule_base *rules)
{
    if (!rules)
        return;
    EACH (struct rule, rule, rules->rules)
        rule_clear(rule);
    g_clear_pointer(&rules->rules, g_array_unref);
    g_free(rules);
}

const char *rule_base_no_such(const struct rule_base *rules, const char *id)
{
    g_autoptr(GArray) ids = NULL;

    EACH (const struct rule, rule, rules->rules)
        strings_add(&ids, rule->id);
    const char *near = text_near_misses(id, ids);

    return internf("there is no rule '%s'%s; `optim rules` lists them", id,
                   near ? internf(" (did you mean %s?)", near) : "");
}

bool rule_base_check_id(const struct rule_base *rules, const char *id, GError **err)
{
    const struct rule *rule = rule_find(rules, id);

    if (rule && rule->stage == STAGE_GUARDS)
        return fail(err, STATUS_BAD_INPUT, "%s is a guard, and guards always apply", id);
    return (rule && strcmp(rule->id, id) == 0) ||
           fail(err, STATUS_BAD_INPUT, "%s", rule_base_no_such(rules, id));
}

struct text rule_title(const struct rule_base *rules, const char *id)
{
    const struct rule *rule = rule_find(rules, id);
    return rule ? rule->title : (struct text){0};
}
