#include "base/scenario.h"

static const char *const kind_names[] = {
    "scaled",     "free_lines",   "free_pipe",    "arithmetic", "faster_lines", "rarer_lines",
    "vectorised", "larger_tiles", "merged_calls", "cores",      "bypass_l2",    "l2_hits",
    "aligned",    "staggered",    "spread_banks", "kept_in_ub", "exact_waits",  "second_buffer",
    NULL};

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
    FIELD_LIST(struct scenario, shares, DOUBLE, NULL),
    FIELD(struct scenario, pipe, ENUM, pipe_names),
};
const struct record_type scenario_type = RECORD_TYPE(struct scenario, scenario_fields);

const char *scenario_name(const struct scenario *scenario)
{
    g_autoptr(GString) name = g_string_new(kind_names[scenario->kind]);

    g_string_append_printf(name, " %.6g %s", scenario->factor,
                           scenario->constant ? scenario->constant : pipe_names[scenario->pipe]);
    EACH (const struct location, line, scenario->lines)
        g_string_append_printf(name, " %s:%d", line->file ? line->file : "", line->line);
    EACH (const double, share, scenario->shares)
        g_string_append_printf(name, " %.6g", *share);
    return intern(name->str);
}

static const struct field request_fields[] = {
    FIELD(struct timing_request, only, BOOL, NULL),
    FIELD(struct timing_request, habits, BOOL, NULL),
    FIELD_LIST(struct timing_request, scenarios, RECORD, &scenario_type),
    FIELD(struct timing_request, timeline_slices, INT, NULL),
    FIELD(struct timing_request, trace_folder, STRING, NULL),
};
const struct record_type timing_request_type = RECORD_TYPE(struct timing_request, request_fields);
