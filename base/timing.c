#include "base/timing.h"

const char *const case_status_names[] = {"pass", "fail", "skip", NULL};

static const struct field settings_fields[] = {
    FIELD(struct timing_settings, warmup, INT, NULL),
    FIELD(struct timing_settings, samples, INT, NULL),
    FIELD(struct timing_settings, sweeps, INT, NULL),
    FIELD(struct timing_settings, graph, BOOL, NULL),
};
const struct record_type timing_settings_type =
    RECORD_TYPE(struct timing_settings, settings_fields);

static const struct field sample_fields[] = {
    FIELD(struct time_sample, sweep, INT, NULL),
    FIELD(struct time_sample, device_us, DOUBLE, NULL),
    FIELD(struct time_sample, sum_us, DOUBLE, NULL),
    FIELD(struct time_sample, host_us, DOUBLE, NULL),
};
static const struct record_type sample_type = RECORD_TYPE(struct time_sample, sample_fields);

static const struct field case_fields[] = {
    FIELD(struct case_time, name, STRING, NULL),
    FIELD(struct case_time, status, ENUM, case_status_names),
    FIELD(struct case_time, message, STRING, NULL),
    FIELD_LIST(struct case_time, samples, RECORD, &sample_type),
    FIELD(struct case_time, launches, INT, NULL),
    FIELD(struct case_time, block_dim, INT, NULL),
    FIELD_LIST(struct case_time, pipe_shares, DOUBLE, NULL),
};
const struct record_type case_time_type = RECORD_TYPE(struct case_time, case_fields);

static const struct field measurement_fields[] = {
    FIELD_LIST(struct measurement, before, RECORD, &case_time_type),
    FIELD_LIST(struct measurement, after, RECORD, &case_time_type),
    FIELD_LIST(struct measurement, reference, RECORD, &case_time_type),
};
const struct record_type measurement_type = RECORD_TYPE(struct measurement, measurement_fields);

const char *case_time_name(const struct case_time *time, guint position)
{
    return time->name ? time->name : internf("%u", position);
}

bool series_has_pass(const GArray *series)
{
    EACH (const struct case_time, time, series)
        if (time->status == CASE_PASS)
            return true;
    return false;
}

void case_time_mark(struct case_time *time, enum case_status status, const char *message)
{
    if (time->status != CASE_FAIL && time->status != status) {
        time->status = status;
        time->message = message;
    }
}
