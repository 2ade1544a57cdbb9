#include "card/install/upload.h"

#include "base/files.h"
#include "workspace/file_kinds.h"
#include "workspace/layout.h"

#include <string.h>
#include <sys/stat.h>

/* What is sent in one go: files that lie below one near folder, as they will below a far one. */
struct batch {
    const char *near;
    const char *far; /* from the project root */
    GArray *paths;
};

struct upload {
    struct installation *installation;
    const struct recipe *recipe;
    bool is_fallback;  /* only what the copy still lacks is taken */
    GHashTable *taken; /* paths from the project root */
    GArray *ancestors; /* the real paths of the folders that are being walked */
};

static bool is_left_out_folder(const char *folder)
{
    return *name_of(folder) == '.' || is_output_folder(folder);
}

/* ascend-kernel's build leaves its library inside the Python package, from where the next one would
 * pack it into a new wheel even if compiling had failed. */
static bool is_built_library(const char *path)
{
    const char *folder = path_parent(path);

    return g_str_has_suffix(path, ".so") &&
           (path_is_file(path_join(folder, "__init__.py")) ||
            path_is_file(path_join(path_parent(folder), "__init__.py")));
}

/* A source of the operator that the copy lacks has been deleted on purpose. */
static bool is_operator_source(const struct recipe *recipe, const char *path)
{
    return is_translation_unit(path) &&
           (path_below(path_join(recipe->folder, HOST_FOLDER), path) ||
            path_below(path_join(recipe->folder, KERNEL_FOLDER), path));
}

/* Notes `path` as copied, if it is to be. */
static bool take(struct upload *upload, const char *path)
{
    if ((upload->is_fallback && is_operator_source(upload->recipe, path)) ||
        !g_hash_table_add(upload->taken, (char *)path))
        return false;
    strings_add(&upload->installation->files, path);
    return true;
}

/* Whether a link means the same in the copy: it is relative and stays inside, or leads nowhere. */
static bool link_can_stay(const struct batch *batch, const char *near)
{
    g_autofree char *target = g_file_read_link(near, NULL);
    g_autofree char *reached = target ? g_canonicalize_filename(target, path_parent(near)) : NULL;

    return !layout_real_path(near) ||
           (target && !g_path_is_absolute(target) && path_below(batch->near, reached));
}

static bool send_folder(struct upload *upload, const char *near, const char *far, GError **err);

/* Sends what a link leads to, in its place. */
static bool follow(struct upload *upload, const char *near, const char *far, GError **err)
{
    const struct installation *installation = upload->installation;
    const char *real = layout_real_path(near);

    if (path_is_folder(real))
        return send_folder(upload, real, far, err);
    return !take(upload, far) ||
           link_put(installation->card->link, real, path_join(installation->tree, far), err);
}

static bool leave_out(struct upload *upload, const char *near, const char *far)
{
    struct stat status;

    if (stat(near, &status) != 0)
        return false;
    if (S_ISDIR(status.st_mode))
        return is_left_out_folder(near);
    if (!S_ISREG(status.st_mode) || strcmp(name_of(near), ".git") == 0)
        return true;
    if (status.st_size <= COPY_SIZE_LIMIT && !is_built_library(near))
        return false;
    strings_add_once(&upload->installation->left_out, far);
    return true;
}

static bool gather(struct upload *upload, struct batch *batch, const char *folder, GError **err)
{
    g_autoptr(GArray) names = folder_list(path_join(batch->near, folder));
    bool gathered = true;

    EACH (const char *, name, names) {
        const char *path = path_join(folder, *name);
        const char *near = path_join(batch->near, path), *far = path_join(batch->far, path);
        bool is_link = g_file_test(near, G_FILE_TEST_IS_SYMLINK);

        if (!gathered || g_hash_table_contains(upload->taken, far) || leave_out(upload, near, far))
            continue;
        if (is_link && !link_can_stay(batch, near))
            gathered = follow(upload, near, far, err);
        else if (!is_link && path_is_folder(near))
            gathered = gather(upload, batch, path, err);
        else if (take(upload, far))
            strings_add(&batch->paths, path);
    }
    return gathered;
}

static bool send_folder(struct upload *upload, const char *near, const char *far, GError **err)
{
    const struct installation *installation = upload->installation;
    struct batch batch = {near, far, NULL};

    EACH (const char *, ancestor, upload->ancestors)
        if (path_below(near, *ancestor)) /* a link to above itself, which would never end */
            return true;
    strings_add(&upload->ancestors, near);
    bool sent = gather(upload, &batch, ".", err) &&
                (!batch.paths || link_put_all(installation->card->link, near, batch.paths,
                                              path_join(installation->tree, far), err));

    g_array_set_size(upload->ancestors, upload->ancestors->len - 1);
    g_clear_pointer(&batch.paths, g_array_unref);
    return sent;
}

static bool send_root(struct upload *upload, const char *root, GError **err)
{
    const char *real = layout_real_path(root);

    return real ? send_folder(upload, real, ".", err)
                : fail(err, STATUS_ENVIRONMENT, "cannot copy the project: %s is gone", root);
}

bool upload_project(struct installation *installation, const struct build_request *request,
                    GError **err)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    struct upload upload = {
        .installation = installation, .recipe = request->recipe, .taken = taken};
    bool sent = send_root(&upload, request->root, err);

    upload.is_fallback = true;
    sent = sent && (!request->fallback_root || send_root(&upload, request->fallback_root, err));
    g_clear_pointer(&upload.ancestors, g_array_unref);
    if (installation->files)
        strings_sort(installation->files);
    return sent;
}
