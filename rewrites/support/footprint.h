/* How much of UB a kernel's InitBuffer calls take. */
#pragma once

#include "base/chip.h"
#include "rewrites/support/algebra.h"

/* The top of UB, which Select and some other basic functions use without asking. */
enum { UB_RESERVED_BYTES = 8 * 1024 };

/* The bytes that `calls` (const struct syntax *) take together, for the widest dtype. Buffers for
 * different dtypes all count, so it errs towards more. */
struct polynomial footprint_of(struct algebra *sizes, const GPtrArray *calls);

/* The bytes that InitBuffer may take without starving the library functions that the kernel calls,
 * which borrow what is left. */
int64_t footprint_limit(const struct source_model *model, const struct chip *chip);
/* Is it one of the library's routines that borrow UB? */
bool borrows_scratch(const struct syntax *call);
