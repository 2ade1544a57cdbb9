/* The catalogue behind text_lookup. Parsing all of messages/ would take a short command a good part
 * of its time, so a file is parsed when one of its keys is first wanted. */
#include "base/files.h"
#include "base/paths.h"
#include "base/yaml_file.h"

#include <string.h>

struct entry {
    const char *path;
    struct text text; /* none until the file is parsed */
};

/* A key is what starts a line, up to its colon. */
static void index_file(GHashTable *catalogue, const char *path)
{
    g_autoptr(GBytes) content = file_read(path, NULL);

    for (const char *line = content ? g_bytes_get_data(content, NULL) : ""; *line;) {
        if (g_ascii_isalnum(*line))
            g_hash_table_insert(catalogue, g_strndup(line, strcspn(line, ":\n")),
                                g_memdup2(&(struct entry){.path = path}, sizeof(struct entry)));
        line = strchrnul(line, '\n');
        line += *line == '\n';
    }
}

static GHashTable *index_files(void)
{
    GHashTable *catalogue = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    const char *folder = paths_data("messages");
    g_autoptr(GArray) names = folder_list(folder);

    EACH (const char *, name, names)
        index_file(catalogue, path_join(folder, *name));
    return catalogue;
}

static bool parse_file(GHashTable *catalogue, const char *path, GError **err)
{
    g_autoptr(Node) root = yaml_file_load(path, path, err);

    if (!root)
        return false;
    EACH (const struct node, node, root->children) {
        struct entry *entry = g_hash_table_lookup(catalogue, node->key);

        if (entry && entry->path == path && !node_text(node, &entry->text, err))
            return false;
    }
    return true;
}

struct text text_lookup(const char *key)
{
    static GMutex lock;
    static GHashTable *catalogue;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    g_autoptr(GError) error = NULL;

    if (!catalogue)
        catalogue = index_files();
    const struct entry *entry = g_hash_table_lookup(catalogue, key);

    /* These files are ours, so a bad one is our bug. */
    if (entry && !entry->text.in[LANGUAGE_EN] && !parse_file(catalogue, entry->path, &error))
        g_error("%s:%d: %s", entry->path, error_location(error).line, error->message);
    return entry ? entry->text : text_plain(key);
}
