/* What a number in the source stands for, going by its name and its uses. A place is a literal, or
 * arithmetic on literals alone. */
#pragma once

#include "checkers/source/flow.h"

/* The variable, macro or member whose whole value is at `place`; or NULL. */
const struct symbol *symbol_defined_by(const struct syntax *place);

/* Is something divided by it, or rounded to it? */
bool number_divides(const struct syntax *place);
/* Does the host test whether something is above or below it? */
bool number_is_compared(const struct syntax *place);
/* Is it one of several values that a variable may get, such as a count of buffers for one dtype? */
bool number_is_alternative(const struct syntax *place);
/* Is it a unit, the size of a dtype, a reserve or the like, which is not for tuning? */
bool number_is_given(const struct syntax *place, int64_t value);
