/* Reads the files that a source reaches, and writes them out again under the same spellings. */
#include "simulator/driver/held_sources.h"

#include "base/files.h"
#include "simulator/driver/artifact.h"
#include "simulator/driver/project_path.h"

#include <string.h>

struct held_sources {
    const char *root;  /* where the project was, absolute */
    GHashTable *files; /* a place's interned spelling to its GBytes */
    const char *defines;
};

static bool hold(struct held_sources *sources, const struct place *file, GError **err)
{
    if (g_hash_table_contains(sources->files, file->spelling))
        return true;

    GBytes *content = file_read(file->path, err);
    if (content)
        g_hash_table_insert(sources->files, (char *)file->spelling, content);
    return content != NULL;
}

/* Any C++ that the folder could supply. */
static void list_code(const struct place *folder, GArray **files)
{
    g_autoptr(GArray) names = folder_walk(folder->path);
    g_autoptr(GRegex) code =
        g_regex_new("\\.(h|hh|hpp|hxx|inc|inl|tpp|def|c|cc|cpp|asc)$", REGEX_BYTES, 0, NULL);

    EACH (const char *, name, names) {
        struct place file = place_below(folder, *name);

        if (g_regex_match(code, *name, 0, NULL) && path_is_file(file.path))
            APPEND(files, &file);
    }
}

static bool list_preprocessed(const struct unit *unit, GArray **files, GError **err)
{
    struct place root = {unit->target->request->root, PROJECT_ALIAS, "project"};
    g_autoptr(GRegex) marker =
        g_regex_new("^# 1 \"" PROJECT_ALIAS "(.+)\" 1", REGEX_BYTES | G_REGEX_MULTILINE, 0, NULL);
    g_auto(ProcessResult) result = {0};
    g_autoptr(GMatchInfo) match = NULL;

    if (!step_preprocess(unit, &result, err))
        return false;
    for (g_regex_match(marker, result.out->str, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *escaped = g_match_info_fetch(match, 1);
        g_autofree char *name = g_strcompress(escaped);
        struct place file = place_below(&root, name);

        APPEND(files, &file);
    }
    return true;
}

/* For includes that only the preprocessor can follow: what it reads now, and what it may read
 * under a variant's macros. */
static bool list_computed(const struct unit *unit, GArray **files, GError **err)
{
    struct place source = unit_place(unit);
    struct place beside = place_beside(&source);

    list_code(&beside, files);
    EACH (struct place, folder, unit->target->search_path)
        list_code(folder, files);
    return list_preprocessed(unit, files, err);
}

struct held_sources *held_sources_read(const struct unit *unit, GError **err)
{
    const struct target *target = unit->target;
    g_autofree char *root = g_canonicalize_filename(target->request->root, NULL);
    struct place source = unit_place(unit);
    g_autoptr(GArray) files = NULL;

    if (!includes_digest(target->toolchain, &source, target->search_path, &files) &&
        !list_computed(unit, &files, err))
        return NULL;

    struct held_sources *sources = g_new0(struct held_sources, 1);
    sources->root = intern(root);
    sources->files = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref);
    sources->defines = strings_join(target->defines, " ");
    EACH (struct place, file, files) {
        if (!hold(sources, file, err)) {
            held_sources_free(sources);
            return NULL;
        }
    }
    return sources;
}

void held_sources_free(struct held_sources *sources)
{
    if (sources)
        g_hash_table_unref(sources->files);
    g_free(sources);
}

const char *held_sources_digest(const struct held_sources *sources)
{
    g_autoptr(GList) spellings =
        g_list_sort(g_hash_table_get_keys(sources->files), (GCompareFunc)g_strcmp0);
    g_autoptr(GArray) facts = NULL;

    for (const GList *spelling = spellings; spelling; spelling = spelling->next) {
        GBytes *content = g_hash_table_lookup(sources->files, spelling->data);

        words_add(&facts, spelling->data,
                  digest_bytes(g_bytes_get_data(content, NULL), g_bytes_get_size(content)), NULL);
    }
    return artifact_key(facts);
}

static bool holds(const char *start, size_t size, const char *text, enum mention how)
{
    const char *end = start + size;

    while (size && (start = memmem(start, (size_t)(end - start), text, strlen(text)))) {
        start += strlen(text);
        if (how == MENTION_ANYWHERE || start == end || !(g_ascii_isalnum(*start) || *start == '_'))
            return true;
    }
    return false;
}

bool held_sources_mention(const struct held_sources *sources, const char *text, enum mention how)
{
    GHashTableIter files;
    void *content;

    for (g_hash_table_iter_init(&files, sources->files);
         g_hash_table_iter_next(&files, NULL, &content);)
        if (holds(g_bytes_get_data(content, NULL), g_bytes_get_size(content), text, how))
            return true;
    return holds(sources->defines, strlen(sources->defines), text, how);
}

/* The root keeps its depth, for includes that climb out of it. Files that the compiler knows by an
 * absolute path stay where they are. */
const char *held_sources_write(const struct held_sources *sources, const char *folder, GError **err)
{
    const char *root = internf("%s%s", folder, sources->root);
    GHashTableIter files;
    void *spelling;
    void *content;

    for (g_hash_table_iter_init(&files, sources->files);
         g_hash_table_iter_next(&files, &spelling, &content);) {
        if (!g_str_has_prefix(spelling, PROJECT_ALIAS))
            continue;

        const char *path = internf("%s/%s", root, (char *)spelling + strlen(PROJECT_ALIAS));
        if (path_below(path_tidy(folder), path_tidy(path)) &&
            !file_write(path, g_bytes_get_data(content, NULL), g_bytes_get_size(content), err))
            return NULL;
    }
    return root;
}
