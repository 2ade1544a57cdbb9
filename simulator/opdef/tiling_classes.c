/* Learns the fields of tiling classes from their constructors. */
#include "simulator/opdef/tiling_classes.h"

#include "simulator/include/optim/opdef/abi.h"

static const char *const scalar_types[OPTIM_DTYPE_COUNT] = {
    [OPTIM_FLOAT32] = "float",   [OPTIM_FLOAT64] = "double",  [OPTIM_INT8] = "int8_t",
    [OPTIM_UINT8] = "uint8_t",   [OPTIM_INT16] = "int16_t",   [OPTIM_UINT16] = "uint16_t",
    [OPTIM_INT32] = "int32_t",   [OPTIM_UINT32] = "uint32_t", [OPTIM_INT64] = "int64_t",
    [OPTIM_UINT64] = "uint64_t", [OPTIM_BOOL] = "bool",
};

struct registered_class {
    struct tiling_registration names;
    void (*construct)(void);
};

static GArray *classes;    /* struct tiling_class */
static GArray *registered; /* struct registered_class */

static struct tiling_class *class_named(const GArray *list, const char *name)
{
    EACH (struct tiling_class, tiling_class, list)
        if (tiling_class->name == name)
            return tiling_class;
    return NULL;
}

/* Good until the next call. */
static struct tiling_class *note_class(struct optim_tiling_class seen)
{
    struct tiling_class fresh = {.name = intern(seen.name), .bytes = (int)seen.bytes};
    struct tiling_class *known = class_named(classes, fresh.name);

    return known ? known : APPEND(&classes, &fresh);
}

void optim_define_tiling_field(struct optim_tiling_class owner, struct optim_tiling_field field)
{
    const char *type = field.held.name ? note_class(field.held)->name : scalar_types[field.dtype];
    GArray **fields = &note_class(owner)->fields;
    struct tiling_field fresh = {intern(field.name), intern(type), (int)field.length,
                                 (int)field.offset};

    /* Every object of the class tells the same fields again. */
    if (!*fields || AT(*fields, struct tiling_field, (*fields)->len - 1)->offset < fresh.offset)
        APPEND(fields, &fresh);
}

void optim_define_tiling_class(const char *owner, struct optim_tiling_class tiling_class,
                               void (*construct)(void))
{
    struct registered_class fresh = {{intern(owner), note_class(tiling_class)->name}, construct};

    /* Each unit that includes the header registers it. */
    EACH (struct registered_class, known, registered)
        if (known->names.owner == fresh.names.owner &&
            known->names.tiling_class == fresh.names.tiling_class)
            return;
    APPEND(&registered, &fresh);
}

static void add_class(GArray **list, const char *name)
{
    const struct tiling_class *known = class_named(classes, name);
    struct tiling_class copy;

    if (!known || class_named(*list, name))
        return;
    EACH (struct tiling_field, field, known->fields)
        if (field->type != name)
            add_class(list, field->type);
    copy = *known;
    copy.fields = known->fields ? g_array_copy(known->fields) : NULL;
    APPEND(list, &copy);
}

void tiling_classes_describe(struct op_description *description)
{
    EACH (struct registered_class, entry, registered) {
        entry->construct();
        add_class(&description->tiling_classes, entry->names.tiling_class);
        APPEND(&description->registrations, &entry->names);
    }
}
