/* The one text of struct bulk (base/simd/types.h). */
#pragma once

#include "orchestrator/gate/bulk.h"

/* Element i is added to the sum i % SUM_LANES, and those sums are added in turn at the end. That
 * order is the same whether one vector holds them all, or it takes a sweep for each PART. */
enum { SUM_LANES = 4, PARTS = SUM_LANES / DOUBLE_LANES, GROUP_VECTORS = BULK_GROUP / DOUBLE_LANES };

LANE_INLINE size_t vectors_in(size_t count)
{
    return (count + BULK_GROUP - 1) / BULK_GROUP * GROUP_VECTORS;
}

/* In narrower vectors, 64-bit products cost more than they do one at a time. */
static LANE_TARGET void random_bits(uint64_t *bits, struct random *random, size_t count)
{
    struct random ahead = *random;

#if LANES >= 8
    longs states = {0};

    for (size_t lane = 0; lane < DOUBLE_LANES; lane++)
        states[lane] = ahead.state + (lane + 1) * RANDOM_STEP;
    for (size_t i = 0; i < vectors_in(count); i++, states += DOUBLE_LANES * RANDOM_STEP) {
        longs mixed = states;

        RANDOM_MIX(mixed);
        ((packed_longs *)bits)[i] = mixed;
    }
#else
    for (size_t i = 0; i < vectors_in(count) * DOUBLE_LANES; i++)
        bits[i] = random_next(&ahead);
#endif
    random->state += count * RANDOM_STEP;
}

/* Numbers below 2^52, exactly: they are the fraction of a double in that binade. */
LANE_INLINE doubles to_doubles(longs x)
{
    return (doubles)(x | (longs)all_doubles(0x1p52)) - 0x1p52;
}

/* From the sum of the four 16-bit numbers in a word. */
static LANE_TARGET void bells(double *values, const uint64_t *bits, size_t count, struct bell bell)
{
    longs sign = (longs)all_doubles(bell.is_negative ? -0.0 : 0.0);

    for (size_t i = 0; i < vectors_in(count); i++) {
        words both = (words)((const packed_longs *)bits)[i];
        longs pairs = (longs)((both & 0xffffU) + (both >> 16));
        doubles sum = to_doubles((pairs & UINT32_MAX) + (pairs >> 32));
        doubles x = (sum - 131070.3) * (1.7320508075688772 / 65536);

        ((packed_doubles *)values)[i] = (doubles)((longs)(bell.offset + bell.scale * x) | sign);
    }
}

/* As random_unit. */
LANE_INLINE doubles to_units(longs bits)
{
    return to_doubles(bits >> 32) * 0x1p-32 + to_doubles((bits & UINT32_MAX) >> 11) * 0x1p-53;
}

static LANE_TARGET void uniforms(double *values, const uint64_t *bits, size_t count,
                                 struct uniform uniform)
{
    doubles low = all_doubles(uniform.low), high = all_doubles(uniform.high);
    packed_doubles *out = (packed_doubles *)values;

    for (size_t i = 0; i < vectors_in(count); i++) {
        doubles unit = to_units(((const packed_longs *)bits)[i]);

        if (uniform.is_whole) {
            doubles whole = round_down(low + unit * (high - low + 1.0));

            out[i] = choose_doubles((longs)(whole < high), whole, high);
        } else {
            out[i] = low * (1.0 - unit) + high * unit;
        }
    }
}

static LANE_TARGET double squares(const double *values, size_t count)
{
    const packed_doubles *x = (const packed_doubles *)values;
    double total = 0;

    for (size_t part = 0; part < PARTS; part++) {
        doubles sums = {0};

        for (size_t i = part; i < vectors_in(count); i += PARTS)
            sums += x[i] * x[i];
        for (size_t lane = 0; lane < DOUBLE_LANES; lane++)
            total += sums[lane];
    }
    return total;
}

struct error_lanes {
    doubles error, max_error, relative, max_relative, gap, max_gap;
    doubles dot, actual_squares, expected_squares;
};

/* Returns the mask of the pairs that differ. */
LANE_INLINE longs add_products(struct error_lanes *sums, doubles actual, doubles expected)
{
    sums->dot += actual * expected;
    sums->actual_squares += actual * actual;
    sums->expected_squares += expected * expected;
    return (longs)(actual - expected != 0.0);
}

LANE_INLINE void add_gaps(struct error_lanes *sums, doubles actual, doubles expected, doubles floor)
{
    doubles gap = magnitude_of_doubles(actual - expected);
    doubles error = gap / larger(magnitude_of_doubles(expected), floor);
    doubles relative = gap / (magnitude_of_doubles(expected) + 1e-7);

    sums->error += error;
    sums->max_error = larger(sums->max_error, error);
    sums->relative += relative;
    sums->max_relative = larger(sums->max_relative, relative);
    sums->gap += gap;
    sums->max_gap = larger(sums->max_gap, gap);
}

/* Dividing is the slow part, and a group with no gap would add only zeros. */
static LANE_TARGET struct error_sums errors(const double *actual, const double *expected,
                                            size_t count, double floor)
{
    const packed_doubles *a = (const packed_doubles *)actual, *e = (const packed_doubles *)expected;
    struct error_sums total = {0};

    for (size_t part = 0; part < PARTS; part++) {
        struct error_lanes s = {0};

        for (size_t group = part; group < vectors_in(count); group += GROUP_VECTORS) {
            longs differing = {0};

#pragma GCC unroll 4
            for (size_t i = 0; i < GROUP_VECTORS; i += PARTS)
                differing |= add_products(&s, a[group + i], e[group + i]);
            if (!is_any_set(differing))
                continue;
            for (size_t i = 0; i < GROUP_VECTORS; i += PARTS)
                add_gaps(&s, a[group + i], e[group + i], all_doubles(floor));
        }
#pragma GCC unroll 4
        for (size_t k = 0; k < DOUBLE_LANES; k++)
            error_sums_add(&total,
                           &(struct error_sums){s.error[k], s.max_error[k], s.relative[k],
                                                s.max_relative[k], s.gap[k], s.max_gap[k], s.dot[k],
                                                s.actual_squares[k], s.expected_squares[k]});
    }
    return total;
}

#define THIS_BULK                                                                                  \
    {                                                                                              \
        INSTRUCTION_SET, random_bits, bells, uniforms, squares, errors                             \
    }
