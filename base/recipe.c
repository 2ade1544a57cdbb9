#include "base/recipe.h"

const char *const layout_names[] = {"torch", "opdef", "program", NULL};

static const struct field side_fields[] = {
    FIELD_LIST(struct recipe_side, sources, STRING, NULL),
    FIELD_LIST(struct recipe_side, headers, STRING, NULL),
    FIELD_LIST(struct recipe_side, include_dirs, STRING, NULL),
    FIELD_LIST(struct recipe_side, defines, STRING, NULL),
};
static const struct record_type side_type = RECORD_TYPE(struct recipe_side, side_fields);

static const struct field recipe_fields[] = {
    FIELD(struct recipe, layout, ENUM, layout_names),
    FIELD(struct recipe, name, STRING, NULL),
    FIELD(struct recipe, folder, STRING, NULL),
    FIELD(struct recipe, host, RECORD, &side_type),
    FIELD(struct recipe, kernel, RECORD, &side_type),
    FIELD_LIST(struct recipe, registration, STRING, NULL),
    FIELD(struct recipe, auto_sync_off, BOOL, NULL),
};
const struct record_type recipe_type = RECORD_TYPE(struct recipe, recipe_fields);

void file_changes_free(GArray **changes)
{
    EACH (struct file_change, change, *changes)
        g_bytes_unref(change->content);
    g_clear_pointer(changes, g_array_unref);
}
