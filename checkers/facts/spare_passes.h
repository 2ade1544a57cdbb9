/* Vector calls that another call could stand in for. Whether their results are needed elsewhere is
 * the caller's to find out. */
#pragma once

#include "checkers/source/model.h"

/* The value of a literal, or of a constant for one, with its sign and casts; else NaN. */
double literal_number(const struct syntax *node);
/* Muls by 1 or Adds of 0, which only moves its source. */
bool is_moving_call(const struct syntax *call);

/* The call that takes a scalar where `call` has that operand, or NULL. For a subtrahend it is Adds.
 * No call takes a scalar as the minuend or the numerator. */
const char *scalar_form_of(const struct syntax *call, size_t operand);
/* Does the call add or subtract that operand, so that Axpy could scale it on the way? */
bool is_addend(const struct syntax *call, size_t operand);

/* The call in the next statement, barriers aside; or NULL. */
const struct syntax *next_call(const struct syntax *call);
