#include "checkers/guards/checks.h"

const struct check_type *const guard_checks[] = {&narrow_maths_check,
                                                 &launch_rvalue_check,
                                                 &partial_block_check,
                                                 &reduce_source_check,
                                                 &repeat_limit_check,
                                                 &fixed_hardware_check,
                                                 &interface_check,
                                                 &numerics_check,
                                                 &real_work_check,
                                                 &unread_code_check,
                                                 NULL};
