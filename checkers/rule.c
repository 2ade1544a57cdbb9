/* Reads one rule file, and refuses it at the line of its first mistake. */
#include "checkers/rule.h"

#include "checkers/check.h"
#include "checkers/guards/fault_table.h"
#include "checkers/pattern.h"

#include <string.h>

const char *const stage_names[] = {"tiling",   "datacopy", "api", "memory",
                                   "pipeline", "guards",   NULL};

static const char *const target_names[] = {"kernel", "host", "changed_paths", NULL};

static bool require(const struct node *map, const char *key, const struct node **out, GError **err)
{
    *out = node_get(map, key);
    if (!*out)
        return fail_node(err, map, "'%s' is missing from %s", key,
                         map->key ? internf("'%s'", map->key) : "the rule");
    return true;
}

bool rule_read_choice(const struct node *node, const char *const *names, int *out, GError **err)
{
    const char *name = NULL;

    if (!node_string(node, &name, err))
        return false;
    for (*out = 0; names[*out]; ++*out)
        if (g_strcmp0(names[*out], name) == 0)
            return true;
    g_autofree char *choices = g_strjoinv(", ", (char **)names);
    return fail_node(err, node, "'%s' must be one of %s", node->key, choices);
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

static bool read_text(const struct node *map, const char *key, struct text *out, GError **err)
{
    const struct node *node = NULL;

    if (!require(map, key, &node, err) || !node_text(node, out, err))
        return false;
    const char *english = out->in[LANGUAGE_EN];
    const char *chinese = out->in[LANGUAGE_ZH];
    if (!english || !chinese || !*english || !*chinese)
        return fail_node(err, node, "'%s' needs words under both 'en' and 'zh'", key);
    const char *blank = blank_missing_from(chinese, english);
    blank = blank ? blank : blank_missing_from(english, chinese);
    if (blank)
        return fail_node(err, node, "'%s' has the blank %s in only one language", key, blank);
    return true;
}

static bool read_identity(struct rule *rule, const char *path, GError **err)
{
    const struct node *id = NULL;
    const struct node *stage = NULL;
    int index = 0;

    if (!require(rule->file, "id", &id, err) || !node_string(id, &rule->id, err) ||
        !require(rule->file, "stage", &stage, err) ||
        !rule_read_choice(stage, stage_names, &index, err))
        return false;
    g_autofree char *name = g_path_get_basename(path);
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

    if (!node_check_keys(node, (const char *const[]){"in", "match", NULL}, err) ||
        !require(node, "in", &target, err) ||
        !rule_read_choice(target, target_names, &index, err) ||
        !require(node, "match", &match, err))
        return false;
    rule->target = (enum pattern_target)index;
    if (rule->target == TARGET_CHANGED_PATHS && rule->stage != STAGE_GUARDS)
        return fail_node(err, target, "only a guard sees changed paths");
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

static bool holds_text(const struct node *map, const char *key, GError **err)
{
    struct text text = {0};
    return read_text(map, key, &text, err);
}

static bool holds_number(const struct node *map, const char *key, GError **err)
{
    const struct node *node = NULL;
    double value = 0;

    if (!require(map, key, &node, err) || !node_double(node, &value, err))
        return false;
    if (!(value > 0) || isinf(value))
        return fail_node(err, node, "'%s' must be a number above 0", key);
    return true;
}

/* The map `key` must have exactly the entries in `names`, each of which `holds`. */
static bool check_entries(const struct node *file, const char *key, const char *names,
                          bool (*holds)(const struct node *, const char *, GError **), GError **err)
{
    g_auto(GStrv) wanted = g_strsplit(names ? names : "", " ", -1);
    const struct node *map = node_get(file, key);

    if ((wanted[0] && !require(file, key, &map, err)) ||
        !node_check_keys(map, (const char *const *)wanted, err))
        return false;
    for (char **name = wanted; *name; name++)
        if (!holds(map, *name, err))
            return false;
    return true;
}

static bool check_sources(const struct node *file, GError **err)
{
    const struct node *node = NULL;
    g_autoptr(GArray) sources = NULL;

    return require(file, "source", &node, err) && node_strings(node, &sources, err);
}

static bool check_examples(const struct node *file, GError **err)
{
    static const char *const keys[] = {"given", "match", "no_match", NULL};
    const struct node *examples = NULL;

    if (!require(file, "examples", &examples, err) || !node_check_keys(examples, keys, err))
        return false;
    for (const char *const *key = keys + 1; *key; key++) {
        const struct node *list = NULL;
        if (!require(examples, *key, &list, err))
            return false;
        if (list->kind != NODE_LIST || !LENGTH(list->children))
            return fail_node(err, list, "'%s' must be a list of one or more examples", *key);
    }
    return true;
}

static bool read_rank(struct rule *rule, const struct node *map, GError **err)
{
    const struct node *priority = node_get(map, "priority");
    const struct node *minor = node_get(map, "minor");
    int64_t number = rule->priority;
    int is_minor = rule->is_minor;

    if (!node_int(priority, &number, err) ||
        (minor &&
         !rule_read_choice(minor, (const char *const[]){"false", "true", NULL}, &is_minor, err)))
        return false;
    if (priority && (number < 1 || number > 100))
        return fail_node(err, priority, "'priority' must be from 1 to 100");
    rule->priority = (int)number;
    rule->is_minor = is_minor;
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

bool rule_load(struct rule *rule, const char *path, enum stage stage, GError **err)
{
    static const char *const keys[] = {"id",     "stage",      "title",    "check",    "pattern",
                                       "source", "thresholds", "messages", "examples", "advice",
                                       "faults", "why",        "not_when", "fix",      "priority",
                                       "minor",  NULL};

    *rule = (struct rule){.stage = stage, .priority = 50, .file = yaml_file_load(path, path, err)};
    const struct node *file = rule->file;
    bool is_read = file && node_check_keys(file, keys, err) && read_identity(rule, path, err) &&
                   read_text(file, "title", &rule->title, err) && read_check(rule, err) &&
                   check_entries(file, "thresholds", rule->check->thresholds, holds_number, err) &&
                   check_entries(file, "messages", rule->check->messages, holds_text, err) &&
                   read_text(file, "advice", &rule->advice, err) && check_sources(file, err) &&
                   check_examples(file, err) && read_rank(rule, file, err);

    rule->page = is_read ? page_of(rule) : NULL;
    return is_read;
}

void rule_clear(struct rule *rule)
{
    fault_table_clear(rule);
    g_clear_pointer(&rule->pattern, pattern_free);
    g_clear_pointer(&rule->file, node_free);
}

static const struct node *declared(const struct rule *rule, const char *map, const char *name)
{
    const struct node *node = node_get(node_get(rule->file, map), name);
    g_assert(node);
    return node;
}

double rule_threshold(const struct rule *rule, const char *name)
{
    double value = 0;
    node_double(declared(rule, "thresholds", name), &value, NULL);
    return value;
}

struct text rule_message(const struct rule *rule, const char *name)
{
    struct text text = {0};
    node_text(declared(rule, "messages", name), &text, NULL);
    return text;
}
