/* The checks behind the guards. Each reports every breach of one version of the code; guards.c
 * works out which of them a change has added. */
#pragma once

#include "checkers/check.h"

extern const struct check_type *const guard_checks[]; /* all, and NULL */

extern const struct check_type narrow_maths_check;   /* narrow_maths.c */
extern const struct check_type launch_rvalue_check;  /* launch.c */
extern const struct check_type fixed_hardware_check; /* launch.c */
extern const struct check_type interface_check;      /* interface.c */
extern const struct check_type numerics_check;       /* numerics.c */
extern const struct check_type real_work_check;      /* real_work.c */
extern const struct check_type partial_block_check;  /* partial_block.c */
extern const struct check_type reduce_source_check;  /* reduce_source.c */
extern const struct check_type repeat_limit_check;   /* repeat_limit.c */
extern const struct check_type unread_code_check;    /* unread.c */
