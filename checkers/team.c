#include "checkers/team.h"

#include "base/files.h"
#include "checkers/examples/examples.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool load_file(struct rule_base *rules, const char *root, const char *path, GError **err)
{
    struct rule rule;
    g_auto(Examples) examples = {0};

    return rule_base_add(
        rules, &rule,
        rule_load_teams(&rule, root, path, err) && examples_load(&examples, &rule, err), err);
}

static bool has_ending(const char *name, const char *pattern)
{
    return g_regex_match_simple(pattern, name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* A folder that cannot be read is an error, or the team's guards would lapse in silence. */
static bool load_folder(struct rule_base *rules, const char *root, const char *folder,
                        GArray **seen, GError **err)
{
    g_autofree char *path = realpath(path_join(root, folder), NULL);

    if (!path || !path_is_folder(path) || access(path, R_OK | X_OK) != 0)
        return fail_at(err, STATUS_BAD_INPUT, folder, 0,
                       "this is not a folder that can be read. Keep the team's rule files in one");
    if (strings_contain(*seen, intern(path))) /* by a link, or inside another of the folders */
        return true;
    strings_add(seen, path);

    g_autoptr(GArray) names = folder_list(path);

    EACH (const char *, name, names) {
        const char *entry = path_join(folder, *name);

        if (**name == '.')
            continue;
        if (has_ending(*name, "\\.ya?ml\\.txt$"))
            return fail_at(err, STATUS_BAD_INPUT, entry, 0,
                           "a rule file's name ends in .yaml. Remove the .txt");
        if (path_is_folder(path_join(root, entry))
                ? !load_folder(rules, root, entry, seen, err)
                : has_ending(*name, "\\.ya?ml$") && !load_file(rules, root, entry, err))
            return false;
    }
    return true;
}

static bool load_folders(struct rule_base *rules, const char *root, const struct node *setting,
                         GError **err)
{
    g_autoptr(GArray) folders = NULL;
    g_autoptr(GArray) seen = NULL;

    if (!node_strings(setting, &folders, err) ||
        (g_file_test(path_join(root, TEAM_FOLDER), G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK) &&
         !load_folder(rules, root, TEAM_FOLDER, &seen, err)))
        return false;
    EACH (const char *, folder, folders) {
        if (!path_is_folder(path_join(root, *folder)))
            return fail_node(err, setting,
                             "'folders' names %s, which is not a folder; paths start at the "
                             "project root",
                             *folder);
        if (!load_folder(rules, root, *folder, &seen, err))
            return false;
    }
    return true;
}

static bool tune_thresholds(struct rule *rule, const struct node *map, GError **err)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    if (map && !rule->thresholds)
        return fail_node(err, map, "%s has no thresholds. Remove them", rule->id);
    EACH (const struct threshold, threshold, rule->thresholds)
        g_ptr_array_add(names, (char *)threshold->name);
    g_ptr_array_add(names, NULL);
    if (!node_check_keys(map, (const char *const *)names->pdata, err))
        return false;
    EACH (struct threshold, threshold, rule->thresholds) {
        const struct node *node = node_get(map, threshold->name);

        if (node && !rule_read_threshold(node, &threshold->value, err))
            return false;
        if (node && strstr(node->key, "share") && threshold->shipped <= 1 && threshold->value > 1)
            return fail_node(err, node, "'%s' is a share. Write 0.5 for 50%%", node->key);
    }
    return true;
}

static bool tune_rule(struct rule_base *rules, const struct node *entry, GError **err)
{
    static const char *const keys[] = {"thresholds", "priority", "minor", "off", NULL};
    struct rule *rule = (struct rule *)rule_find(rules, entry->key);

    if (!rule)
        return fail_node(err, entry, "%s", rule_base_no_such(rules, entry->key));
    if (rule->stage == STAGE_GUARDS)
        return fail_node(err, entry,
                         "%s is a guard, and a guard cannot be tuned or turned off. "
                         "Remove this entry",
                         rule->id);
    if (g_strcmp0(entry->scalar, "off") == 0) {
        rule->is_off = true;
        return true;
    }
    if (entry->scalar)
        return fail_node(err, entry, "%s takes 'off', or settings such as {priority: 80}; not '%s'",
                         rule->id, entry->scalar);
    rule->is_tuned = LENGTH(entry->children) > (node_get(entry, "off") ? 1U : 0U);
    return node_check_keys(entry, keys, err) &&
           rule_read_switch(node_get(entry, "off"), &rule->is_off, err) &&
           rule_read_rank(rule, entry, err) &&
           tune_thresholds(rule, node_get(entry, "thresholds"), err);
}

bool team_apply(struct rule_base *rules, const char *root, const struct node *settings,
                GError **err)
{
    static const char *const keys[] = {"folders", "negligible_percent", "tune", NULL};
    const struct node *percent = node_get(settings, "negligible_percent");
    const struct node *tuning = node_get(settings, "tune");

    if (!node_check_keys(settings, keys, err) ||
        !load_folders(rules, root, node_get(settings, "folders"), err) ||
        !node_double(percent, &rules->negligible_percent, err))
        return false;
    if (percent && (rules->negligible_percent < 0 || rules->negligible_percent > 1000))
        return fail_node(err, percent, "'%s' must be from 0 to 1000", percent->key);
    if (tuning && tuning->kind != NODE_MAP)
        return fail_node(err, tuning,
                         "'tune' must map rule ids to settings, as in "
                         "'tune: {3.1: off}'");
    EACH (const struct node, entry, tuning ? tuning->children : NULL)
        if (!tune_rule(rules, entry, err))
            return false;
    return true;
}

static void note_ids(GArray **notes, const char *key, const GArray *ids)
{
    if (ids) {
        struct text note = SAY(key, WITH("rules", "%s", strings_join(ids, ", ")));

        APPEND(notes, &note);
    }
}

void team_add_notes(const struct rule_base *rules, const GArray *only, GArray **notes)
{
    g_autoptr(GArray) off = NULL;
    g_autoptr(GArray) tuned = NULL;

    EACH (const struct rule, rule, rules->rules) {
        if (rule->is_off && !LENGTH(only))
            strings_add(&off, rule->id);
        else if (rule->is_tuned)
            strings_add(&tuned, rule->id);
    }
    note_ids(notes, "team.off", off);
    note_ids(notes, "team.tuned", tuned);
}
