/* Small symmetric matrices, with a row for each constant of the model. */
#pragma once

#include "base/chip.h"

struct matrix {
    double at[MODEL_COUNT][MODEL_COUNT];
};

/* Adds `weight` times the outer product of `vector`, over the constants that are `included`. */
void matrix_add_square(struct matrix *matrix, const double *vector, double weight,
                       const bool *included);
/* In place. The matrix must be positive definite. */
void matrix_invert(struct matrix *matrix);
