#include "base/design_notes.h"

static const struct field buffer_fields[] = {
    FIELD(struct planned_buffer, name, STRING, NULL),
    FIELD(struct planned_buffer, size, STRING, NULL),
    FIELD(struct planned_buffer, slots, INT, NULL),
    FIELD(struct planned_buffer, line, INT, NULL),
};
static const struct record_type buffer_type = RECORD_TYPE(struct planned_buffer, buffer_fields);

static const char *const claim_names[] = {"signature", "dtype",    "cores", "slots", "widening",
                                          "call",      "constant", "tile",  "row",   NULL};

static const struct field claim_fields[] = {
    FIELD(struct design_claim, kind, ENUM, claim_names),
    FIELD(struct design_claim, words, STRING, NULL),
    FIELD(struct design_claim, number, INT, NULL),
    FIELD(struct design_claim, line, INT, NULL),
};
static const struct record_type claim_type = RECORD_TYPE(struct design_claim, claim_fields);

static const struct field notes_fields[] = {
    FIELD(struct design_notes, file, STRING, NULL),
    FIELD(struct design_notes, operator_type, STRING, NULL),
    FIELD(struct design_notes, type_line, INT, NULL),
    FIELD(struct design_notes, core_tiling, STRING, NULL),
    FIELD(struct design_notes, ub_tiling, STRING, NULL),
    FIELD_LIST(struct design_notes, buffers, RECORD, &buffer_type),
    FIELD_LIST(struct design_notes, claims, RECORD, &claim_type),
};
const struct record_type design_notes_type = RECORD_TYPE(struct design_notes, notes_fields);
