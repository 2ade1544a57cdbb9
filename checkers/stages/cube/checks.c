#include "checkers/stages/checks.h"

extern const struct check_type addend_in_ub_check, partial_sums_check, bias_in_ub_check,
    quantise_in_ub_check, l1_reload_check, sync_iterate_check, sample_settings_check;

const struct check_type *const cube_checks[] = {
    &addend_in_ub_check, &partial_sums_check, &bias_in_ub_check,      &quantise_in_ub_check,
    &l1_reload_check,    &sync_iterate_check, &sample_settings_check, NULL};
