/* Whether and how an operator uses the cube unit. */
#pragma once

#include "checkers/source/model.h"

/* The operator has a matmul or a convolution, so that its launch counts cube cores. */
bool uses_cube(const struct source_model *source);

/* The host's calls of a method of a matmul's tiling object, such as "SetDim" (const struct
 * syntax *), in source order. */
GPtrArray *matmul_settings(const struct source_model *source, const char *method);

/* The sides of the one matmul that the host sets up; NaN for each that the source does not fix. */
struct matmul_shape {
    double m, n, k;
};
struct matmul_shape matmul_shape(const struct source_model *source);

/* Is it the position of a queue or buffer in L1? NULL is not. */
bool is_l1_position(const char *position);
