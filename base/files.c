#include "base/files.h"

#include "base/array.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *path_join(const char *folder, const char *name)
{
    if (g_path_is_absolute(name) || !*folder || strcmp(folder, ".") == 0)
        return intern(name);
    if (strcmp(name, ".") == 0)
        return intern(folder);
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return intern(path);
}

const char *path_parent(const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);

    return intern(parent);
}

const char *path_below(const char *folder, const char *path)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);

    if (strcmp(folder, path) == 0)
        return intern(".");
    if (strncmp(folder, path, length) != 0 || path[length] != '/')
        return NULL;
    return intern(path + length + 1);
}

bool path_is_file(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

bool path_is_folder(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

static bool check_readable(const char *path, GError **err)
{
    struct stat status;

    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return fail(err, STATUS_BAD_INPUT, "cannot read %s: %s", path, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail(err, STATUS_BAD_INPUT, "cannot read %s: it is not a regular file", path);
    if ((size_t)status.st_size > FILE_SIZE_LIMIT)
        return fail(err, STATUS_BAD_INPUT, "cannot read %s: it is above the limit of %s", path,
                    text_bytes(FILE_SIZE_LIMIT));
    return true;
}

GBytes *file_read(const char *path, GError **err)
{
    char *content = NULL;
    size_t size = 0;

    if (!check_readable(path, err) || !g_file_get_contents(path, &content, &size, err))
        return NULL;
    return g_bytes_new_take(content, size);
}

static bool write_all(int file, const char *data, size_t size)
{
    while (size > 0) {
        ssize_t written = write(file, data, size);

        if (written < 0 && errno != EINTR)
            return false;
        data += MAX(written, 0);
        size -= MAX(written, 0);
    }
    return true;
}

/* Not g_file_set_contents, which syncs the disk whenever it replaces a file and resets the mode. */
bool file_write(const char *path, const void *data, size_t size, GError **err)
{
    if (!folder_create(path_parent(path), err))
        return false;
    g_autofree char *draft = g_strdup_printf("%s/.optim-XXXXXX", path_parent(path));
    int file = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666);
    struct stat old;

    if (file < 0)
        return fail(err, STATUS_ENVIRONMENT, "cannot write %s: %s", path, g_strerror(errno));
    bool written = (stat(path, &old) != 0 || fchmod(file, old.st_mode & 07777) == 0) &&
                   write_all(file, data, size);

    written = close(file) == 0 && written && rename(draft, path) == 0;
    if (!written) {
        (void)fail(err, STATUS_ENVIRONMENT, "cannot write %s: %s", path, g_strerror(errno));
        unlink(draft);
    }
    return written;
}

bool file_write_text(const char *path, const char *text, GError **err)
{
    return file_write(path, text, strlen(text), err);
}

bool folder_create(const char *path, GError **err)
{
    return g_mkdir_with_parents(path, 0777) == 0 ||
           fail(err, STATUS_ENVIRONMENT, "cannot create the folder %s: %s", path,
                g_strerror(errno));
}

GArray *folder_list(const char *path)
{
    GArray *names = g_array_new(FALSE, TRUE, sizeof(const char *));
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);

    for (const char *name; folder && (name = g_dir_read_name(folder));)
        strings_add(&names, name);
    strings_sort(names);
    return names;
}

static void walk(GArray **paths, const char *root, const char *below)
{
    g_autoptr(GArray) names = folder_list(path_join(root, below));

    EACH (const char *, name, names) {
        const char *relative = path_join(below, *name);
        const char *path = path_join(root, relative);

        if (!path_is_folder(path))
            strings_add(paths, relative);
        else if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            walk(paths, root, relative);
    }
}

GArray *folder_walk(const char *path)
{
    GArray *paths = g_array_new(FALSE, TRUE, sizeof(const char *));

    walk(&paths, path, ".");
    strings_sort(paths);
    return paths;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *where)
{
    (void)status, (void)type, (void)where;
    (void)remove(path);
    return 0;
}

void path_remove(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *folder_temporary(GError **err)
{
    g_autofree char *folder = g_dir_make_tmp("optim-XXXXXX", err);
    g_autofree char *absolute = folder ? g_canonicalize_filename(folder, NULL) : NULL;

    return intern(absolute);
}

const char *file_stamp(const char *path)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return NULL;
    return internf("%ju %jd %jd.%ld", (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                   (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

const char *digest_bytes(const void *data, size_t size)
{
    g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA256, data, size);

    return intern(digest);
}
