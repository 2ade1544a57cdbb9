/* Seals cache entries with a checksum, and lets one thread at a time make each. */
#include "simulator/driver/artifact.h"

#include "base/array.h"
#include "base/cache.h"
#include "base/files.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define SEAL_NAME "seal"
#define LARGE_BYTES (4 << 20)

/* Keys that some thread is making. They are interned, so the pointer is the identity. */
static GSList *claimed;
static GMutex claims_lock;
static GCond claim_released;

const char *artifact_key(const GArray *facts)
{
    g_autoptr(GString) all = g_string_new(NULL);

    EACH (const char *, fact, facts)
        g_string_append_len(all, *fact, (gssize)strlen(*fact) + 1);
    return digest_bytes(all->str, all->len);
}

const char *artifact_key_of(const char *product, const char *input)
{
    g_autofree char *both = g_strconcat(product, "\n", input, NULL);

    return digest_bytes(both, strlen(both));
}

/* Against accidents only. SHA-256 of a precompiled header would take longer than using it. */
static uint64_t read_checksum(const char *path)
{
    FILE *file = fopen(path, "rbe");
    uint64_t words[8192];
    uint64_t sum = 0;

    for (size_t count; file && (count = fread(words, 1, sizeof words, file));) {
        memset((char *)words + count, 0, -count % 8);
        for (size_t i = 0; i < (count + 7) / 8; i++)
            sum = ((sum << 23 | sum >> 41) ^ words[i]) * 0x9e3779b97f4a7c15U;
    }
    if (file)
        fclose(file);
    return sum;
}

/* A large file is read again only when it has been written or replaced. */
static uint64_t checksum(const char *path, const struct stat *status)
{
    static GHashTable *known; /* an interned version of a file to its uint64_t */
    static GMutex lock;

    if (status->st_size < LARGE_BYTES)
        return read_checksum(path);

    const char *version =
        internf("%ju %ju %jd.%ld", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino,
                (intmax_t)status->st_ctim.tv_sec, status->st_ctim.tv_nsec);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);

    if (!known)
        known = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(known, version))
        g_hash_table_insert(known, (char *)version,
                            g_memdup2(&(uint64_t){read_checksum(path)}, sizeof(uint64_t)));
    return *(uint64_t *)g_hash_table_lookup(known, version);
}

static void describe_file(GString *seal, const char *folder, const char *name)
{
    const char *path = path_join(folder, name);
    struct stat status = {0};

    stat(path, &status);
    g_string_append_printf(seal, "%016" PRIx64 " %jd %s\n", checksum(path, &status),
                           (intmax_t)status.st_size, name);
}

static char *compute_seal(const char *folder)
{
    g_autoptr(GArray) names = folder_list(folder);
    GString *seal = g_string_new("sealed\n");

    EACH (const char *, name, names)
        if (strcmp(*name, SEAL_NAME) != 0)
            describe_file(seal, folder, *name);
    return g_string_free(seal, false);
}

static bool is_intact(const char *folder)
{
    g_autoptr(GBytes) stored = file_read(path_join(folder, SEAL_NAME), NULL);
    g_autofree char *actual = compute_seal(folder);

    return stored && strcmp(g_bytes_get_data(stored, NULL), actual) == 0;
}

const char *artifact_find(const char *key)
{
    const char *folder = cache_find(key);

    return folder && is_intact(folder) ? folder : NULL;
}

static bool seal(const char *folder, GError **err)
{
    g_autofree char *text = compute_seal(folder);

    return file_write_text(path_join(folder, SEAL_NAME), text, err);
}

static const char *find_or_make(const char *key, artifact_maker make, const void *context,
                                GError **err)
{
    const char *folder = cache_find(key);

    if (folder && is_intact(folder))
        return folder;
    if (folder)
        cache_forget(key);

    const char *draft = cache_draft(err);
    if (!draft)
        return NULL;
    if (make(draft, context, err) && seal(draft, err))
        return cache_publish(draft, key, err);
    path_remove(draft);
    return NULL;
}

const char *artifact_get(const char *key, artifact_maker make, const void *context, GError **err)
{
    key = intern(key);
    g_mutex_lock(&claims_lock);
    while (g_slist_find(claimed, key))
        g_cond_wait(&claim_released, &claims_lock);
    claimed = g_slist_prepend(claimed, (char *)key);
    g_mutex_unlock(&claims_lock);

    const char *folder = find_or_make(key, make, context, err);

    g_mutex_lock(&claims_lock);
    claimed = g_slist_remove(claimed, key);
    g_cond_broadcast(&claim_released);
    g_mutex_unlock(&claims_lock);
    return folder;
}
