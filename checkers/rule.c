/* Reads one rule file, and refuses it at the line of its first mistake. */
#include "checkers/rule.h"

#include "base/files.h"
#include "checkers/check.h"
#include "checkers/guards/fault_table.h"
#include "checkers/pattern.h"

#include <string.h>

const char *const stage_names[] = {"tiling",   "datacopy", "api", "memory",
                                   "pipeline", "guards",   NULL};

const char *const target_names[] = {"kernel", "host", "changed_paths", NULL};
const char *const fix_names[] = {"mechanical", "knob", "agent", NULL};

enum { FORMAT_VERSION = 1, DEFAULT_PRIORITY = 50 };

static bool require(const struct node *map, const char *key, const struct node **out, GError **err)
{
    *out = node_get(map, key);
    if (!*out)
        return fail_node(err, map, "'%s' is missing from %s. Add it", key,
                         map->key ? internf("'%s'", map->key) : "the rule");
    return true;
}

bool rule_read_choice(const struct node *node, const char *const *names, int *out, GError **err)
{
    const char *name = NULL;

    if (!node_string(node, &name, err))
        return false;
    for (*out = 0; names[*out]; ++*out)
        if (name && g_ascii_strcasecmp(names[*out], name) == 0)
            return true;
    g_autofree char *choices = g_strjoinv(", ", (char **)names);
    return fail_node(err, node, "'%s' must be one of %s, not '%s'", node->key, choices,
                     name ? name : "");
}

bool rule_read_switch(const struct node *node, bool *out, GError **err)
{
    const char *word = NULL;

    if (!node_string(node, &word, err))
        return false;
    if (!node)
        return true;
    *out = word && g_ascii_strcasecmp(word, "true") == 0;
    return *out || (word && g_ascii_strcasecmp(word, "false") == 0) ||
           fail_node(err, node, "'%s' must be true or false", node->key);
}

/* The first "{blank}" of `words` that `others` lacks, or NULL. */
static const char *blank_missing_from(const char *others, const char *words)
{
    for (const char *open = strchr(words, '{'); open; open = strchr(open + 1, '{')) {
        size_t length = strspn(open + 1, "abcdefghijklmnopqrstuvwxyz_");
        if (!length || open[length + 1] != '}')
            continue;
        const char *blank = internf("%.*s", (int)length + 2, open);
        if (!strstr(others, blank))
            return blank;
    }
    return NULL;
}

static bool read_words(const struct node *node, const char *key, struct text *out, GError **err)
{
    if (!node_text(node, out, err))
        return false;
    const char *english = out->in[LANGUAGE_EN];
    const char *chinese = out->in[LANGUAGE_ZH];
    if (!english || !chinese || !*english || !*chinese)
        return fail_node(err, node, "'%s' needs words: one string, or both 'en' and 'zh'", key);
    const char *blank = blank_missing_from(chinese, english);
    blank = blank ? blank : blank_missing_from(english, chinese);
    if (blank)
        return fail_node(err, node, "'%s' has the blank %s in only one language", key, blank);
    return true;
}

static bool read_text(const struct node *map, const char *key, struct text *out, GError **err)
{
    const struct node *node = NULL;

    return require(map, key, &node, err) && read_words(node, key, out, err);
}

/* Numbers like ours are kept free, so that no later optim clashes with a team's rule. */
static bool check_team_id(const struct node *node, const char *id, GError **err)
{
    if (!id || !g_regex_match_simple("^(?!([Gg][0-9]+|(?i:all))\\z)[A-Za-z]([A-Za-z0-9_.-]{0,38}"
                                     "[A-Za-z0-9])?\\z",
                                     id, 0, 0))
        return fail_node(err, node,
                         "'%s' cannot be the id of a team's rule. Use up to 40 letters, digits, "
                         "dots and hyphens, starting with a letter, such as no-printf; ids like "
                         "3.1 and G7 are optim's own",
                         id ? id : "");
    if (g_strv_contains(stage_names, id))
        return fail_node(err, node, "'%s' is the name of a stage. Choose another id", id);
    return true;
}

static bool read_identity(struct rule *rule, GError **err)
{
    const struct node *id = NULL;
    const struct node *stage = NULL;
    int index = 0;

    if (!require(rule->file, "id", &id, err) || !node_string(id, &rule->id, err) ||
        !require(rule->file, "stage", &stage, err) ||
        !rule_read_choice(stage, stage_names, &index, err))
        return false;
    if (rule->is_teams) {
        rule->stage = (enum stage)index;
        return check_team_id(id, rule->id, err);
    }
    g_autofree char *name = g_path_get_basename(rule->path);
    if (!rule->id || !g_str_has_prefix(name, internf("%s-", rule->id)))
        return fail_node(err, id, "the file's name must be the rule's id, a hyphen and a name");
    if (index != (int)rule->stage)
        return fail_node(err, stage, "a rule of the stage '%s' belongs in the folder of that name",
                         stage_names[index]);
    return true;
}

