/* The records of description.h, which pass from the runner to the driver. */
#include "simulator/opdef/description.h"

static const struct field port_fields[] = {
    FIELD(struct port, name, STRING, NULL),
    FIELD_LIST(struct port, dtypes, INT, NULL),
    FIELD_LIST(struct port, formats, INT, NULL),
};
static const struct record_type port_type = RECORD_TYPE(struct port, port_fields);

static const struct field tiling_field_fields[] = {
    FIELD(struct tiling_field, name, STRING, NULL),
    FIELD(struct tiling_field, type, STRING, NULL),
    FIELD(struct tiling_field, length, INT, NULL),
    FIELD(struct tiling_field, offset, INT, NULL),
};
static const struct record_type tiling_field_type =
    RECORD_TYPE(struct tiling_field, tiling_field_fields);

static const struct field tiling_class_fields[] = {
    FIELD(struct tiling_class, name, STRING, NULL),
    FIELD_LIST(struct tiling_class, fields, RECORD, &tiling_field_type),
    FIELD(struct tiling_class, bytes, INT, NULL),
};
static const struct record_type tiling_class_type =
    RECORD_TYPE(struct tiling_class, tiling_class_fields);

static const struct field registration_fields[] = {
    FIELD(struct tiling_registration, owner, STRING, NULL),
    FIELD(struct tiling_registration, tiling_class, STRING, NULL),
};
static const struct record_type registration_type =
    RECORD_TYPE(struct tiling_registration, registration_fields);

static const struct field description_fields[] = {
    FIELD(struct op_description, type, STRING, NULL),
    FIELD(struct op_description, kernel_entry, STRING, NULL),
    FIELD_LIST(struct op_description, inputs, RECORD, &port_type),
    FIELD_LIST(struct op_description, outputs, RECORD, &port_type),
    FIELD_LIST(struct op_description, tiling_classes, RECORD, &tiling_class_type),
    FIELD_LIST(struct op_description, registrations, RECORD, &registration_type),
};
const struct record_type op_description_type =
    RECORD_TYPE(struct op_description, description_fields);
