/* See memo.h. A memo is a note of the cache: a checksum, and then packed records. */
#include "base/memo.h"

#include "base/cache.h"
#include "base/files.h"
#include "base/simd/choice.h"

#include <stdatomic.h>
#include <string.h>

enum { SEAL_BYTES = 32 };

static atomic_int found_count, missed_count;

/* Its bytes follow it. */
struct kept_file {
    const char *path;
    int64_t size;
};
static const struct field kept_file_fields[] = {
    FIELD(struct kept_file, path, STRING, NULL),
    FIELD(struct kept_file, size, INT64, NULL),
};
static const struct record_type kept_file_type = RECORD_TYPE(struct kept_file, kept_file_fields);

const char *memo_key(const char *const *facts, size_t count)
{
    const char *self = file_stamp("/proc/self/exe");
    g_autoptr(GString) all = g_string_new(self);

    /* Both paths should give the same, which only their own results can show. */
    g_string_append(all, simd_is_native ? " native" : " portable");
    for (size_t i = 0; i < count; i++) {
        if (!facts[i])
            return NULL;
        g_string_append(g_string_append_c(all, '\0'), facts[i]);
    }
    return self ? digest_bytes(all->str, all->len) : NULL;
}

/* It covers the key too, so that no memo passes for another. */
static void compute_seal(guint8 *seal, const char *key, const guint8 *note, size_t size)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);

    g_checksum_update(sum, (const guint8 *)key, -1);
    g_checksum_update(sum, note + SEAL_BYTES, (gssize)(size - SEAL_BYTES));
    g_checksum_get_digest(sum, seal, &(gsize){SEAL_BYTES});
}

static GByteArray *note_new(void)
{
    return g_byte_array_set_size(g_byte_array_new(), SEAL_BYTES);
}

static void note_write(const char *key, GByteArray *note)
{
    if (!key || note->len > MEMO_LARGEST_BYTES)
        return;
    compute_seal(note->data, key, note->data, note->len);
    cache_write_note(key, note->data, note->len, MEMO_LIMIT_BYTES);
}

/* Points `content` at what follows the seal. A damaged note is replaced when it is made again. */
static GBytes *note_read(const char *key, struct unpacker *content)
{
    g_autoptr(GBytes) note = key ? cache_read_note(key) : NULL;
    guint8 seal[SEAL_BYTES];

    if (!note || g_bytes_get_size(note) < SEAL_BYTES)
        return NULL;
    content->next = g_bytes_get_data(note, &content->left);
    compute_seal(seal, key, content->next, content->left);
    return memcmp(seal, unpack_bytes(content, SEAL_BYTES), SEAL_BYTES) == 0 ? g_steal_pointer(&note)
                                                                            : NULL;
}

void memo_keep(const char *key, const struct record_type *type, const void *record,
               const char *folder)
{
    g_autoptr(GByteArray) note = note_new();

    record_pack(type, record, folder, note);
    note_write(key, note);
}

bool memo_recall(const char *key, const struct record_type *type, void *record, const char *folder)
{
    struct unpacker content = {.folder = folder};
    g_autoptr(GBytes) note = note_read(key, &content);
    bool is_found = note && record_unpack(type, record, &content);

    atomic_fetch_add(is_found ? &found_count : &missed_count, 1);
    return is_found;
}

void memo_keep_files(const char *key, const GArray *paths, const char *folder)
{
    g_autoptr(GByteArray) note = note_new();

    EACH (const char *, path, paths) {
        g_autoptr(GBytes) content = file_read(*path, NULL);

        if (!content || note->len + g_bytes_get_size(content) > MEMO_LARGEST_BYTES)
            return;
        struct kept_file file = {*path, (int64_t)g_bytes_get_size(content)};

        record_pack(&kept_file_type, &file, folder, note);
        g_byte_array_append(note, g_bytes_get_data(content, NULL), (guint)file.size);
    }
    note_write(key, note);
}

bool memo_recall_files(const char *key, const char *folder)
{
    struct unpacker content = {.folder = folder};
    g_autoptr(GBytes) note = note_read(key, &content);

    while (note && content.left > 0) {
        struct kept_file file;
        const void *bytes = record_unpack(&kept_file_type, &file, &content)
                                ? unpack_bytes(&content, (size_t)file.size)
                                : NULL;

        if (!bytes || !file_write(file.path, bytes, (size_t)file.size, NULL))
            return false;
    }
    return note != NULL;
}

void memo_mark(const char *key)
{
    g_autoptr(GByteArray) note = note_new();

    note_write(key, note);
}

bool memo_is_marked(const char *key)
{
    g_autoptr(GBytes) note = note_read(key, &(struct unpacker){0});

    return note != NULL;
}

struct memo_tally memo_tally(void)
{
    return (struct memo_tally){found_count, missed_count};
}
