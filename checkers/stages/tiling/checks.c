#include "checkers/stages/checks.h"

extern const struct check_type too_few_cores_check;
extern const struct check_type uneven_load_check;
extern const struct check_type no_split_check;
extern const struct check_type small_tiles_check;
extern const struct check_type small_inputs_check;
extern const struct check_type short_axis_check;
extern const struct check_type launch_overhead_check;
extern const struct check_type host_work_check;
extern const struct check_type hot_sync_check;

const struct check_type *const tiling_checks[] = {&too_few_cores_check,   &uneven_load_check,
                                                  &no_split_check,        &small_tiles_check,
                                                  &small_inputs_check,    &short_axis_check,
                                                  &launch_overhead_check, &host_work_check,
                                                  &hot_sync_check,        NULL};
