/* See pack.h. Numbers are as they lie in memory, and a list or a string follows its length. */
#include "base/pack.h"

#include "base/files.h"

#include <string.h>

/* The length of a list or a string that is NULL. */
#define ABSENT G_MAXUINT

static void pack_length(GByteArray *into, guint length)
{
    g_byte_array_append(into, (const guint8 *)&length, sizeof length);
}

static void pack_string(GByteArray *into, const char *string, const char *folder)
{
    guint8 is_below =
        string && folder && g_str_has_prefix(string, folder) && string[strlen(folder)] == '/';
    const char *rest = is_below ? string + strlen(folder) : string;

    pack_length(into, rest ? (guint)strlen(rest) : ABSENT);
    if (!rest)
        return;
    g_byte_array_append(into, &is_below, 1);
    g_byte_array_append(into, (const guint8 *)rest, (guint)strlen(rest));
}

static void pack_item(const struct field *field, const void *item, const char *folder,
                      GByteArray *into)
{
    size_t size = field_item_size(field);

    if (field->type == FIELD_RECORD)
        record_pack(field->detail, item, folder, into);
    else if (field->type == FIELD_STRING || field->type == FIELD_TEXT)
        for (size_t i = 0; i < size / sizeof(char *); i++)
            pack_string(into, ((const char *const *)item)[i], folder);
    else
        g_byte_array_append(into, item, (guint)size);
}

void record_pack(const struct record_type *type, const void *record, const char *folder,
                 GByteArray *into)
{
    for (const struct field *field = type->fields; field < type->fields + type->field_count;
         field++) {
        const void *member = (const char *)record + field->offset;

        if (!field->is_list) {
            pack_item(field, member, folder, into);
            continue;
        }
        const GArray *list = *(GArray *const *)member;

        pack_length(into, list ? list->len : ABSENT);
        for (size_t i = 0; i < LENGTH(list); i++)
            pack_item(field, list->data + i * field_item_size(field), folder, into);
    }
}

const char *record_digest(const struct record_type *type, const void *record, const char *folder)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();

    record_pack(type, record, folder, bytes);
    return digest_bytes(bytes->data, bytes->len);
}

const void *unpack_bytes(struct unpacker *from, size_t size)
{
    if (size > from->left)
        return NULL;
    from->left -= size;
    from->next += size;
    return from->next - size;
}

static bool unpack_into(void *item, size_t size, struct unpacker *from)
{
    const void *bytes = unpack_bytes(from, size);

    if (bytes)
        memcpy(item, bytes, size);
    return bytes != NULL;
}

static bool unpack_string(const char **string, struct unpacker *from)
{
    guint length = 0;

    if (!unpack_into(&length, sizeof length, from))
        return false;
    if (length == ABSENT)
        return true;
    const char *bytes = unpack_bytes(from, (size_t)length + 1);

    if (bytes)
        *string =
            internf("%s%.*s", bytes[0] && from->folder ? from->folder : "", (int)length, bytes + 1);
    return bytes != NULL;
}

static bool unpack_item(const struct field *field, void *item, struct unpacker *from)
{
    size_t size = field_item_size(field);

    if (field->type == FIELD_RECORD)
        return record_unpack(field->detail, item, from);
    if (field->type != FIELD_STRING && field->type != FIELD_TEXT)
        return unpack_into(item, size, from);
    for (size_t i = 0; i < size / sizeof(char *); i++)
        if (!unpack_string((const char **)item + i, from))
            return false;
    return true;
}

static bool unpack_list(const struct field *field, GArray **list, struct unpacker *from)
{
    size_t size = field_item_size(field);
    guint length = 0;

    if (!unpack_into(&length, sizeof length, from))
        return false;
    if (length == ABSENT)
        return true;
    *list = g_array_new(FALSE, TRUE, (guint)size);
    for (guint i = 0; i < length; i++)
        if (!unpack_item(field, g_array_set_size(*list, i + 1)->data + i * size, from))
            return false;
    return true;
}

bool record_unpack(const struct record_type *type, void *record, struct unpacker *from)
{
    memset(record, 0, type->size);
    for (const struct field *field = type->fields; field < type->fields + type->field_count;
         field++) {
        void *member = (char *)record + field->offset;

        if (!(field->is_list ? unpack_list(field, member, from)
                             : unpack_item(field, member, from))) {
            record_clear(type, record);
            return false;
        }
    }
    return true;
}
