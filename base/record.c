#include "base/record.h"

#include "base/files.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t field_item_size(const struct field *field)
{
    static const size_t sizes[] = {
        [FIELD_BOOL] = sizeof(bool),     [FIELD_INT] = sizeof(int),
        [FIELD_INT64] = sizeof(int64_t), [FIELD_DOUBLE] = sizeof(double),
        [FIELD_STRING] = sizeof(char *), [FIELD_TEXT] = sizeof(struct text),
        [FIELD_ENUM] = sizeof(int),
    };

    return field->type == FIELD_RECORD ? ((const struct record_type *)field->detail)->size
                                       : sizes[field->type];
}

static void *list_item(const GArray *list, const struct field *field, size_t index)
{
    return list->data + index * field_item_size(field);
}

/* JSON is UTF-8, and users' file names and compilers' messages need not be. */
static cJSON *string_to_json(const char *string)
{
    g_autofree char *valid = string ? g_utf8_make_valid(string, -1) : NULL;

    return valid ? cJSON_CreateString(valid) : cJSON_CreateNull();
}

/* cJSON would print it as a double and read that back, which is most of the time to save a run. */
static cJSON *integer_to_json(int64_t value)
{
    char digits[24], *first = digits + sizeof digits - 1;

    *first = '\0';
    for (int64_t rest = value; rest != 0 || !*first; rest /= 10)
        *--first = (char)('0' + ABS(rest % 10));
    if (value < 0)
        *--first = '-';
    return cJSON_CreateRaw(first);
}

/* cJSON prints the shortest form that is merely close. This one reads back as the same bits. */
static cJSON *double_to_json(double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    if (isnan(value))
        return cJSON_CreateNull();
    if (isinf(value))
        return cJSON_CreateString(value > 0 ? "inf" : "-inf");
    if (value == 0 && !signbit(value))
        return integer_to_json(0);
    if (g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.15g", value), NULL) != value)
        g_ascii_dtostr(digits, sizeof digits, value);
    return cJSON_CreateRaw(digits);
}

/* A JSON number is a double, so integers that one cannot hold go as strings. */
static cJSON *int64_to_json(int64_t value)
{
    const int64_t exact = (int64_t)1 << 49;

    if (value > -exact && value < exact)
        return integer_to_json(value);
    return cJSON_CreateString(internf("%" G_GINT64_FORMAT, value));
}

static cJSON *text_to_json(const struct text *text)
{
    cJSON *json = text->in[0] ? cJSON_CreateObject() : cJSON_CreateNull();

    for (int language = 0; text->in[0] && language < LANGUAGE_COUNT; language++)
        cJSON_AddItemToObjectCS(json, language_names[language], string_to_json(text->in[language]));
    return json;
}

static cJSON *item_to_json(const struct field *field, const void *item)
{
    switch (field->type) {
    case FIELD_BOOL:
        return cJSON_CreateBool(*(const bool *)item);
    case FIELD_INT:
        return integer_to_json(*(const int *)item);
    case FIELD_INT64:
        return int64_to_json(*(const int64_t *)item);
    case FIELD_DOUBLE:
        return double_to_json(*(const double *)item);
    case FIELD_STRING:
        return string_to_json(*(const char *const *)item);
    case FIELD_TEXT:
        return text_to_json(item);
    case FIELD_ENUM:
        return string_to_json(((const char *const *)field->detail)[*(const int *)item]);
    case FIELD_RECORD:
        break;
    }
    return record_to_json(field->detail, item);
}

static cJSON *list_to_json(const struct field *field, const GArray *list)
{
    cJSON *json = cJSON_CreateArray();

    for (size_t i = 0; i < LENGTH(list); i++)
        cJSON_AddItemToArray(json, item_to_json(field, list_item(list, field, i)));
    return json;
}

cJSON *record_to_json(const struct record_type *type, const void *record)
{
    cJSON *json = cJSON_CreateObject();

    for (const struct field *field = type->fields; field < type->fields + type->field_count;
         field++) {
        const void *member = (const char *)record + field->offset;

        cJSON_AddItemToObjectCS(json, field->key,
                                field->is_list ? list_to_json(field, *(GArray *const *)member)
                                               : item_to_json(field, member));
    }
    return json;
}

static bool enum_from_json(const char *const *names, int *item, const char *name)
{
    for (int i = 0; name && names[i]; i++)
        if (strcmp(names[i], name) == 0) {
            *item = i;
            return true;
        }
    return false;
}

static bool text_from_json(struct text *text, const cJSON *json)
{
    for (int language = 0; language < LANGUAGE_COUNT; language++) {
        const char *words =
            cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(json, language_names[language]));

        text->in[language] = words ? intern(words) : text->in[LANGUAGE_EN];
    }
    return text->in[LANGUAGE_EN] != NULL;
}

