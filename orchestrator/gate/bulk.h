/* The arithmetic that the gate does for every element, when it draws an input and when it judges an
 * output. Each implementation gives the same bits: it needs no libm, and adds in a fixed order. */
#pragma once

#include "base/random.h"
#include "base/simd/choice.h"

#include <stddef.h>

/* The functions below go on to the next multiple of this. Runs that are summed have zeros there. */
enum { BULK_GROUP = 16 };
/* Not required, but a vector that spans two cache lines is slower. */
#define BULK_ALIGNED _Alignas(64)

/* offset + scale * x, where x is bell-shaped with mean 0 and variance 1, and never exactly 0. */
struct bell {
    double scale;
    double offset;
    bool is_negative; /* every value is given a minus sign */
};

/* From low to high, both included. */
struct uniform {
    double low;
    double high;
    bool is_whole;
};

/* Over some pairs of elements, in the terms of compare.h. If `gap` is not finite, the rest mean
 * nothing. */
struct error_sums {
    double error, max_error;       /* e */
    double relative, max_relative; /* as in MERE and MARE */
    double gap, max_gap;           /* |actual - expected| */
    double dot, actual_squares, expected_squares;
};

struct bulk {
    const char *instruction_set;
    /* What random_next would give, and it leaves `random` as `count` calls of that would. */
    void (*random_bits)(uint64_t *bits, struct random *random, size_t count);
    /* A value from each word of random bits. */
    void (*bells)(double *values, const uint64_t *bits, size_t count, struct bell bell);
    void (*uniforms)(double *values, const uint64_t *bits, size_t count, struct uniform uniform);
    double (*squares)(const double *values, size_t count);
    /* `floor` is the least denominator of e. */
    struct error_sums (*errors)(const double *actual, const double *expected, size_t count,
                                double floor);
};
extern const struct bulk bulk_portable, bulk_native;

static inline const struct bulk *bulk_best(void)
{
    return simd_is_native ? &bulk_native : &bulk_portable;
}

static inline void error_sums_add(struct error_sums *sums, const struct error_sums *more)
{
    sums->error += more->error;
    sums->relative += more->relative;
    sums->gap += more->gap;
    sums->dot += more->dot;
    sums->actual_squares += more->actual_squares;
    sums->expected_squares += more->expected_squares;
    if (more->max_error > sums->max_error)
        sums->max_error = more->max_error;
    if (more->max_relative > sums->max_relative)
        sums->max_relative = more->max_relative;
    if (more->max_gap > sums->max_gap)
        sums->max_gap = more->max_gap;
}
