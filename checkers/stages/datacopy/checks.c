#include "checkers/stages/checks.h"

extern const struct check_type small_copies_check;
extern const struct check_type copy_loop_check;

const struct check_type *const datacopy_checks[] = {&small_copies_check, &copy_loop_check, NULL};
