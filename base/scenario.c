#include "base/scenario.h"

static const char *const kind_names[] = {"scaled", "free_lines", "free_pipe", "arithmetic", NULL};

static const struct field line_fields[] = {
    FIELD(struct location, file, STRING, NULL),
    FIELD(struct location, line, INT, NULL),
};
static const struct record_type line_type = RECORD_TYPE(struct location, line_fields);

static const struct field scenario_fields[] = {
    FIELD(struct scenario, name, STRING, NULL),
    FIELD(struct scenario, kind, ENUM, kind_names),
    FIELD(struct scenario, constant, STRING, NULL),
    FIELD(struct scenario, factor, DOUBLE, NULL),
    FIELD_LIST(struct scenario, lines, RECORD, &line_type),
    FIELD(struct scenario, pipe, ENUM, pipe_names),
};
const struct record_type scenario_type = RECORD_TYPE(struct scenario, scenario_fields);

static const struct field request_fields[] = {
    FIELD(struct timing_request, only, BOOL, NULL),
    FIELD_LIST(struct timing_request, scenarios, RECORD, &scenario_type),
    FIELD(struct timing_request, timeline_slices, INT, NULL),
    FIELD(struct timing_request, trace_folder, STRING, NULL),
};
const struct record_type timing_request_type = RECORD_TYPE(struct timing_request, request_fields);
