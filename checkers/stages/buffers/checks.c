#include "checkers/stages/checks.h"

extern const struct check_type pure_move_check;
extern const struct check_type invariant_load_check;
extern const struct check_type wasted_ub_check;
extern const struct check_type bank_conflict_check;
extern const struct check_type no_pipeline_check;
extern const struct check_type single_buffer_check;
extern const struct check_type wide_barrier_check;
extern const struct check_type late_release_check;

const struct check_type *const buffer_checks[] = {
    &pure_move_check,     &invariant_load_check, &wasted_ub_check,
    &bank_conflict_check, &no_pipeline_check,    &single_buffer_check,
    &wide_barrier_check,  &late_release_check,   NULL};
