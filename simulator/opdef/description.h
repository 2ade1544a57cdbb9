/* What the host library of a msopgen operator registers, as far as its kernel's build needs it. */
#pragma once

#include "base/record.h"

/* An input or an output. Entry k of every port's lists makes one legal combination. */
struct port {
    const char *name;
    GArray *dtypes;  /* int: ge::DataType */
    GArray *formats; /* int: ge::Format */
};

/* One TILING_DATA_FIELD_DEF of any kind. */
struct tiling_field {
    const char *name;
    const char *type; /* a standard scalar type, or the name of another struct tiling_class */
    int length;       /* of an array, else 0 */
    int offset;       /* in the bytes that SaveToBuffer writes */
};

struct tiling_class {
    const char *name;
    GArray *fields; /* struct tiling_field */
    int bytes;
};

/* One REGISTER_TILING_DATA_CLASS. */
struct tiling_registration {
    const char *owner; /* its first argument: "AddCustom", or "AddCustom_2" for the tiling key 2 */
    const char *tiling_class;
};

struct op_description {
    const char *type;
    const char *kernel_entry; /* "opInterface.value" of the OpDef's configuration, or NULL */
    GArray *inputs;           /* struct port */
    GArray *outputs;          /* struct port */
    GArray *tiling_classes;   /* struct tiling_class, each after those that it holds */
    GArray *registrations;    /* struct tiling_registration */
};
extern const struct record_type op_description_type;
