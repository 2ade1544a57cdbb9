#include "simulator/protocol.h"

static const struct field variant_fields[] = {
    FIELD(struct variant, combination, INT, NULL),
    FIELD(struct variant, tiling_key, STRING, NULL),
    FIELD(struct variant, library, STRING, NULL),
    FIELD(struct variant, cache_key, STRING, NULL),
    FIELD(struct variant, problem, STRING, NULL),
    FIELD(struct variant, lacks_key, BOOL, NULL),
    FIELD(struct variant, is_unsupported, BOOL, NULL),
    FIELD_LOCATION(struct variant, at),
    FIELD(struct variant, entry, STRING, NULL),
    FIELD(struct variant, is_misnamed, BOOL, NULL),
    FIELD(struct variant, is_key_hidden, BOOL, NULL),
    FIELD(struct variant, parameter_count, INT, NULL),
    FIELD(struct variant, task, INT, NULL),
};
const struct record_type variant_type = RECORD_TYPE(struct variant, variant_fields);

static const struct field wanted_fields[] = {
    FIELD_LIST(struct wanted, variants, RECORD, &variant_type),
};
const struct record_type wanted_type = RECORD_TYPE(struct wanted, wanted_fields);

static const struct field job_fields[] = {
    FIELD(struct job, layout, ENUM, layout_names),
    FIELD(struct job, kernel_library, STRING, NULL),
    FIELD(struct job, host_library, STRING, NULL),
    FIELD(struct job, name, STRING, NULL),
    FIELD(struct job, chip, STRING, NULL),
    FIELD(struct job, chip_digest, STRING, NULL),
    FIELD(struct job, timing, RECORD, &timing_request_type),
    FIELD(struct job, has_data, BOOL, NULL),
    FIELD(struct job, poison, INT, NULL),
    FIELD(struct job, auto_sync_off, BOOL, NULL),
    FIELD(struct job, keep_results, BOOL, NULL),
    FIELD(struct job, timeout_s, DOUBLE, NULL),
    FIELD(struct job, folder, STRING, NULL),
    FIELD(struct job, work_folder, STRING, NULL),
    FIELD(struct job, spoil_results, BOOL, NULL),
    FIELD(struct job, first_index, INT, NULL),
    FIELD_LIST(struct job, calls, RECORD, &call_type),
    FIELD_LIST(struct job, variants, RECORD, &variant_type),
    FIELD(struct job, describes, BOOL, NULL),
    FIELD(struct job, completes, BOOL, NULL),
    FIELD(struct job, instruction_limit, INT64, NULL),
};
const struct record_type job_type = RECORD_TYPE(struct job, job_fields);

const struct variant *variants_find(const GArray *variants, const struct variant *wanted)
{
    EACH (struct variant, variant, variants)
        if (variant->combination == wanted->combination &&
            variant->tiling_key == wanted->tiling_key)
            return variant;
    return NULL;
}
