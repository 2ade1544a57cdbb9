#include "workspace/include_search.h"

#include "base/files.h"
#include "workspace/file_kinds.h"
#include "workspace/outline.h"

#include <string.h>

/* Below the operator's folder, or any folder above it. */
static const char *const shared_folders[] = {"common/inc", "common/include", "utils/inc", "inc",
                                             "include",    "common",         "utils",     "."};

struct search {
    const char *root;
    const char *folder;
    struct recipe_side *side;
    GArray *seen;
};

static const char *existing_file(const char *root, const char *folder, const char *name)
{
    g_autofree char *path = g_canonicalize_filename(name, path_join(root, folder));

    return path_is_file(path) ? path_below(root, path) : NULL;
}

const char *include_resolve(const char *root, const GArray *include_dirs, const char *from,
                            const char *name)
{
    const char *path = existing_file(root, path_parent(from), name);

    EACH (const char *, folder, include_dirs)
        path = path ? path : existing_file(root, *folder, name);
    return path;
}

static const char *folder_below(const struct search *search, const char *above, const char *name)
{
    g_autofree char *path = g_canonicalize_filename(name, path_join(search->root, above));

    return path_below(search->root, path);
}

static const char *shared_folder_with(const struct search *search, const char *name)
{
    for (const char *above = search->folder;; above = path_parent(above)) {
        for (size_t i = 0; i < G_N_ELEMENTS(shared_folders); i++) {
            const char *folder = folder_below(search, above, shared_folders[i]);

            if (existing_file(search->root, folder, name))
                return folder;
        }
        if (strcmp(above, path_parent(above)) == 0)
            return NULL;
    }
}

static void follow(struct search *search, const char *path)
{
    if (strings_contain(search->seen, path))
        return;
    strings_add(&search->seen, path);

    g_autofree char *code = code_read(path_join(search->root, path));
    g_autoptr(GArray) names = code_includes(code);

    EACH (const char *, name, names) {
        const char *header = include_resolve(search->root, search->side->include_dirs, path, *name);
        const char *folder = header || **name == '/' ? NULL : shared_folder_with(search, *name);

        if (folder) {
            strings_add_once(&search->side->include_dirs, folder);
            header = existing_file(search->root, folder, *name);
        }
        if (header)
            follow(search, header);
    }
}

GArray *include_find_folders(const char *root, const char *folder, struct recipe_side *side)
{
    struct search search = {.root = root, .folder = folder, .side = side};

    EACH (const char *, source, side->sources)
        follow(&search, *source);
    return search.seen;
}
