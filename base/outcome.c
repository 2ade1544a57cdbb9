#include "base/outcome.h"

static const char *const status_names[] = {"finished", "refused", "aborted", "unsupported", NULL};

static const struct field outcome_fields[] = {
    FIELD(struct outcome, status, ENUM, status_names),
    FIELD(struct outcome, message, STRING, NULL),
    FIELD_LOCATION(struct outcome, at),
    FIELD_LIST(struct outcome, results, RECORD, &value_type),
    FIELD_LIST(struct outcome, faults, RECORD, &fault_type),
    FIELD(struct outcome, evidence, RECORD, &evidence_type),
    FIELD(struct outcome, timeline, RECORD, &timeline_type),
    FIELD(struct outcome, trace, STRING, NULL),
    FIELD(struct outcome, is_timing_only, BOOL, NULL),
    FIELD(struct outcome, instructions, INT64, NULL),
    FIELD(struct outcome, instruction_limit, INT64, NULL),
};
const struct record_type outcome_type = RECORD_TYPE(struct outcome, outcome_fields);

bool outcome_is_too_large(const struct outcome *outcome)
{
    return outcome->status == CALL_UNSUPPORTED &&
           outcome->instructions > outcome->instruction_limit;
}
