/* YAML files as trees that remember their lines. Every error is bad input, with file and line. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "base/text.h"

#include <stdint.h>

enum node_kind { NODE_SCALAR, NODE_LIST, NODE_MAP };

struct node {
    enum node_kind kind;
    struct location at;
    const char *key;    /* its key in the parent map, else NULL; interned */
    const char *scalar; /* interned */
    GArray *children;   /* struct node, in the file's order */
};

/* Errors name the file as `shown_as`. An empty file, and a null value, is an empty map. */
struct node *yaml_file_load(const char *path, const char *shown_as, GError **err);
/* The same without the top-level entry `key`, which it spends no time on. */
struct node *yaml_file_load_except(const char *path, const char *shown_as, const char *key,
                                   GError **err);
void node_free(struct node *root);
typedef struct node Node; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Node, node_free)

/* NULL if `map` is NULL or has no such key. */
const struct node *node_get(const struct node *map, const char *key);

/* Fails unless `node` is NULL or a map with no key outside `keys` (NULL-terminated). */
bool node_check_keys(const struct node *node, const char *const *keys, GError **err);

/* Each leaves `*out` alone if `node` is NULL or null, and fails if it holds another type. */
bool node_string(const struct node *node, const char **out, GError **err);
bool node_strings(const struct node *node, GArray **out, GError **err); /* appends; list or one */
bool node_int(const struct node *node, int64_t *out, GError **err);
bool node_double(const struct node *node, double *out, GError **err);
bool node_text(const struct node *node, struct text *out, GError **err); /* {en, zh}, or one */

#define fail_node(err, node, ...)                                                                  \
    fail_at(err, STATUS_BAD_INPUT, (node)->at.file, (node)->at.line, __VA_ARGS__)
