#include "base/evidence.h"

#include <math.h>

const char *const pipe_names[] = {"scalar", "vector", "MTE2", "MTE3", NULL};

static const char *const site_kind_names[] = {
    "copy_in", "copy_out", "copy_local", "vector", "scalar_gm", "scalar_ub", "sync", "host", NULL};

static const struct field site_fields[] = {
    FIELD_LOCATION(struct site_stats, at),
    FIELD(struct site_stats, api, STRING, NULL),
    FIELD(struct site_stats, kind, ENUM, site_kind_names),
    FIELD(struct site_stats, dtype, ENUM, dtype_names),
    FIELD(struct site_stats, calls, INT64, NULL),
    FIELD(struct site_stats, bytes, INT64, NULL),
    FIELD(struct site_stats, max_bytes, INT64, NULL),
    FIELD(struct site_stats, bursts, INT64, NULL),
    FIELD(struct site_stats, truncated_calls, INT64, NULL),
    FIELD(struct site_stats, stepped_calls, INT64, NULL),
    FIELD(struct site_stats, max_repeat, INT64, NULL),
    FIELD(struct site_stats, busy_us, DOUBLE, NULL),
    FIELD(struct site_stats, stall_us, DOUBLE, NULL),
    FIELD(struct site_stats, stalled_on, ENUM, pipe_names),
};
static const struct record_type site_type = RECORD_TYPE(struct site_stats, site_fields);

static const struct field buffer_fields[] = {
    FIELD_LOCATION(struct buffer_stats, at),
    FIELD(struct buffer_stats, is_queue, BOOL, NULL),
    FIELD(struct buffer_stats, slots, INT, NULL),
    FIELD(struct buffer_stats, slot_bytes, INT64, NULL),
    FIELD(struct buffer_stats, touched_bytes, INT64, NULL),
    FIELD(struct buffer_stats, turns, INT64, NULL),
    FIELD(struct buffer_stats, copied_in, BOOL, NULL),
    FIELD(struct buffer_stats, copied_out, BOOL, NULL),
};
static const struct record_type buffer_type = RECORD_TYPE(struct buffer_stats, buffer_fields);

static const struct field launch_fields[] = {
    FIELD(struct launch_stats, name, STRING, NULL),
    FIELD_LOCATION(struct launch_stats, at),
    FIELD(struct launch_stats, block_dim, INT, NULL),
    FIELD(struct launch_stats, time_us, DOUBLE, NULL),
};
static const struct record_type launch_type = RECORD_TYPE(struct launch_stats, launch_fields);

static const struct field scenario_time_fields[] = {
    FIELD(struct scenario_time, name, STRING, NULL),
    FIELD(struct scenario_time, time_us, DOUBLE, NULL),
};
static const struct record_type scenario_time_type =
    RECORD_TYPE(struct scenario_time, scenario_time_fields);

static const struct field evidence_fields[] = {
    FIELD(struct evidence, time_us, DOUBLE, NULL),
    FIELD(struct evidence, launch_us, DOUBLE, NULL),
    FIELD(struct evidence, host_us, DOUBLE, NULL),
    FIELD(struct evidence, core_us, DOUBLE, NULL),
    FIELD(struct evidence, mean_core_us, DOUBLE, NULL),
    FIELD(struct evidence, memory_us, DOUBLE, NULL),
    FIELD(struct evidence, floor_us, DOUBLE, NULL),
    FIELD_AS("scalar_us", struct evidence, pipe_us[PIPE_SCALAR], DOUBLE, NULL),
    FIELD_AS("vector_us", struct evidence, pipe_us[PIPE_VECTOR], DOUBLE, NULL),
    FIELD_AS("mte2_us", struct evidence, pipe_us[PIPE_LOAD], DOUBLE, NULL),
    FIELD_AS("mte3_us", struct evidence, pipe_us[PIPE_STORE], DOUBLE, NULL),
    FIELD(struct evidence, launches, INT, NULL),
    FIELD(struct evidence, block_dim, INT, NULL),
    FIELD(struct evidence, cores_busy, INT, NULL),
    FIELD(struct evidence, ub_peak_bytes, INT64, NULL),
    FIELD(struct evidence, gm_read_bytes, INT64, NULL),
    FIELD(struct evidence, gm_written_bytes, INT64, NULL),
    FIELD(struct evidence, hbm_bytes, INT64, NULL),
    FIELD(struct evidence, l2_bytes, INT64, NULL),
    FIELD_LIST(struct evidence, core_list, DOUBLE, NULL),
    FIELD_LIST(struct evidence, scenarios, RECORD, &scenario_time_type),
    FIELD_LIST(struct evidence, sites, RECORD, &site_type),
    FIELD_LIST(struct evidence, buffers, RECORD, &buffer_type),
    FIELD_LIST(struct evidence, launch_list, RECORD, &launch_type),
    FIELD_LIST(struct evidence, habits, RECORD, &habit_type),
};
const struct record_type evidence_type = RECORD_TYPE(struct evidence, evidence_fields);

double evidence_scenario_us(const struct evidence *evidence, const char *name)
{
    EACH (const struct scenario_time, scenario, evidence->scenarios)
        if (g_strcmp0(scenario->name, name) == 0)
            return scenario->time_us;
    return NAN;
}

double evidence_time_us(const GArray *evidence, guint index)
{
    return index < LENGTH(evidence) ? AT(evidence, struct evidence, index)->time_us : NAN;
}
