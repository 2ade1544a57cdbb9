#include "checkers/stages/checks.h"

const struct check_type *const cube_checks[] = {NULL};
