#include "checkers/stages/checks.h"

extern const struct check_type wasted_ub_check;
extern const struct check_type single_buffer_check;

const struct check_type *const buffer_checks[] = {&wasted_ub_check, &single_buffer_check, NULL};
