#include "checkers/stages/checks.h"

extern const struct check_type element_access_check;
extern const struct check_type pipe_member_check;

const struct check_type *const api_checks[] = {&element_access_check, &pipe_member_check, NULL};
