/* Shows that each address of an output belongs to one turn of a nest.
 *
 * Turn t stays from t * stride to below (t + 1) * stride, counted from a base. That is one of:
 * - a multiple of all that the nest covers;
 * - the same for every access and every run of the nest, so that the last turn may reach any
 * further;
 * - a multiple of a row's pitch, if no turn leaves the row. */
#pragma once

#include "rewrites/spread/nest.h"

struct division {
    struct sum stride; /* for a step of 1 of the innermost counter */
    enum nest_base base;
    bool has_scalars;
};

/* `first` is the first of `accesses` (const struct access *) to the output. */
bool division_find(struct division *division, const struct outline *outline,
                   const struct nest *nest, const GPtrArray *accesses, const struct access *first);
