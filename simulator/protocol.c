#include "simulator/protocol.h"

static const struct field job_fields[] = {
    FIELD(struct job, layout, ENUM, layout_names),
    FIELD(struct job, kernel_library, STRING, NULL),
    FIELD(struct job, host_library, STRING, NULL),
    FIELD(struct job, name, STRING, NULL),
    FIELD(struct job, chip, STRING, NULL),
    FIELD(struct job, poison, INT, NULL),
    FIELD(struct job, auto_sync_off, BOOL, NULL),
    FIELD(struct job, keep_results, BOOL, NULL),
    FIELD(struct job, timeout_s, DOUBLE, NULL),
    FIELD(struct job, folder, STRING, NULL),
    FIELD(struct job, first_index, INT, NULL),
    FIELD_LIST(struct job, calls, RECORD, &call_type),
};
const struct record_type job_type = RECORD_TYPE(struct job, job_fields);
