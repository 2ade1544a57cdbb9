/* The checks behind the rules. Each folder lists its own, and ends the list with NULL. */
#pragma once

#include "checkers/check.h"

extern const struct check_type *const tiling_checks[];   /* cores, tiles and launches */
extern const struct check_type *const datacopy_checks[]; /* traffic to and from GM */
extern const struct check_type *const api_checks[];      /* scalar and vector work */
extern const struct check_type *const buffer_checks[];   /* UB, and the waits between pipes */
extern const struct check_type *const cube_checks[];
