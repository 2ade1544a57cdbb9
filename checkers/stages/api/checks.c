#include "checkers/stages/checks.h"

extern const struct check_type pipe_member_check;

const struct check_type *const api_checks[] = {&pipe_member_check, NULL};
