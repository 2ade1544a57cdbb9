/* The checks behind the rules, and what they share. Each folder lists its own checks, and ends the
 * list with NULL. */
#pragma once

#include "checkers/check.h"

extern const struct check_type *const tiling_checks[];   /* cores, tiles and launches */
extern const struct check_type *const datacopy_checks[]; /* traffic to and from GM */
extern const struct check_type *const api_checks[];      /* scalar and vector work */
extern const struct check_type *const buffer_checks[];   /* UB, and the waits between pipes */
extern const struct check_type *const cube_checks[];

/* Reports a place whose gain is unknown: as a minor one, unless it `matters`. One that
 * matters goes before the minor ones. */
void report_place(struct check *check, const struct syntax *node, bool matters,
                  struct text message);
