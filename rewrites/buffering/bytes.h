/* The bytes that InitBuffer calls take, as a sum of products of the source's own expressions. */
#pragma once

#include "checkers/source/model.h"

#include <stdint.h>

enum { MAX_FACTORS = 6 };

struct product {
    int64_t number;
    size_t count;
    const struct syntax *factors[MAX_FACTORS];
};

/* Of `calls` (struct product), with two slots for those among `doubled`. Of the two branches of an
 * if, the larger counts. Locals that are declared after `place` are opened up. */
GArray *bytes_of(const GPtrArray *calls, const GPtrArray *doubled, const struct syntax *place);

/* A value that it never exceeds, for any dtype; INFINITY if the source shows none. */
double factor_most(const struct syntax *factor);
double product_most(const struct product *product);

/* A test for kernel code: do the bytes come to `limit` at most? Texts are interned. */
struct byte_test {
    const char *value;
    bool is_length; /* the value is one length, and not a sum of bytes with a space or a line end
                       before it */
    int64_t most;
};
/* False if it cannot be written just before the statement `place`, or could never hold. */
bool bytes_test(const GArray *bytes, int64_t limit, const struct syntax *place,
                struct byte_test *test);
