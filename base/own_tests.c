#include "base/own_tests.h"

static const struct field test_fields[] = {
    FIELD(struct own_test, name, STRING, NULL),
    FIELD(struct own_test, status, ENUM, case_status_names),
    FIELD(struct own_test, message, STRING, NULL),
};
static const struct record_type test_type = RECORD_TYPE(struct own_test, test_fields);

static const struct field tests_fields[] = {
    FIELD(struct own_tests, source, STRING, NULL),
    FIELD(struct own_tests, is_binding, BOOL, NULL),
    FIELD_LIST(struct own_tests, tests, RECORD, &test_type),
};
const struct record_type own_tests_type = RECORD_TYPE(struct own_tests, tests_fields);

int own_tests_count(const struct own_tests *tests, enum case_status status)
{
    int count = 0;

    EACH (const struct own_test, test, tests->tests)
        count += test->status == status;
    return count;
}
