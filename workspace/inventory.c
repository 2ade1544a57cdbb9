#include "workspace/inventory.h"

#include "base/files.h"
#include "workspace/file_kinds.h"
#include "workspace/layout.h"
#include "workspace/loose_sources.h"
#include "workspace/op_folder.h"

static void add_operators(GArray **paths, const char *path, struct registry *registry)
{
    const char *root = layout_root_of(path);
    struct op_folder folder;

    op_folder_read(&folder, root, path_below(root, path), registry);
    if (LENGTH(folder.operators) > 1) {
        EACH (const char *, name, folder.operators)
            strings_add(paths, path_join(path, *name));
    } else if (folder.kernel) {
        strings_add(paths, path);
    }
    op_folder_clear(&folder);
}

/* A folder with one kernel file stands for it, since the host's sources may lie beside it. */
static void add_kernels(GArray **paths, const GArray *kernels)
{
    EACH (const char *, kernel, kernels) {
        guint neighbours = 0;

        EACH (const char *, other, kernels)
            neighbours += path_parent(*other) == path_parent(*kernel);
        strings_add(paths, neighbours == 1 ? path_parent(*kernel) : *kernel);
    }
}

GArray *project_list_operators(const char *start)
{
    const char *top = layout_real_path(start);
    const char *around = top ? layout_operator_around(top) : NULL;
    g_autoptr(GArray) found = top ? layout_survey(around ? around : top) : NULL;
    g_autoptr(GArray) kernels = NULL;
    g_auto(Registry) registry = {0};
    GArray *paths = NULL;

    EACH (const char *, path, found) {
        if (path_is_folder(*path))
            add_operators(&paths, *path, &registry);
        else if (source_defines_kernel(*path))
            strings_add(&kernels, *path);
    }
    add_kernels(&paths, kernels);
    EACH (const char *, path, paths)
        *path = path_below(top, *path) ? path_below(top, *path) : *path;
    strings_sort(paths);
    return paths;
}
