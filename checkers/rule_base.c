/* The rule base: every file of rules/, in the order of a review. */
#include "checkers/rule.h"

#include "base/files.h"
#include "base/paths.h"

#include <string.h>

/* The least gain that the gate keeps by default. */
enum { NEGLIGIBLE_PERCENT = 3 };

const struct rule *rule_find(const struct rule_base *rules, const char *id)
{
    EACH (const struct rule, rule, rules->rules)
        if (g_strcmp0(rule->id, id) == 0)
            return rule;
    return NULL;
}

/* 3.2 comes before 3.10. */
static int compare_rules(const void *left, const void *right)
{
    const struct rule *a = left;
    const struct rule *b = right;
    return a->stage != b->stage ? (int)a->stage - (int)b->stage : strverscmp(a->id, b->id);
}

static bool load_file(struct rule_base *rules, const char *path, enum stage stage, GError **err)
{
    struct rule rule;
    bool ok = rule_load(&rule, path, stage, err);
    const struct rule *twin = ok ? rule_find(rules, rule.id) : NULL;

    if (twin)
        ok = fail_node(err, node_get(rule.file, "id"), "the id %s is taken by %s", rule.id,
                       twin->file->at.file);
    if (ok)
        APPEND(&rules->rules, &rule);
    else
        rule_clear(&rule);
    return ok;
}

static bool load_folder(struct rule_base *rules, const char *folder, GError **err)
{
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        const char *stage_folder = path_join(folder, stage_names[stage]);
        g_autoptr(GArray) names = folder_list(stage_folder);
        EACH (const char *, name, names)
            if (g_str_has_suffix(*name, ".yaml") &&
                !load_file(rules, path_join(stage_folder, *name), stage, err))
                return false;
    }
    if (!LENGTH(rules->rules))
        return fail(err, STATUS_ENVIRONMENT, "there are no rules in %s; install optim again",
                    folder);
    g_array_sort(rules->rules, compare_rules);
    return true;
}

struct rule_base *rule_base_load_from(const char *folder, GError **err)
{
    struct rule_base *rules = g_new0(struct rule_base, 1);

    rules->negligible_percent = NEGLIGIBLE_PERCENT;
    if (!load_folder(rules, folder, err))
        g_clear_pointer(&rules, rule_base_free);
    return rules;
}

struct rule_base *rule_base_load(GError **err)
{
    return rule_base_load_from(paths_data("rules"), err);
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

bool rule_base_check_id(const struct rule_base *rules, const char *id, GError **err)
{
    g_autoptr(GArray) ids = NULL;

    EACH (const struct rule, rule, rules->rules)
        if (rule->stage != STAGE_GUARDS)
            strings_add(&ids, rule->id);
    if (strings_contain(ids, intern(id)))
        return true;
    if (rule_find(rules, id))
        return fail(err, STATUS_BAD_INPUT, "%s is a guard, and guards always apply", id);
    const char *near = text_near_misses(id, ids);
    return fail(err, STATUS_BAD_INPUT, "there is no rule '%s'%s; the rules are %s", id,
                near ? internf(" (did you mean %s?)", near) : "", strings_join(ids, ", "));
}

struct text rule_title(const struct rule_base *rules, const char *id)
{
    const struct rule *rule = rule_find(rules, id);
    return rule ? rule->title : (struct text){0};
}
