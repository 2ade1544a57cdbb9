#include "base/yaml_file.h"

#include "base/files.h"

#include <math.h>
#include <string.h>
#include <yaml.h>

enum { DEPTH_LIMIT = 32 };

struct reader {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *file;
    const char *content;
};

static void node_clear(struct node *node)
{
    EACH (struct node, child, node->children)
        node_clear(child);
    g_clear_pointer(&node->children, g_array_unref);
}

void node_free(struct node *root)
{
    if (root)
        node_clear(root);
    g_free(root);
}

static bool advance(struct reader *reader, GError **err)
{
    const yaml_parser_t *parser = &reader->parser;

    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(&reader->parser, &reader->event))
        return true;
    if (parser->error != YAML_READER_ERROR)
        return fail_at(err, STATUS_BAD_INPUT, reader->file, (int)parser->problem_mark.line + 1,
                       "this is not valid YAML: %s. Check the quotes, and indent with spaces",
                       parser->problem);
    int line = 1;

    for (size_t i = 0; i < parser->problem_offset; i++)
        line += reader->content[i] == '\n';
    return fail_at(err, STATUS_BAD_INPUT, reader->file, line, "%s. Save the file as UTF-8",
                   parser->problem);
}

static bool read_node(struct reader *reader, struct node *node, int depth, GError **err);

/* Reads a map's key into `child`, and moves on to its value. */
static bool read_key(struct reader *reader, const struct node *map, struct node *child,
                     GError **err)
{
    child->at = (struct location){reader->file, (int)reader->event.start_mark.line + 1};
    if (reader->event.type != YAML_SCALAR_EVENT)
        return fail_node(err, child, "a key must be a plain word");
    child->key = intern((const char *)reader->event.data.scalar.value);
    if (node_get(map, child->key))
        return fail_node(err, child, "'%s' is set twice (also on line %d). Keep one", child->key,
                         node_get(map, child->key)->at.line);
    return advance(reader, err);
}

static bool read_children(struct reader *reader, struct node *node, int depth, GError **err)
{
    if (depth > DEPTH_LIMIT)
        return fail_node(err, node, "nested more than %d deep", DEPTH_LIMIT);
    while (advance(reader, err)) {
        struct node child = {0};

        if (reader->event.type == YAML_SEQUENCE_END_EVENT ||
            reader->event.type == YAML_MAPPING_END_EVENT)
            return true;
        if ((node->kind == NODE_MAP && !read_key(reader, node, &child, err)) ||
            !read_node(reader, APPEND(&node->children, &child), depth + 1, err))
            return false;
    }
    return false;
}

static bool is_null(const yaml_event_t *event)
{
    static const char *const spellings[] = {"", "~", "null", "Null", "NULL", NULL};

    return event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           g_strv_contains(spellings, (const char *)event->data.scalar.value);
}

/* Reads the node that the current event starts. A value keeps the line of its key. */
static bool read_node(struct reader *reader, struct node *node, int depth, GError **err)
{
    if (!node->at.file)
        node->at = (struct location){reader->file, (int)reader->event.start_mark.line + 1};
    switch (reader->event.type) {
    case YAML_SCALAR_EVENT:
        node->kind = is_null(&reader->event) ? NODE_MAP : NODE_SCALAR;
        if (node->kind == NODE_SCALAR)
            node->scalar = intern((const char *)reader->event.data.scalar.value);
        return true;
    case YAML_SEQUENCE_START_EVENT:
    case YAML_MAPPING_START_EVENT:
        node->kind = reader->event.type == YAML_MAPPING_START_EVENT ? NODE_MAP : NODE_LIST;
        return read_children(reader, node, depth, err);
    default:
        return fail_node(err, node, "YAML aliases are not supported. Write the value out");
    }
}

static bool read_document(struct reader *reader, struct node *root, GError **err)
{
    bool seen = false;

    while (advance(reader, err)) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        if (seen)
            return fail_at(err, STATUS_BAD_INPUT, reader->file,
                           (int)reader->event.start_mark.line + 1,
                           "a second YAML document starts here. Remove the '---'");
        if (!advance(reader, err) || !read_node(reader, root, 0, err))
            return false;
        seen = true;
    }
    return false;
}

static struct node *parse(const char *content, size_t size, const char *shown_as, GError **err)
{
    struct reader reader = {.file = intern(shown_as), .content = content};
    g_autoptr(Node) root = g_new0(struct node, 1);

    *root = (struct node){.kind = NODE_MAP, .at = {reader.file, 1}};
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)content, size);
    bool read = read_document(&reader, root, err);

    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return read ? g_steal_pointer(&root) : NULL;
}