static bool read_pattern(struct rule *rule, const struct node *node, GError **err)
{
    const struct node *target = NULL;
    const struct node *match = NULL;
    int index = 0;

    if (!node_check_keys(node, (const char *const[]){"in", "match", "in_loop", NULL}, err) ||
        !require(node, "in", &target, err) ||
        !rule_read_choice(target, target_names, &index, err) ||
        !rule_read_switch(node_get(node, "in_loop"), &rule->only_in_loops, err) ||
        !require(node, "match", &match, err))
        return false;
    rule->target = (enum pattern_target)index;
    if (rule->target == TARGET_CHANGED_PATHS && rule->stage != STAGE_GUARDS)
        return fail_node(err, target, "only a guard sees changed paths. Write 'stage: guards'");
    if (rule->target == TARGET_CHANGED_PATHS && rule->only_in_loops)
        return fail_node(err, target, "a path is in no loop. Remove 'in_loop'");
    rule->check = &pattern_check;
    rule->pattern = pattern_compile(match, err);
    return rule->pattern != NULL;
}

static enum verdict find_nothing(struct check *check)
{
    (void)check;
    return VERDICT_NOT_APPLICABLE;
}

/* That of a guard which has only faults. */
static const struct check_type no_check = {.name = "none", .run = find_nothing};

static bool read_check(struct rule *rule, GError **err)
{
    const struct node *check = node_get(rule->file, "check");
    const struct node *pattern = node_get(rule->file, "pattern");
    const struct node *faults = node_get(rule->file, "faults");
    const char *name = NULL;

    if (rule->is_teams && !require(rule->file, "pattern", &pattern, err))
        return false;
    if (faults && !fault_table_read(rule, faults, err))
        return false;
    if (faults && !check && !pattern) {
        rule->check = &no_check;
        return true;
    }
    if (!check == !pattern)
        return fail_node(err, check ? check : rule->file,
                         "a rule needs either 'check' or 'pattern', and not both");
    if (pattern)
        return read_pattern(rule, pattern, err);
    if (!node_string(check, &name, err))
        return false;
    rule->check = check_type_find(name);
    if (!rule->check)
        return fail_node(err, check, "there is no check called '%s'", name);
    return true;
}

static bool read_message(struct rule *rule, const struct node *node, GError **err)
{
    struct text text = {0};

    if (!read_words(node, node->key, &text, err))
        return false;
    const char *blank = rule->pattern ? blank_missing_from("{match}", text.in[LANGUAGE_EN]) : NULL;

    return !blank || fail_node(err, node, "nothing fills the blank %s. Use {match}", blank);
}

bool rule_read_threshold(const struct node *node, double *out, GError **err)
{
    *out = 0;
    return node_double(node, out, err) &&
           (*out > 0 || fail_node(err, node, "'%s' must be a number above 0", node->key));
}

static bool add_threshold(struct rule *rule, const struct node *node, GError **err)
{
    double value = 0;

    if (!rule_read_threshold(node, &value, err))
        return false;
    APPEND(&rule->thresholds, (&(struct threshold){node->key, value, value, node->at.line}));
    return true;
}

/* The map `key` must have exactly the entries in `names`, and each must pass `read`. */
static bool read_entries(struct rule *rule, const char *key, const char *names,
                         bool (*read)(struct rule *, const struct node *, GError **), GError **err)
{
    g_auto(GStrv) wanted = g_strsplit(names ? names : "", " ", -1);
    const struct node *map = node_get(rule->file, key);
    const struct node *entry = NULL;

    if ((wanted[0] && !require(rule->file, key, &map, err)) ||
        !node_check_keys(map, (const char *const *)wanted, err))
        return false;
    for (char **name = wanted; *name; name++)
        if (!require(map, *name, &entry, err) || !read(rule, entry, err))
            return false;
    return true;
}

static bool read_exceptions(struct rule *rule, const struct node *node, GError **err)
{
    bool is_list = node && node->kind == NODE_LIST;

    for (guint i = 0; node && i < (is_list ? LENGTH(node->children) : 1); i++) {
        struct node item = is_list ? *AT(node->children, struct node, i) : *node;

        item.key = node->key; /* for errors to name */
        if (!read_words(&item, item.key, APPEND(&rule->not_when, &(struct text){0}), err))
            return false;
    }
    return true;
}

static bool read_explanation(struct rule *rule, GError **err)
{
    const struct node *why = node_get(rule->file, "why");
    const struct node *fix = node_get(rule->file, "fix");
    const struct node *source = node_get(rule->file, "source");
    int index = FIX_UNSTATED;

    if ((why && !read_words(why, why->key, &rule->why, err)) ||
        !read_exceptions(rule, node_get(rule->file, "not_when"), err) ||
        (fix && !rule_read_choice(fix, fix_names, &index, err)) ||
        !read_text(rule->file, "advice", &rule->advice, err) ||
        (!rule->is_teams && !require(rule->file, "source", &source, err)))
        return false;
    rule->fix = (enum fix)index;
    return node_strings(source, &rule->sources, err);
}

