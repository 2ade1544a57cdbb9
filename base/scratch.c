#include "base/scratch.h"

#include "base/array.h"
#include "base/files.h"
#include "base/text.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* A folder's owner locks it before it puts this file in, so one that has it and is free is dead. */
#define MARK "optim-scratch"

static int lock_folder(const char *path, int flags)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    struct stat status;

    if (folder >= 0 && (fstat(folder, &status) != 0 || status.st_uid != geteuid() ||
                        flock(folder, LOCK_EX | flags) != 0)) {
        close(folder);
        return -1;
    }
    return folder;
}

static void sweep(const char *parent)
{
    g_autoptr(GArray) names = folder_list(parent);

    EACH (const char *, name, names) {
        const char *path = path_join(parent, *name);
        bool is_ours = g_str_has_prefix(*name, "optim-") && path_is_file(path_join(path, MARK));
        int lock = is_ours ? lock_folder(path, LOCK_NB) : -1;

        if (lock >= 0)
            scratch_close(&(struct scratch){path, lock});
    }
}

bool scratch_open(struct scratch *scratch, GError **err)
{
    scratch->path = folder_temporary(err);
    if (!scratch->path)
        return false;
    sweep(path_parent(scratch->path));
    scratch->lock = lock_folder(scratch->path, 0);
    return scratch->lock < 0 || file_write_text(path_join(scratch->path, MARK), "", err);
}

static void *remove_path(void *path)
{
    path_remove(path);
    return NULL;
}

/* Waits for the last removal, and starts that of `path` unless it is NULL. */
static void remove_next(const char *path)
{
    static GMutex lock;
    static GThread *remover;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);

    g_clear_pointer(&remover, g_thread_join);
    if (path && !(remover = g_thread_try_new("optim", remove_path, (char *)intern(path), NULL)))
        path_remove(path);
}

void scratch_discard(const char *path)
{
    remove_next(path);
}

void scratch_close(struct scratch *scratch)
{
    if (!scratch->path)
        return;
    remove_next(NULL);
    path_remove(scratch->path);
    if (scratch->lock >= 0)
        close(scratch->lock);
    scratch->path = NULL;
}
