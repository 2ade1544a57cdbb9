#include "checkers/stages/checks.h"

extern const struct check_type element_access_check, pipe_member_check, tail_mask_check,
    slow_reduction_check, element_loop_check, spare_pass_check, round_trip_check,
    index_arithmetic_check;

const struct check_type *const api_checks[] = {
    &element_access_check, &pipe_member_check,      &tail_mask_check,
    &slow_reduction_check, &element_loop_check,     &spare_pass_check,
    &round_trip_check,     &index_arithmetic_check, NULL};
