#include "base/timeline.h"

static const struct field slice_fields[] = {
    FIELD(struct slice, launch, INT, NULL),      FIELD(struct slice, core, INT, NULL),
    FIELD(struct slice, pipe, ENUM, pipe_names), FIELD_LOCATION(struct slice, at),
    FIELD(struct slice, api, STRING, NULL),      FIELD(struct slice, start_us, DOUBLE, NULL),
    FIELD(struct slice, end_us, DOUBLE, NULL),
};
static const struct record_type slice_type = RECORD_TYPE(struct slice, slice_fields);

static const struct field timeline_fields[] = {
    FIELD_LIST(struct timeline, slices, RECORD, &slice_type),
};
const struct record_type timeline_type = RECORD_TYPE(struct timeline, timeline_fields);
