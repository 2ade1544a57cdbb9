/* Numbers as tables spell them, read without the locale and without a detour through a double. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* digits * 10^exponent. Digits after the nineteenth are dropped. */
struct decimal {
    uint64_t digits;
    int exponent;
    bool negative;
};

/* "-12.5", "1e-3", "1,234.5", "1.234,5", "12,5". "1,234" could be either of two numbers: it is
 * 1.234 with `decimal_comma`, and refused without. "nan" and "inf" are no numbers. */
bool decimal_parse(const char *text, bool decimal_comma, struct decimal *number);

double decimal_to_double(const struct decimal *number); /* infinite if it is too large */
/* The number times 10^`places`, rounded. False if that does not fit. */
bool decimal_to_fixed(const struct decimal *number, int places, int64_t *fixed);
