/* Plain structs described by a table of fields, which gives them JSON, copying and freeing.
 *
 * Strings in a record are interned, so it owns only its arrays. An all-zero record is valid and
 * empty. Reading ignores unknown keys and leaves missing ones zero (doubles NaN), so a field can
 * be added to a stored format without a migration. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "base/text.h"

#include <cJSON.h>
#include <stddef.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

enum field_type {
    FIELD_BOOL,
    FIELD_INT,
    FIELD_INT64,
    FIELD_DOUBLE, /* NaN, for unknown, is null */
    FIELD_STRING, /* const char *, interned; NULL is null */
    FIELD_TEXT,   /* struct text */
    FIELD_ENUM,   /* `detail` is a NULL-terminated list of names */
    FIELD_RECORD, /* `detail` is a struct record_type */
};

struct field {
    const char *key;
    size_t offset;
    enum field_type type;
    const void *detail;
    bool is_list; /* a GArray * of that type */
};

struct record_type {
    size_t size;
    const struct field *fields;
    size_t field_count;
};

#define FIELD_AS(key, owner, member, type, detail)                                                 \
    {                                                                                              \
        key, offsetof(owner, member), FIELD_##type, detail, false                                  \
    }
#define FIELD(owner, member, type, detail) FIELD_AS(#member, owner, member, type, detail)
#define FIELD_LIST(owner, member, type, detail)                                                    \
    {                                                                                              \
#member, offsetof(owner, member), FIELD_##type, detail, true                               \
    }
/* A struct location, as the keys "file" and "line". */
#define FIELD_LOCATION(owner, member)                                                              \
    FIELD_AS("file", owner, member.file, STRING, NULL),                                            \
        FIELD_AS("line", owner, member.line, INT, NULL)
#define RECORD_TYPE(owner, fields)                                                                 \
    {                                                                                              \
        sizeof(owner), fields, G_N_ELEMENTS(fields)                                                \
    }

/* Of the field, or of one element if it is a list. */
size_t field_item_size(const struct field *field);

cJSON *record_to_json(const struct record_type *type, const void *record);
/* Overwrites `record`, which must own nothing. On failure it is left empty. */
bool record_from_json(const struct record_type *type, void *record, const cJSON *json,
                      GError **err);
/* The same through a file, which is replaced atomically. */
bool record_save(const struct record_type *type, const void *record, const char *path,
                 GError **err);
bool record_load(const struct record_type *type, void *record, const char *path, GError **err);

/* A deep copy into `to`, which must own nothing. */
void record_copy(const struct record_type *type, void *to, const void *from);
void record_clear(const struct record_type *type, void *record);
/* Frees a list of records and sets it to NULL. */
void record_list_free(const struct record_type *type, GArray **list);
