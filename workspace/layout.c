/* Finds project roots, operator folders and sources on disk. */
#include "workspace/layout.h"

#include "base/files.h"
#include "base/text.h"
#include "workspace/file_kinds.h"
#include "workspace/outline.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define DEPTH_IN_PROJECT 8
#define DEPTH_ABOVE_PROJECT 2

/* Links to folders are followed, since overlays are made of them; each folder is entered once. */
struct walk {
    GHashTable *entered;
    GArray *found;
};

const char *layout_real_path(const char *path)
{
    char *real = realpath(path, NULL);
    const char *interned = intern(real);

    free(real);
    return interned;
}

/* The nearest folder at or above `path` that passes the test, within the same git work tree, unless
 * that is a submodule of a project's csrc/. */
static const char *nearest(const char *path, bool (*test)(const char *folder))
{
    for (;; path = path_parent(path)) {
        if (test(path))
            return intern(path);
        if (strcmp(path, "/") == 0 || (is_work_tree_top(path) && !strstr(path, "/csrc/")))
            return NULL;
    }
}

/* A private copy under .optim/ stands for the project that it was made from. */
static const char *outside_state(const char *path)
{
    const char *state = strstr(internf("%s/", path), "/" STATE_FOLDER "/");

    return state ? internf("%.*s", MAX((int)(strlen(path) + 1 - strlen(state)), 1), path) : path;
}

const char *layout_operator_around(const char *path)
{
    return nearest(outside_state(path), is_operator_folder);
}

bool layout_is_registration(const char *path)
{
    g_autoptr(GBytes) content = is_translation_unit(path) ? file_read(path, NULL) : NULL;

    return content && strstr(g_bytes_get_data(content, NULL), "TORCH_LIBRARY");
}

static bool holds_registration(const char *folder)
{
    g_autoptr(GArray) names = folder_list(folder);

    EACH (const char *, name, names)
        if (layout_is_registration(path_join(folder, *name)))
            return true;
    return false;
}

bool layout_is_opdef(const char *folder)
{
    g_autoptr(GArray) sources = layout_sources(folder, HOST_FOLDER);
    bool declares = false;

    EACH (const char *, source, sources) {
        g_autofree char *code = code_read(path_join(folder, *source));

        if (strstr(code, "at::Tensor") || strstr(code, "TORCH_LIBRARY"))
            return false;
        declares = declares || strstr(code, "OpDef") || strstr(code, "OP_ADD");
    }
    return declares;
}

const char *layout_root_of(const char *folder)
{
    const char *root = nearest(folder, is_project_root);

    if (root)
        return root;
    if (layout_is_opdef(folder)) { /* perhaps one of a library, whose shared headers it needs */
        root = nearest(folder, is_cmake_project);
        return root ? root : folder;
    }
    root = folder;
    for (int up = 0; up < DEPTH_ABOVE_PROJECT && !is_work_tree_top(root); up++) {
        root = path_parent(root);
        if (holds_registration(root))
            return root;
    }
    return folder;
}

static bool enter(struct walk *walk, const char *folder)
{
    static const char *const foreign[] = {"third_party", "3rdparty", "site-packages", NULL};
    struct stat status;

    if (stat(folder, &status) != 0 || !S_ISDIR(status.st_mode) ||
        g_strv_contains(foreign, name_of(folder)) || is_generated_folder(folder))
        return false;
    return g_hash_table_add(walk->entered,
                            g_strdup_printf("%llu:%llu", (unsigned long long)status.st_dev,
                                            (unsigned long long)status.st_ino));
}

static void find_operators(struct walk *walk, const char *folder, int depth)
{
    if (is_operator_folder(folder)) {
        strings_add_once(&walk->found, layout_real_path(folder));
        return;
    }
    if (is_project_root(folder) || is_cmake_project(folder))
        depth = DEPTH_IN_PROJECT;

    g_autoptr(GArray) names = depth > 0 ? folder_list(folder) : NULL;
    EACH (const char *, name, names)
        if (enter(walk, path_join(folder, *name)))
            find_operators(walk, path_join(folder, *name), depth - 1);
}

GArray *layout_operators_near(const char *start)
{
    g_autoptr(GHashTable) entered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct walk walk = {.entered = entered};
    const char *from = outside_state(start);
    const char *root = nearest(from, is_project_root);
    const char *around = layout_operator_around(from);

    if (around)
        strings_add(&walk.found, around);
    if (!root && around)
        root = layout_root_of(around);
    find_operators(&walk, root ? root : from, DEPTH_ABOVE_PROJECT);
    return walk.found;
}

static void survey(struct walk *walk, const char *folder, int depth)
{
    if (is_operator_folder(folder)) {
        strings_add(&walk->found, folder);
        return;
    }

    g_autoptr(GArray) names = folder_list(folder);
    EACH (const char *, name, names) {
        const char *path = path_join(folder, *name);

        if (is_translation_unit(path) && path_is_file(path))
            strings_add(&walk->found, path);
        else if (depth > 0 && enter(walk, path))
            survey(walk, path, depth - 1);
    }
}

GArray *layout_survey(const char *folder)
{
    g_autoptr(GHashTable) entered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct walk walk = {.entered = entered};

    (void)enter(&walk, folder);
    survey(&walk, folder, DEPTH_IN_PROJECT);
    strings_sort(walk.found);
    return walk.found;
}

static void find_sources(struct walk *walk, const char *root, const char *folder, int depth)
{
    g_autoptr(GArray) names = folder_list(path_join(root, folder));

    EACH (const char *, name, names) {
        const char *relative = path_join(folder, *name);
        const char *path = path_join(root, relative);

        if (is_translation_unit(relative) && path_is_file(path))
            strings_add(&walk->found, relative);
        else if (depth > 0 && enter(walk, path) && !is_project_root(path))
            find_sources(walk, root, relative, depth - 1);
    }
}

GArray *layout_sources(const char *root, const char *folder)
{
    g_autoptr(GHashTable) entered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct walk walk = {.entered = entered};

    find_sources(&walk, root, folder, DEPTH_IN_PROJECT);
    strings_sort(walk.found);
    return walk.found;
}
