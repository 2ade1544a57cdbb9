#include "workspace/op_side.h"

#include "base/files.h"
#include "workspace/file_kinds.h"
#include "workspace/include_search.h"
#include "workspace/outline.h"

#include <string.h>

/* Where ascend-kernel and its forks keep shared headers. */
static const char *const usual_include_dirs[] = {"csrc/utils", "csrc", "include"};

const struct cmake_target *side_target_of(const struct side *side, const char *source)
{
    return cmake_target_of(side->targets, side->inputs->folder->root, source);
}

static void add_include_dir(const struct side *side, const char *path)
{
    const struct recipe_inputs *inputs = side->inputs;

    if (path && (path_is_folder(path_join(inputs->folder->root, path)) ||
                 path_is_folder(path_join(inputs->project_root, path))))
        strings_add_once(&side->recipe->include_dirs, path);
}

/* A later define of the same name replaces the earlier one. Those that configure the C and C++
 * libraries are for linking with the real torch, and say nothing about the operator. */
static void add_defines(GArray **defines, const GArray *more)
{
    EACH (const char *, define, more) {
        size_t length = strcspn(*define, "=");

        if (g_str_has_prefix(*define, "_GLIBCXX_") || g_str_has_prefix(*define, "_FORTIFY_"))
            continue;
        for (guint i = LENGTH(*defines); i-- > 0;) {
            const char *old = *AT(*defines, const char *, i);

            if (strcspn(old, "=") == length && strncmp(old, *define, length) == 0)
                g_array_remove_index(*defines, i);
        }
        strings_add(defines, *define);
    }
}

void side_add_options(const struct side *side, const char *own, const struct cmake_target *target)
{
    const struct op_folder *folder = side->inputs->folder;
    const struct operator_settings *settings = side->inputs->settings;

    EACH (const char *, path, settings ? settings->include_dirs : NULL)
        add_include_dir(side, *path);
    add_include_dir(side, path_join(folder->path, own));
    EACH (const char *, path, target->include_dirs)
        add_include_dir(side, path_below(folder->root, *path));
    add_include_dir(side, path_join(folder->path, HOST_FOLDER));
    add_include_dir(side, path_join(folder->path, KERNEL_FOLDER));
    add_include_dir(side, folder->path);
    for (size_t i = 0; i < G_N_ELEMENTS(usual_include_dirs); i++)
        add_include_dir(side, usual_include_dirs[i]);
    add_defines(&side->recipe->defines, target->defines);
    add_defines(&side->recipe->defines, settings ? settings->defines : NULL);
}

bool side_has_reached(const struct side *side, const char *path)
{
    EACH (const struct outline, outline, side->reached)
        if (outline->path == path)
            return true;
    return false;
}

/* Reads `path` and, in turn, the files of the operator's folder that it includes. */
static void reach(struct side *side, const char *path)
{
    struct outline outline;

    if (side_has_reached(side, path))
        return;
    outline_read(&outline, side->inputs->folder->root, path);
    APPEND(&side->reached, &outline);
    EACH (const char *, name, outline.includes) {
        const char *header =
            include_resolve(side->inputs->folder->root, side->recipe->include_dirs, path, *name);

        if (header && header != path && op_folder_holds(side->inputs->folder, header)) {
            strings_add_once(&side->recipe->headers, header);
            reach(side, header);
        }
    }
}

void side_choose(struct side *side, const char *source)
{
    strings_add_once(&side->recipe->sources, source);
    reach(side, source);
}

static const GArray *definitions(const struct outline *outline, bool kernels)
{
    return kernels ? outline->entries : outline->functions;
}

/* Whether `candidate` defines something that `users` mention and the side still lacks. */
static bool is_needed(const struct side *side, const struct outline *candidate, const GArray *users,
                      bool kernels)
{
    EACH (const char *, name, definitions(candidate, kernels)) {
        bool mentioned = false;
        bool defined = g_str_has_prefix(*name, "TORCH_LIBRARY");

        EACH (const struct outline, user, users)
            mentioned = mentioned || outline_mentions(user, *name);
        EACH (const struct outline, outline, side->reached)
            defined = defined || strings_contain(definitions(outline, kernels), *name);
        if (mentioned && !defined)
            return true;
    }
    return false;
}

void side_choose_needed(struct side *side, GArray *const *users, bool kernels)
{
    for (;;) {
        const char *best = NULL;

        EACH (const struct outline, candidate, side->candidates)
            if (!side_has_reached(side, candidate->path) &&
                is_needed(side, candidate, *users, kernels) &&
                (!best || (!side_target_of(side, best) && side_target_of(side, candidate->path))))
                best = candidate->path;
        if (!best)
            return;
        side_choose(side, best);
    }
}

void side_follow_includes(struct side *side)
{
    const struct op_folder *folder = side->inputs->folder;

    g_clear_pointer(&side->files, g_array_unref);
    side->files = include_find_folders(folder->root, folder->path, side->recipe);
    outlines_free(&side->reached);
    EACH (const char *, source, side->recipe->sources)
        reach(side, *source);
}

void side_finish(struct side *side)
{
    GArray *sources = side->recipe->sources;

    for (guint i = LENGTH(sources); i-- > 0;)
        if (strings_contain(side->recipe->headers, *AT(sources, const char *, i)))
            g_array_remove_index(sources, i);
    strings_sort(sources);
    strings_sort(side->recipe->headers);
    g_clear_pointer(&side->files, g_array_unref);
    outlines_free(&side->reached);
}
