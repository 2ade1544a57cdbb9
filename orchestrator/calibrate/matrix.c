#include "orchestrator/calibrate/matrix.h"

void matrix_add_square(struct matrix *matrix, const double *vector, double weight,
                       const bool *included)
{
    for (int i = 0; i < MODEL_COUNT; i++)
        for (int j = 0; j < MODEL_COUNT && included[i]; j++)
            if (included[j])
                matrix->at[i][j] += weight * vector[i] * vector[j];
}

/* Gauss and Jordan's elimination. A positive definite matrix needs no exchange of rows. */
void matrix_invert(struct matrix *matrix)
{
    for (int pivot = 0; pivot < MODEL_COUNT; pivot++) {
        double *pivot_row = matrix->at[pivot];
        double divisor = pivot_row[pivot];

        pivot_row[pivot] = 1;
        for (int j = 0; j < MODEL_COUNT; j++)
            pivot_row[j] /= divisor;
        for (int i = 0; i < MODEL_COUNT; i++) {
            double multiple = matrix->at[i][pivot];

            if (i == pivot || multiple == 0)
                continue;
            matrix->at[i][pivot] = 0;
            for (int j = 0; j < MODEL_COUNT; j++)
                matrix->at[i][j] -= multiple * pivot_row[j];
        }
    }
}
