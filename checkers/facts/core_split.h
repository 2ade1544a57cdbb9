/* How a launch's core count comes about, and how the kernel shares its work between cores. */
#pragma once

#include "checkers/subject.h"

/* Does device code ask which core it is on, other than to stop all but the first? */
bool kernel_knows_its_core(const struct source_model *source);
/* Also if the split is in a header that the source model lacks: a computed core count suggests one,
 * and so do several cores for a kernel whose loops are not seen to cover all the work. */
bool work_may_be_split(const struct subject *subject);
/* The most cores that a launch starts; 0 if the count of some launch is computed. With `code`, only
 * the launches that lead to it count, if any is seen to. */
int64_t most_fixed_cores(const struct source_model *source, const struct syntax *code);
/* Is it the core's index itself, through names and casts? */
bool is_core_index(const struct syntax *value);
/* Is it the number of cores of a launch, likewise? */
bool is_core_count(const struct syntax *value);

/* How many cores a launch can keep busy at once: cube cores if it has cube work. */
int cores_available(const struct subject *subject);
/* Does a matmul's tiling fix how many cores work? */
bool matmul_sets_cores(const struct source_model *source);

/* What blockDim is the least of, besides constants (fixed_numbers.h). Each is the first of its
 * kind, or NULL. */
struct core_bounds {
    const struct syntax *query;    /* the platform's count */
    const struct syntax *argument; /* a number that the caller passes */
    const struct syntax *axis;     /* a count of rows, batches or the like */
    const struct syntax *grain;    /* the work over the least that a core should get */
    const struct syntax *other;
};
struct core_bounds core_bounds_of(const struct source_model *source);

/* Where the host reads the only axis that the kernel's loops share between cores, if it also reads
 * another; else NULL. */
const struct syntax *only_split_axis(const struct source_model *source);

/* Does it count rows, batches or the like, and not a tensor's elements? */
bool counts_rows(const struct syntax *value);
