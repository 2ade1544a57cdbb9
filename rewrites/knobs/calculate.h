/* The operators of C++, as a probe estimates them on doubles. */
#pragma once

/* `sign` may be followed by "=". NaN stands for no value, or a test that cannot be decided. */
double probe_calculate(const char *sign, double a, double b);
