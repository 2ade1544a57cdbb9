#include "checkers/stages/checks.h"

extern const struct check_type too_few_cores_check;
extern const struct check_type small_tiles_check;

const struct check_type *const tiling_checks[] = {&too_few_cores_check, &small_tiles_check, NULL};
