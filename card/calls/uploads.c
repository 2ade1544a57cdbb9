#include "card/calls/uploads.h"

#include "base/random.h"

#include <inttypes.h>
#include <string.h>

#define KEPT_BYTES ((size_t)2 << 30)

struct upload {
    const char *path; /* far */
    size_t bytes;
};

/* A file's name and times do not tell whether it has been written again. This reads it all, at
 * several times the speed of SHA-256, which counts when every sweep asks. */
static uint64_t fingerprint(GBytes *content)
{
    size_t size;
    const char *data = g_bytes_get_data(content, &size);
    uint64_t hash = 0, word;
    size_t at = 0;

    for (; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, data + at, sizeof word);
        hash = random_next(&(struct random){hash ^ word});
    }
    for (; at < size; at++)
        hash = random_next(&(struct random){hash ^ (uint8_t)data[at]});
    return hash;
}

static void make_room(struct uploads *uploads)
{
    size_t total = 0;

    EACH (const struct upload, file, uploads->files)
        total += file->bytes;
    while (total > KEPT_BYTES) {
        const struct upload *oldest = AT(uploads->files, struct upload, 0);

        link_remove(uploads->link, oldest->path);
        total -= oldest->bytes;
        g_array_remove_index(uploads->files, 0);
    }
}

/* Takes a file off the list, and says whether it was there. */
static bool take(struct uploads *uploads, const char *path)
{
    for (guint i = 0; i < LENGTH(uploads->files); i++)
        if (AT(uploads->files, struct upload, i)->path == path) {
            g_array_remove_index(uploads->files, i);
            return true;
        }
    return false;
}

static bool send_tensor(struct uploads *uploads, struct tensor *tensor, GError **err)
{
    g_autoptr(GBytes) content = tensor_map(tensor, err);
    struct upload file = {.bytes = tensor_bytes(tensor)};

    if (!content)
        return false;
    file.path = internf("%s/input-%016" PRIx64 "-%zu.bin", uploads->folder, fingerprint(content),
                        file.bytes);
    if (!take(uploads, file.path) && !link_put(uploads->link, tensor->path, file.path, err))
        return false;
    APPEND(&uploads->files, &file);
    tensor->path = file.path;
    return true;
}

cJSON *uploads_send(struct uploads *uploads, const struct call *call, GError **err)
{
    struct call far;
    bool is_sent = true;

    make_room(uploads);
    record_copy(&call_type, &far, call);
    EACH (struct value, value, far.arguments)
        EACH (struct tensor, tensor, value->tensors)
            is_sent = is_sent && send_tensor(uploads, tensor, err);
    cJSON *json = is_sent ? record_to_json(&call_type, &far) : NULL;

    record_clear(&call_type, &far);
    return json;
}

void uploads_clear(struct uploads *uploads)
{
    g_clear_pointer(&uploads->files, g_array_unref);
}
