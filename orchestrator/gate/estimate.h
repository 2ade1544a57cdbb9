/* Estimates from lists of doubles that a few wild values do not move, with their uncertainty. */
#pragma once

#include "base/array.h"

/* Sorts the list. `share` is 0.5 for the median. NaN if the list is empty. */
double quantile(GArray *values, double share);

/* What Student's t with `freedom` degrees stays within, either way, with that probability. */
double student_limit(double confidence, int freedom);

struct estimate {
    double value;
    double variance; /* of that value; NaN from fewer than two values */
    double freedom;  /* the degrees of freedom of that variance */
};

/* The mean without the lowest and the highest tenth, with Tukey and McLaughlin's variance. Sorts
 * the list. */
struct estimate estimate_trimmed(GArray *values);

/* `sum` plus `weight` times an independent `term`, by Welch and Satterthwaite. A sum starts as all
 * zeros. */
struct estimate estimate_add(struct estimate sum, double weight, struct estimate term);

/* Half the width of its two-sided confidence interval. */
double estimate_margin(struct estimate estimate, double confidence);