struct node *yaml_file_load(const char *path, const char *shown_as, GError **err)
{
    g_autoptr(GBytes) content = file_read(path, err);

    return content
               ? parse(g_bytes_get_data(content, NULL), g_bytes_get_size(content), shown_as, err)
               : NULL;
}

struct node *yaml_file_load_except(const char *path, const char *shown_as, const char *key,
                                   GError **err)
{
    g_autoptr(GBytes) content = file_read(path, err);

    if (!content)
        return NULL;
    g_autoptr(GString) kept = g_string_sized_new(g_bytes_get_size(content));
    size_t key_length = strlen(key);
    bool is_left_out = false;

    for (const char *line = g_bytes_get_data(content, NULL); *line;) {
        const char *end = strchrnul(line, '\n');

        if (g_ascii_isalpha(*line))
            is_left_out = strncmp(line, key, key_length) == 0 && line[key_length] == ':';
        if (!is_left_out)
            g_string_append_len(kept, line, end - line);
        g_string_append_c(kept, '\n');
        line = *end ? end + 1 : end;
    }
    return parse(kept->str, kept->len, shown_as, err);
}

const struct node *node_get(const struct node *map, const char *key)
{
    if (map && map->kind == NODE_MAP)
        EACH (const struct node, child, map->children)
            if (strcmp(child->key, key) == 0)
                return child;
    return NULL;
}

/* Absent, or a key with nothing after it. */
static bool is_unset(const struct node *node)
{
    return !node || (node->kind == NODE_MAP && LENGTH(node->children) == 0);
}

static bool expected(const struct node *node, const char *what, GError **err)
{
    const char *subject = node->key ? internf("'%s'", node->key) : "this";

    if (node->scalar)
        return fail_node(err, node, "%s must be %s, not '%s'", subject, what, node->scalar);
    return fail_node(err, node, "%s must be %s", subject, what);
}

bool node_check_keys(const struct node *node, const char *const *keys, GError **err)
{
    g_autoptr(GArray) known = NULL;

    if (is_unset(node))
        return true;
    if (node->kind != NODE_MAP)
        return expected(node, "lines of the form 'key: value'", err);
    EACH (const struct node, child, node->children) {
        if (g_strv_contains(keys, child->key))
            continue;
        for (; *keys; keys++)
            strings_add(&known, *keys);
        const char *near = text_near_misses(child->key, known);

        if (near)
            return fail_node(err, child, "unknown key '%s'. Did you mean %s?", child->key, near);
        return fail_node(err, child, "unknown key '%s'. The keys here are %s", child->key,
                         strings_join(known, ", "));
    }
    return true;
}

bool node_string(const struct node *node, const char **out, GError **err)
{
    if (is_unset(node))
        return true;
    if (!node->scalar)
        return expected(node, "a single value", err);
    *out = node->scalar;
    return true;
}

bool node_strings(const struct node *node, GArray **out, GError **err)
{
    if (is_unset(node))
        return true;
    if (node->kind == NODE_MAP)
        return expected(node, "a list", err);
    if (node->scalar)
        strings_add(out, node->scalar);
    EACH (const struct node, child, node->children) {
        if (!child->scalar)
            return expected(child, "a single value", err);
        strings_add(out, child->scalar);
    }
    return true;
}

bool node_int(const struct node *node, int64_t *out, GError **err)
{
    return is_unset(node) ||
           (node->scalar &&
            g_ascii_string_to_signed(node->scalar, 10, INT64_MIN, INT64_MAX, out, NULL)) ||
           expected(node, "a whole number", err);
}

bool node_double(const struct node *node, double *out, GError **err)
{
    char *end = NULL;

    if (is_unset(node))
        return true;
    double value = node->scalar ? g_ascii_strtod(node->scalar, &end) : NAN;

    if (!isfinite(value) || end == node->scalar || *end)
        return expected(node, "a number such as 1.5", err);
    *out = value;
    return true;
}

bool node_text(const struct node *node, struct text *out, GError **err)
{
    if (is_unset(node))
        return true;
    if (node->scalar) {
        *out = text_plain(node->scalar);
        return true;
    }
    if (!node_check_keys(node, language_names, err))
        return false;
    for (int language = 0; language < LANGUAGE_COUNT; language++) {
        const struct node *words = node_get(node, language_names[language]);

        if (!words || !words->scalar)
            return fail_node(err, node, "'%s' needs a text under '%s'", node->key,
                             language_names[language]);
        out->in[language] = words->scalar;
    }
    return true;
}
