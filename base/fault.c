#include "base/fault.h"

const char *const fault_kind_names[] = {"out_of_bounds",
                                        "misaligned",
                                        "buffer_overflow",
                                        "uninitialized",
                                        "unwritten_output",
                                        "input_modified",
                                        "pipe_hazard",
                                        "core_race",
                                        "deadlock",
                                        "api_limit",
                                        "crash",
                                        "timeout",
                                        NULL};
const char *const severity_names[] = {"warning", "error", NULL};

static const struct field fault_fields[] = {
    FIELD(struct fault, kind, ENUM, fault_kind_names),
    FIELD(struct fault, severity, ENUM, severity_names),
    FIELD_LOCATION(struct fault, at),
    FIELD(struct fault, message, STRING, NULL),
    FIELD(struct fault, cause, STRING, NULL),
    FIELD(struct fault, has_case, BOOL, NULL),
    FIELD(struct fault, case_index, INT, NULL),
    FIELD(struct fault, guard, STRING, NULL),
};
const struct record_type fault_type = RECORD_TYPE(struct fault, fault_fields);

bool fault_same_mistake(const struct fault *a, const struct fault *b)
{
    return a->kind == b->kind && g_strcmp0(a->cause, b->cause) == 0;
}

bool faults_contain(const GArray *faults, const struct fault *fault)
{
    EACH (const struct fault, known, faults)
        if (known->at.line == fault->at.line && known->severity == fault->severity &&
            fault_same_mistake(known, fault) && g_strcmp0(known->at.file, fault->at.file) == 0)
            return true;
    return false;
}

void faults_add(GArray **faults, const struct fault *fault)
{
    if (!faults_contain(*faults, fault))
        APPEND(faults, fault);
}

const struct fault *faults_first_error(const GArray *faults)
{
    EACH (const struct fault, fault, faults)
        if (fault->severity == SEVERITY_ERROR)
            return fault;
    return NULL;
}
