/* Reads a rule's examples, and makes their edits. */
#include "checkers/examples/examples.h"

const struct node *example_setting(const struct example *example, const char *key)
{
    const struct node *own = node_get(example->own, key);

    return own ? own : node_get(example->given, key);
}

static bool read_code(const struct node *map, struct example_code *code, GError **err)
{
    const struct node *host = node_get(map, "host");
    const struct node *kernel = node_get(map, "kernel");

    code->host = host ? "" : code->host;
    code->kernel = kernel ? "" : code->kernel;
    return node_string(host, &code->host, err) && node_string(kernel, &code->kernel, err);
}

static guint replace(const char **code, const char *old, const char *new)
{
    g_autoptr(GString) text = g_string_new(*code);
    guint count = *old ? g_string_replace(text, old, new, 0) : 0;

    *code = intern(text->str);
    return count;
}

static bool make_edits(const struct node *edits, struct example_code *code, GError **err)
{
    if (edits && (edits->kind != NODE_LIST || LENGTH(edits->children) % 2))
        return fail_node(err, edits, "'%s' must list pairs of old and new text", edits->key);
    for (guint i = 0; edits && i < LENGTH(edits->children); i += 2) {
        const char *old = "";
        const char *new = "";

        if (!node_string(AT(edits->children, struct node, i), &old, err) ||
            !node_string(AT(edits->children, struct node, i + 1), &new, err))
            return false;
        if (replace(&code->host, old, new) + replace(&code->kernel, old, new) == 0)
            return fail_node(err, edits, "the example's code has no '%s' to replace", old);
    }
    return true;
}

/* A string alone is what the rule's pattern looks at. */
static bool read_string(struct example *example, const struct rule *rule, GError **err)
{
    const char *string = example->own->scalar;

    if (!rule->pattern)
        return fail_node(err, example->own, "only a pattern's example can be a string alone");
    if (rule->target == TARGET_CHANGED_PATHS)
        strings_add(&example->paths, string);
    else
        *(rule->target == TARGET_HOST ? &example->code.host : &example->code.kernel) = string;
    return true;
}

static bool check_values(const struct node *map, GError **err)
{
    static const char *const words[] = {"at", "says", "verdict", "folder", "soc"};
    const struct node *range = node_get(map, "speedup");
    const char *word = NULL;
    double bound = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        const struct node *node = node_get(map, words[i]);

        word = NULL;
        if (!node_string(node, &word, err))
            return false;
        if (node && !word)
            return fail_node(err, node, "'%s' is empty. Remove it", words[i]);
    }
    if (range && (range->kind != NODE_LIST || LENGTH(range->children) != 2))
        return fail_node(err, range, "'speedup' must be a range, such as [1.5, 2]");
    EACH (const struct node, end, range ? range->children : NULL)
        if (!node_double(end, &bound, err))
            return false;
    return true;
}

#define SHARED_KEYS "host", "kernel", "folder", "soc", "run", "what_if", "card"

static bool read_example(struct example *example, const struct rule *rule, GError **err)
{
    static const char *const keys[] = {"why",        SHARED_KEYS, "before", "edit",
                                       "run_before", "paths",     "at",     "says",
                                       "speedup",    "verdict",   "fault",  NULL};
    const struct node *own = example->own;
    const struct node *edit = node_get(own, "edit");

    example->code = example->before;
    if (own->scalar)
        return read_string(example, rule, err);
    if (!node_check_keys(own, keys, err) || !check_values(own, err) ||
        !node_text(node_get(own, "why"), &example->why, err) ||
        !node_strings(node_get(own, "paths"), &example->paths, err) ||
        !read_code(own, &example->code, err) ||
        !make_edits(node_get(own, "before"), &example->code, err))
        return false;
    /* Without an edit, the code of a team's example is itself the change. */
    if (edit || !rule->is_teams)
        example->before = example->code;
    return make_edits(edit, &example->code, err);
}

static bool read_list(struct examples *examples, const struct rule *rule, const struct node *map,
                      struct example blank, GError **err)
{
    const char *key = blank.must_match ? "match" : "no_match";
    const struct node *list = node_get(map, key);

    if (!list || list->kind != NODE_LIST || !LENGTH(list->children))
        return fail_node(err, list ? list : map, "'examples' needs '%s', a list of one or more",
                         key);
    EACH (const struct node, own, list->children) {
        blank.own = own;
        if (!read_example(APPEND(&examples->list, &blank), rule, err))
            return false;
    }
    return true;
}

bool examples_load(struct examples *examples, const struct rule *rule, GError **err)
{
    *examples = (struct examples){.file = yaml_file_load(rule->path, rule->file->at.file, err)};
    if (!examples->file)
        return false;
    const struct node *map = node_get(examples->file, "examples");
    struct example blank = {
        .given = node_get(map, "given"), .must_match = true, .before = {"", ""}};

    if (!map)
        return rule->is_teams || fail_node(err, examples->file, "'examples' is missing");
    if (!node_check_keys(map, (const char *const[]){"given", "match", "no_match", NULL}, err) ||
        !node_check_keys(blank.given, (const char *const[]){SHARED_KEYS, NULL}, err) ||
        !check_values(blank.given, err) || !read_code(blank.given, &blank.before, err) ||
        !read_list(examples, rule, map, blank, err))
        return false;
    blank.must_match = false;
    return read_list(examples, rule, map, blank, err);
}

void examples_clear(struct examples *examples)
{
    EACH (struct example, example, examples->list)
        g_clear_pointer(&example->paths, g_array_unref);
    g_clear_pointer(&examples->list, g_array_unref);
    g_clear_pointer(&examples->file, node_free);
}