bool rule_read_rank(struct rule *rule, const struct node *map, GError **err)
{
    const struct node *priority = node_get(map, "priority");
    int64_t number = rule->priority;

    if (!node_int(priority, &number, err) ||
        !rule_read_switch(node_get(map, "minor"), &rule->is_minor, err))
        return false;
    if (priority && (number < 1 || number > 100))
        return fail_node(err, priority, "'priority' must be from 1 to 100");
    rule->priority = (int)number;
    return true;
}

/* The anchor is the one that Markdown viewers make of the heading "<id> <title>". */
static const char *page_of(const struct rule *rule)
{
    g_autoptr(GString) anchor = g_string_new(NULL);

    for (const char *at = internf("%s %s", rule->id, rule->title.in[LANGUAGE_EN]); *at; at++)
        if (g_ascii_isalnum(*at) || strchr(" -_", *at))
            g_string_append_c(anchor, *at == ' ' ? '-' : g_ascii_tolower(*at));
    return internf("docs/rules/%s.md#%s", stage_names[rule->stage], anchor->str);
}

static bool read_rule(struct rule *rule, const char *const *keys, GError **err)
{
    const struct node *file = rule->file;

    rule->priority = DEFAULT_PRIORITY;
    return node_check_keys(file, keys, err) && read_identity(rule, err) &&
           read_text(file, "title", &rule->title, err) && read_check(rule, err) &&
           read_entries(rule, "thresholds", rule->check->thresholds, add_threshold, err) &&
           read_entries(rule, "messages", rule->check->messages, read_message, err) &&
           read_explanation(rule, err) && rule_read_rank(rule, file, err) &&
           rule_read_switch(node_get(file, "reads_host"), &rule->reads_host, err) &&
           rule_read_switch(node_get(file, "relies_on_absence"), &rule->relies_on_absence, err);
}

#define COMMON_KEYS                                                                                \
    "id", "stage", "title", "why", "not_when", "pattern", "messages", "advice", "fix", "priority", \
        "minor", "source", "examples"

bool rule_load(struct rule *rule, const char *path, enum stage stage, GError **err)
{
    static const char *const keys[] = {
        COMMON_KEYS, "check", "thresholds", "faults", "reads_host", "relies_on_absence", NULL};

    /* Examples are half of every file, and a review has no use for them. */
    *rule = (struct rule){.stage = stage,
                          .path = intern(path),
                          .file = yaml_file_load_except(path, path, "examples", err)};
    if (!rule->file || !read_rule(rule, keys, err))
        return false;
    rule->page = page_of(rule);
    return true;
}

/* It comes first: a newer file has keys that are unknown here. */
static bool check_version(const struct node *node, GError **err)
{
    int64_t version = FORMAT_VERSION;

    if (!node_int(node, &version, err))
        return false;
    if (node && version != FORMAT_VERSION)
        return fail_node(err, node,
                         "this file has format_version %s, and this optim reads only %d. %s",
                         node->scalar, FORMAT_VERSION,
                         version > FORMAT_VERSION ? "Install a newer optim" : "Correct it");
    return true;
}

bool rule_load_teams(struct rule *rule, const char *root, const char *path, GError **err)
{
    static const char *const keys[] = {"format_version", COMMON_KEYS, NULL};

    *rule = (struct rule){.is_teams = true, .path = path_join(root, path)};
    rule->file = yaml_file_load(rule->path, path, err);
    if (rule->file && rule->file->kind == NODE_LIST)
        return fail_node(err, rule->file, "this is a list. Give each rule a file of its own");
    return rule->file && check_version(node_get(rule->file, "format_version"), err) &&
           read_rule(rule, keys, err);
}

void rule_clear(struct rule *rule)
{
    fault_table_clear(rule);
    g_clear_pointer(&rule->not_when, g_array_unref);
    g_clear_pointer(&rule->sources, g_array_unref);
    g_clear_pointer(&rule->thresholds, g_array_unref);
    g_clear_pointer(&rule->pattern, pattern_free);
    g_clear_pointer(&rule->file, node_free);
}

double rule_threshold(const struct rule *rule, const char *name)
{
    EACH (const struct threshold, threshold, rule->thresholds)
        if (strcmp(threshold->name, name) == 0)
            return threshold->value;
    g_error("the check of %s does not declare the threshold %s", rule->id, name);
}

struct text rule_message(const struct rule *rule, const char *name)
{
    const struct node *node = node_get(node_get(rule->file, "messages"), name);
    struct text text = {0};

    if (!node)
        g_error("the check of %s does not declare the message %s", rule->id, name);
    node_text(node, &text, NULL);
    return text;
}

const char *rule_threshold_comment(const struct rule *rule, const struct threshold *threshold)
{
    g_autoptr(GBytes) content = file_read(rule->path, NULL);
    g_auto(GStrv) lines = g_strsplit(content ? g_bytes_get_data(content, NULL) : "", "\n", -1);
    bool has_line = (guint)threshold->line <= g_strv_length(lines);
    char *comment = has_line ? strstr(lines[threshold->line - 1], " #") : NULL;

    return intern(comment ? g_strstrip(comment + 2) : "");
}