/* Reads anything but a record from a value that is not null. */
static bool scalar_from_json(const struct field *field, void *item, const cJSON *json)
{
    const char *string = cJSON_GetStringValue(json);
    double number = cJSON_GetNumberValue(json); /* NaN if it is none */

    switch (field->type) {
    case FIELD_BOOL:
        *(bool *)item = cJSON_IsTrue(json);
        return cJSON_IsBool(json);
    case FIELD_INT:
        *(int *)item = json->valueint;
        return cJSON_IsNumber(json);
    case FIELD_INT64:
        if (string)
            return g_ascii_string_to_signed(string, 10, INT64_MIN, INT64_MAX, item, NULL);
        *(int64_t *)item = fabs(number) < 0x1p63 ? (int64_t)number : 0;
        return fabs(number) < 0x1p63;
    case FIELD_DOUBLE:
        *(double *)item = string ? g_ascii_strtod(string, NULL) : number;
        return string ? isinf(*(double *)item) : cJSON_IsNumber(json);
    case FIELD_STRING:
        *(const char **)item = intern(string);
        return string != NULL;
    case FIELD_TEXT:
        return text_from_json(item, json);
    default:
        return enum_from_json(field->detail, item, string);
    }
}

static bool item_from_json(const struct field *field, void *item, const cJSON *json, GError **err)
{
    if (field->type == FIELD_RECORD)
        return record_from_json(field->detail, item, json, err);
    if (json && !cJSON_IsNull(json))
        return scalar_from_json(field, item, json) ||
               fail(err, STATUS_BAD_INPUT, "\"%s\" has a value that it cannot have", field->key);
    if (field->type == FIELD_DOUBLE)
        *(double *)item = NAN;
    return true;
}

static bool list_from_json(const struct field *field, GArray **list, const cJSON *json,
                           GError **err)
{
    if (!json || cJSON_IsNull(json))
        return true;
    if (!cJSON_IsArray(json))
        return fail(err, STATUS_BAD_INPUT, "\"%s\" is not a list", field->key);
    for (const cJSON *element = json->child; element; element = element->next) {
        if (!*list)
            *list = g_array_new(FALSE, TRUE, (guint)field_item_size(field));
        g_array_set_size(*list, (*list)->len + 1);
        if (!item_from_json(field, list_item(*list, field, (*list)->len - 1), element, err))
            return false;
    }
    return true;
}

bool record_from_json(const struct record_type *type, void *record, const cJSON *json, GError **err)
{
    memset(record, 0, type->size);
    if (json && !cJSON_IsNull(json) && !cJSON_IsObject(json))
        return fail(err, STATUS_BAD_INPUT, "expected a JSON object");
    for (const struct field *field = type->fields; field < type->fields + type->field_count;
         field++) {
        const cJSON *value = cJSON_GetObjectItemCaseSensitive(json, field->key);
        void *member = (char *)record + field->offset;

        if (!(field->is_list ? list_from_json(field, member, value, err)
                             : item_from_json(field, member, value, err))) {
            record_clear(type, record);
            return false;
        }
    }
    return true;
}

bool record_save(const struct record_type *type, const void *record, const char *path, GError **err)
{
    g_autoptr(cJSON) json = record_to_json(type, record);
    char *printed = cJSON_Print(json);
    bool written = file_write_text(path, printed, err);

    cJSON_free(printed);
    return written;
}

bool record_load(const struct record_type *type, void *record, const char *path, GError **err)
{
    g_autoptr(GBytes) content = file_read(path, err);
    g_autoptr(cJSON) json = content ? cJSON_Parse(g_bytes_get_data(content, NULL)) : NULL;
    g_autoptr(GError) cause = NULL;

    memset(record, 0, type->size);
    if (!content)
        return false;
    if (!json || !record_from_json(type, record, json, &cause))
        return fail_at(err, STATUS_BAD_INPUT, path, 0, "the file is damaged: %s",
                       cause ? cause->message : "it is not JSON");
    return true;
}

void record_copy(const struct record_type *type, void *to, const void *from)
{
    memcpy(to, from, type->size);
    for (const struct field *field = type->fields; field < type->fields + type->field_count;
         field++) {
        const void *source = (const char *)from + field->offset;
        void *member = (char *)to + field->offset;

        if (!field->is_list) {
            if (field->type == FIELD_RECORD)
                record_copy(field->detail, member, source);
            continue;
        }
        GArray *list = *(GArray *const *)source;
        GArray *copy = LENGTH(list) ? g_array_copy(list) : NULL;

        for (size_t i = 0; field->type == FIELD_RECORD && i < LENGTH(copy); i++)
            record_copy(field->detail, list_item(copy, field, i), list_item(list, field, i));
        *(GArray **)member = copy;
    }
}

void record_clear(const struct record_type *type, void *record)
{
    for (const struct field *field = type->fields; field < type->fields + type->field_count;
         field++) {
        void *member = (char *)record + field->offset;

        if (field->type == FIELD_RECORD && field->is_list)
            record_list_free(field->detail, member);
        else if (field->type == FIELD_RECORD)
            record_clear(field->detail, member);
        else if (field->is_list)
            g_clear_pointer((GArray **)member, g_array_unref);
    }
    memset(record, 0, type->size);
}

void record_list_free(const struct record_type *type, GArray **list)
{
    for (size_t i = 0; i < LENGTH(*list); i++)
        record_clear(type, (*list)->data + i * type->size);
    g_clear_pointer(list, g_array_unref);
}
