/* Writes into private copies, and makes cheap copies of them. */
#include "workspace/tree.h"

#include "base/files.h"
#include "workspace/layout.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

const char *tree_resolve(const char *tree, const char *path)
{
    const char *top = layout_real_path(tree);

    if (!top || g_path_is_absolute(path) || strstr(internf("/%s/", path), "/../") ||
        strcasestr(internf("/%s/", path), "/.git/"))
        return NULL;

    g_autofree char *whole = g_canonicalize_filename(path, top);
    const char *existing = whole;

    while (!g_file_test(existing, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
        existing = path_parent(existing);

    const char *real = layout_real_path(existing);
    return real ? path_below(top, path_join(real, path_below(existing, whole))) : NULL;
}

static const char *resolve_change(const char *tree, const struct file_change *change, GError **err)
{
    const char *path = tree_resolve(tree, change->path);

    if (!path)
        (void)fail(err, STATUS_BAD_INPUT,
                   "cannot change %s: it is outside the project, or a link that leads out of it",
                   change->path);
    return path;
}

bool tree_write(const char *tree, const GArray *changes, GError **err)
{
    EACH (const struct file_change, change, changes)
        if (!resolve_change(tree, change, err))
            return false;
    EACH (const struct file_change, change, changes) {
        const char *path = path_join(tree, tree_resolve(tree, change->path));

        if (!change->content)
            unlink(path);
        else if (!file_write(path, g_bytes_get_data(change->content, NULL),
                             g_bytes_get_size(change->content), err))
            return false;
    }
    return true;
}

struct overlay {
    const char *top;
    const char *tree; /* absolute */
    GArray *real;     /* the files and folders to copy */
};

static bool make_link(const char *target, const char *path, GError **err)
{
    return symlink(target, path) == 0 ||
           fail(err, STATUS_ENVIRONMENT, "cannot create the link %s: %s", path, g_strerror(errno));
}

static bool copy_file(const char *from, const char *to, GError **err)
{
    g_autoptr(GBytes) content = file_read(from, err);

    return content &&
           file_write(to, g_bytes_get_data(content, NULL), g_bytes_get_size(content), err);
}

/* Whether `path` lies in something real, or on the way to it. */
static bool is_real(const struct overlay *overlay, const char *path)
{
    EACH (const char *, real, overlay->real)
        if (strcmp(*real, ".") == 0 || path_below(*real, path) || path_below(path, *real))
            return true;
    return false;
}

static bool fill(const struct overlay *overlay, const char *folder, GError **err)
{
    g_autoptr(GArray) names = folder_list(path_join(overlay->tree, folder));
    bool filled = folder_create(path_join(overlay->top, folder), err);

    EACH (const char *, name, names) {
        const char *path = path_join(folder, *name);
        const char *from = path_join(overlay->tree, path);
        const char *to = path_join(overlay->top, path);
        /* The project's own links are kept as they are, so that they lead to the changed files. */
        g_autofree char *target = g_file_read_link(from, NULL);

        if (target || !is_real(overlay, path))
            filled = filled && make_link(target ? target : from, to, err);
        else
            filled = filled &&
                     (path_is_folder(from) ? fill(overlay, path, err) : copy_file(from, to, err));
    }
    return filled;
}

bool tree_overlay(const char *overlay, const char *tree, const char *folder, const GArray *changes,
                  GError **err)
{
    g_autofree char *absolute = g_canonicalize_filename(tree, NULL);
    g_autoptr(GArray) real = NULL;

    strings_add(&real, folder);
    EACH (const struct file_change, change, changes) {
        const char *path = resolve_change(tree, change, err);

        if (!path)
            return false;
        strings_add(&real, change->path);
        strings_add(&real, path);
    }
    return fill(&(struct overlay){overlay, absolute, real}, ".", err) &&
           tree_write(overlay, changes, err);
}

bool tree_copy_shipped(const char *from, const char *to, GError **err)
{
    g_autoptr(GArray) files = folder_walk(from);

    if (files->len == 0)
        return fail(err, STATUS_ENVIRONMENT, "%s is missing. Install optim again", from);
    EACH (const char *, file, files) {
        g_autoptr(GBytes) content = file_read(path_join(from, *file), err);

        if (!content || !file_write(path_join(to, *file), g_bytes_get_data(content, NULL),
                                    g_bytes_get_size(content), err))
            return false;
    }
    return true;
}
