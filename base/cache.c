#include "base/cache.h"

#include "base/array.h"
#include "base/files.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

/* An entry used this recently may be in use by another process. */
enum { IN_USE_SECONDS = 3600 };
/* A first build takes about this much, with its precompiled headers. */
enum { LEAST_ROOM_BYTES = 128 << 20 };
enum { BLOCK_BYTES = 4096 };
#define NS_PER_SECOND G_GINT64_CONSTANT(1000000000)

static atomic_bool has_published;

/* The cache holds code that we load, so a folder that someone else owns will not do. */
static bool is_usable(const char *folder)
{
    struct stat status;

    return g_mkdir_with_parents(folder, 0700) == 0 && stat(folder, &status) == 0 &&
           status.st_uid == geteuid() && access(folder, W_OK) == 0;
}

static bool has_room(const char *folder)
{
    struct statvfs status;

    return statvfs(folder, &status) != 0 || status.f_bavail * status.f_frsize >= LEAST_ROOM_BYTES;
}

/* Subfolders of our own, since trimming removes whatever it finds. */
static void *find_root(void *unused)
{
    const char *chosen = g_getenv("OPTIM_CACHE_DIR");
    const char *homes[] = {
        chosen && *chosen ? chosen : path_join(g_get_user_cache_dir(), "optim"),
        path_join(g_get_tmp_dir(), internf("optim-cache-%u", (unsigned)geteuid())),
    };
    const char *cramped = NULL;

    (void)unused;
    for (size_t i = 0; i < G_N_ELEMENTS(homes); i++) {
        g_autofree char *home = g_canonicalize_filename(homes[i], NULL);
        const char *root = path_join(home, "entries-1");

        if (!is_usable(root))
            continue;
        if (has_room(root))
            return (void *)root;
        cramped = cramped ? cramped : root;
    }
    return (void *)cramped;
}

static const char *cache_root(void)
{
    static GOnce once = G_ONCE_INIT;

    return g_once(&once, find_root, NULL);
}

static void *find_notes(void *unused)
{
    const char *folder = cache_root() ? path_join(path_parent(cache_root()), "notes-1") : NULL;

    (void)unused;
    return folder && is_usable(folder) ? (void *)folder : NULL;
}

static const char *notes_folder(void)
{
    static GOnce once = G_ONCE_INIT;

    return g_once(&once, find_notes, NULL);
}

const char *cache_find(const char *key)
{
    const char *entry = cache_root() ? path_join(cache_root(), key) : NULL;

    return entry && utime(entry, NULL) == 0 ? entry : NULL;
}

const char *cache_draft(GError **err)
{
    g_autofree char *draft = cache_root() ? g_strdup_printf("%s/draft-XXXXXX", cache_root()) : NULL;

    if (draft && g_mkdtemp(draft))
        return intern(draft);
    (void)fail(err, STATUS_ENVIRONMENT,
               "cannot write to the build cache: %s. Set OPTIM_CACHE_DIR to a folder of your own",
               g_strerror(errno));
    return NULL;
}

const char *cache_publish(const char *draft, const char *key, GError **err)
{
    const char *entry = path_join(cache_root(), key);

    has_published = true;
    if (rename(draft, entry) == 0)
        return entry;
    int cause = errno;

    path_remove(draft);
    if (cause == EEXIST || cause == ENOTEMPTY)
        return entry;
    (void)fail(err, STATUS_ENVIRONMENT, "cannot write %s: %s", entry, g_strerror(cause));
    return NULL;
}

void cache_forget(const char *key)
{
    const char *draft = cache_draft(NULL);

    /* Moved away first, so that nobody finds half of it. */
    if (draft) {
        (void)rename(path_join(cache_root(), key), draft);
        path_remove(draft);
    }
}

/* An entry or a note. */
struct item {
    const char *key;
    gint64 used_ns;
    gint64 bytes;
};

static struct item measure_item(const char *root, const char *key)
{
    const char *path = path_join(root, key);
    struct stat status;

    if (stat(path, &status) != 0)
        return (struct item){.key = key};
    g_autoptr(GArray) files = S_ISDIR(status.st_mode) ? folder_walk(path) : NULL;
    struct item item = {key, status.st_mtim.tv_sec * NS_PER_SECOND + status.st_mtim.tv_nsec,
                        status.st_blocks * 512};

    EACH (const char *, file, files)
        if (lstat(path_join(path, *file), &status) == 0)
            item.bytes += status.st_blocks * 512;
    return item;
}

static int newest_first(const void *a, const void *b)
{
    gint64 first = ((const struct item *)a)->used_ns, second = ((const struct item *)b)->used_ns;

    return (first < second) - (first > second);
}

/* The least recently used items of `root`, without which it is within the limit (struct item). */
static GArray *find_surplus(const char *root, gint64 limit_bytes)
{
    g_autoptr(GArray) keys = folder_list(root);
    GArray *items = g_array_new(FALSE, TRUE, sizeof(struct item));
    guint kept = 0;

    EACH (const char *, key, keys) {
        struct item item = measure_item(root, *key);

        g_array_append_val(items, item);
    }
    g_array_sort(items, newest_first);
    for (; kept < items->len && AT(items, struct item, kept)->bytes <= limit_bytes; kept++)
        limit_bytes -= AT(items, struct item, kept)->bytes;
    return g_array_remove_range(items, 0, kept);
}

void cache_trim(gint64 limit_bytes)
{
    g_autoptr(GArray) surplus = has_published ? find_surplus(cache_root(), limit_bytes) : NULL;

    EACH (const struct item, entry, surplus)
        if (entry->used_ns / NS_PER_SECOND < time(NULL) - IN_USE_SECONDS)
            cache_forget(entry->key);
}

GBytes *cache_read_note(const char *key)
{
    const char *path = notes_folder() ? path_join(notes_folder(), key) : NULL;

    return path && utime(path, NULL) == 0 ? file_read(path, NULL) : NULL;
}

/* What all processes have written since the notes were last trimmed, now `size` more. It is kept as
 * the length of a file, a byte for each block, since appending needs no lock. */
static gint64 count_written(const char *tally, size_t size)
{
    size_t blocks = size / BLOCK_BYTES + 1;
    g_autofree char *strokes = g_malloc0(blocks);
    int file = open(tally, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    bool is_counted = file >= 0 && write(file, strokes, blocks) == (ssize_t)blocks;
    gint64 bytes = is_counted ? lseek(file, 0, SEEK_CUR) * BLOCK_BYTES : G_MAXINT64;

    if (file >= 0)
        close(file);
    return bytes;
}

/* Looking at every note takes time, so they are trimmed to well below the limit, and seldom. */
void cache_write_note(const char *key, const void *data, size_t size, gint64 limit_bytes)
{
    gint64 slack = limit_bytes / 8;

    if (!notes_folder() || (gint64)size > limit_bytes - slack)
        return;
    const char *tally = internf("%s.written", notes_folder());

    (void)file_write(path_join(notes_folder(), key), data, size, NULL);
    if (count_written(tally, size) < slack)
        return;
    path_remove(tally);
    g_autoptr(GArray) surplus = find_surplus(notes_folder(), limit_bytes - slack);

    EACH (const struct item, note, surplus)
        path_remove(path_join(notes_folder(), note->key));
}
