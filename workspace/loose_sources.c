#include "workspace/loose_sources.h"

#include "base/files.h"
#include "workspace/file_kinds.h"
#include "workspace/layout.h"
#include "workspace/op_side.h"
#include "workspace/outline.h"

#include <string.h>

bool source_defines_kernel(const char *path)
{
    g_autofree char *code = code_read(path);

    for (const char *at = code; (at = strstr(at, "__global__")); at++)
        if (at[strcspn(at, ";{")] == '{' &&
            (strstr(code, "__aicore__") || strstr(code, "__gm__") || strstr(code, "GM_ADDR") ||
             g_str_has_suffix(path, ".asc")))
            return true;
    return false;
}

static void add_sources_in(GArray **sources, const char *folder)
{
    g_autoptr(GArray) names = folder_list(folder);

    EACH (const char *, name, names)
        if (is_translation_unit(*name) && path_is_file(path_join(folder, *name)))
            strings_add(sources, path_join(folder, *name));
}

GArray *loose_sources_at(const char *path)
{
    g_autoptr(GArray) sources = NULL;

    if (path_is_file(path)) {
        strings_add(&sources, path);
    } else {
        add_sources_in(&sources, path);
        add_sources_in(&sources, path_join(path, HOST_FOLDER));
        add_sources_in(&sources, path_join(path, KERNEL_FOLDER));
    }
    EACH (const char *, source, sources)
        if (source_defines_kernel(*source))
            return g_steal_pointer(&sources);
    return NULL;
}

static void fill_side(const struct recipe_inputs *inputs, const GArray *sources, bool is_kernel,
                      struct recipe_side *recipe)
{
    static const struct cmake_target no_target;
    struct side side = {.inputs = inputs, .recipe = recipe};

    side_add_options(&side, is_kernel ? KERNEL_FOLDER : HOST_FOLDER, &no_target);
    EACH (const char *, source, sources)
        if (is_kernel == (strstr(*source, "/" KERNEL_FOLDER "/") || source_defines_kernel(*source)))
            side_choose(&side, path_below(inputs->project_root, *source));
    side_follow_includes(&side);
    side_finish(&side);
}

void loose_sources_recipe(const char *root, const char *folder, const GArray *sources,
                          const struct operator_settings *settings, struct recipe *recipe)
{
    struct op_folder place = {.root = root, .path = path_below(root, folder)};
    struct recipe_inputs inputs = {.folder = &place, .settings = settings, .project_root = root};

    *recipe = (struct recipe){.layout = LAYOUT_PROGRAM, .folder = place.path};
    fill_side(&inputs, sources, false, &recipe->host);
    fill_side(&inputs, sources, true, &recipe->kernel);
}
