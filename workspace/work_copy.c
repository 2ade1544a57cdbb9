#include "workspace/work_copy.h"

#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "workspace/file_kinds.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_copy(const char *from, GError **err)
{
    return fail(err, STATUS_ENVIRONMENT, "cannot copy %s for a build: %s", from, g_strerror(errno));
}

/* Files of the working tree keep their times and those of a checkout are new, so that make takes
 * nothing that was built from other sources as up to date. */
static bool copy_file(const char *from, const char *to, const struct stat *status, bool keeps_time,
                      GError **err)
{
    int source = open(from, O_RDONLY | O_CLOEXEC);
    int target = source < 0 ? -1
                            : open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                   (status->st_mode & ACCESSPERMS) | S_IWUSR);
    ssize_t sent = target < 0 ? -1 : 1;

    while (sent > 0)
        sent = sendfile(target, source, NULL, COPY_SIZE_LIMIT);
    if (sent == 0 && keeps_time)
        futimens(target, (struct timespec[]){status->st_atim, status->st_mtim});
    bool copied = sent == 0 || fail_copy(from, err);

    if (source >= 0)
        close(source);
    if (target >= 0)
        close(target);
    return copied;
}

/* A link means what it would mean in the working tree. */
static bool copy_link(const struct work_copy *copy, const char *from, const char *path,
                      GError **err)
{
    g_autofree char *target = g_file_read_link(from, err);

    if (!target)
        return false;
    g_autofree char *reached =
        g_canonicalize_filename(target, path_parent(path_join(copy->working_tree, path)));
    const char *inside = path_below(copy->working_tree, reached);

    return symlink(inside ? path_join(copy->folder, inside) : reached,
                   path_join(copy->folder, path)) == 0 ||
           fail_copy(from, err);
}

static bool is_left_out(const struct work_copy *copy, const char *path, const struct stat *status)
{
    const char *from = path_join(copy->working_tree, path);

    if (S_ISDIR(status->st_mode))
        return is_output_folder(from) || path_below(from, copy->folder) ||
               g_file_test(path_join(copy->folder, path), G_FILE_TEST_IS_SYMLINK) ||
               path_is_file(path_join(copy->folder, path));
    return status->st_size > COPY_SIZE_LIMIT ||
           (S_ISREG(status->st_mode) && access(from, R_OK) != 0) ||
           (copy->tree != copy->working_tree && g_hash_table_contains(copy->versioned, path)) ||
           g_file_test(path_join(copy->folder, path), G_FILE_TEST_EXISTS);
}

static bool copy_folder(const struct work_copy *copy, const char *top, const char *folder,
                        GError **err);

static bool copy_entry(const struct work_copy *copy, const char *top, const char *path,
                       GError **err)
{
    const char *from = path_join(top, path);
    bool is_working = top == copy->working_tree;
    struct stat status;

    if (lstat(from, &status) != 0 || (is_working && is_left_out(copy, path, &status)))
        return true;
    if (S_ISDIR(status.st_mode))
        return copy_folder(copy, top, path, err);
    if (!is_working)
        g_hash_table_add(copy->versioned, (char *)path);
    if (S_ISLNK(status.st_mode))
        return copy_link(copy, from, path, err);
    return !S_ISREG(status.st_mode) ||
           copy_file(from, path_join(copy->folder, path), &status, is_working, err);
}

static bool copy_folder(const struct work_copy *copy, const char *top, const char *folder,
                        GError **err)
{
    g_autoptr(GArray) names = folder_list(path_join(top, folder));
    bool copied = interrupt_check(err) && folder_create(path_join(copy->folder, folder), err);

    EACH (const char *, name, names)
        if (copied && strcmp(*name, ".git") != 0 && strcmp(*name, STATE_FOLDER) != 0)
            copied = copy_entry(copy, top, path_join(folder, *name), err);
    return copied;
}

bool work_copy_make(const struct work_copy *copy, GError **err)
{
    return copy_folder(copy, copy->tree, ".", err) &&
           (copy->tree == copy->working_tree || copy_folder(copy, copy->working_tree, ".", err));
}
