#include "checkers/stages/checks.h"

extern const struct check_type l2_blocking_check;
extern const struct check_type small_copies_check;
extern const struct check_type unaligned_copies_check;
extern const struct check_type copy_loop_check;
extern const struct check_type read_once_check;
extern const struct check_type short_rows_check;
extern const struct check_type contested_lines_check;
extern const struct check_type parked_values_check;

const struct check_type *const datacopy_checks[] = {
    &l2_blocking_check,     &small_copies_check,  &unaligned_copies_check,
    &copy_loop_check,       &read_once_check,     &short_rows_check,
    &contested_lines_check, &parked_values_check, NULL};
