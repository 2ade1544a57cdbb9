/* The one text of struct lanes (base/simd/types.h). */
#pragma once

#include "simulator/device/lanes_convert.h"

/* name_of, an expression of the vectors a and b; and each_name, its lane_function. */
#define LANE_FUNCTION(name, type, expression)                                                      \
    LANE_INLINE type name##_of(type a, type b)                                                     \
    {                                                                                              \
        (void)b;                                                                                   \
        return (expression);                                                                       \
    }                                                                                              \
                                                                                                   \
    static LANE_TARGET void each_##name(union chunk *out, const union chunk *a,                    \
                                        const union chunk *b, size_t count)                        \
    {                                                                                              \
        type *results = (type *)out;                                                               \
                                                                                                   \
        FOR_VECTORS results[i] = name##_of(((const type *)a)[i], ((const type *)b)[i]);            \
    }

#define DIRECT_LOOP(name, dtype, packed)                                                           \
    for (size_t i = 0; i < count / LANES; i++, b += b_repeats ? 0 : sizeof(packed))                \
    write_reals(to, i, dtype, name##_of(read_reals(a, i, dtype), read_reals(b, 0, dtype)))

/* The same for floats, and direct_name, its direct_function. */
#define REAL_FUNCTION(name, expression)                                                            \
    LANE_FUNCTION(name, reals, expression)                                                         \
                                                                                                   \
    static LANE_TARGET void direct_##name(uint8_t *to, const uint8_t *a, const uint8_t *b,         \
                                          bool b_repeats, enum optim_dtype dtype, size_t count)    \
    {                                                                                              \
        if (dtype == OPTIM_FLOAT16)                                                                \
            DIRECT_LOOP(name, OPTIM_FLOAT16, shorts);                                              \
        else                                                                                       \
            DIRECT_LOOP(name, OPTIM_FLOAT32, reals);                                               \
    }

LANE_INLINE reals after_step(reals x, enum step_rounding rounding)
{
    if (rounding == STEP_UNROUNDED)
        return x;
    if (rounding == STEP_TO_FINITE_HALF)
        x = choose(is_nan(x), all(0), minimum(maximum(x, all(-LARGEST_HALF)), all(LARGEST_HALF)));
    return widen_halves(narrow_halves(x));
}

/* fold_name and chain_name, its struct reducer. */
#define REDUCER(name)                                                                              \
    static LANE_TARGET void fold_##name(union chunk *chunk, size_t lanes, size_t results,          \
                                        enum step_rounding rounding)                               \
    {                                                                                              \
        reals *x = (reals *)chunk;                                                                 \
                                                                                                   \
        for (size_t count = lanes / 2; count >= results; count /= 2)                               \
            FOR_VECTORS x[i] = after_step(                                                         \
                name##_of(even_lanes(x[2 * i], x[2 * i + 1]), odd_lanes(x[2 * i], x[2 * i + 1])),  \
                rounding);                                                                         \
    }                                                                                              \
                                                                                                   \
    static LANE_TARGET float chain_##name(float total, const union chunk *chunk, size_t count,     \
                                          enum step_rounding rounding)                             \
    {                                                                                              \
        reals totals = all(total);                                                                 \
                                                                                                   \
        for (size_t i = 0; i < count; i++)                                                         \
            totals = after_step(name##_of(totals, all(chunk->reals[i])), rounding);                \
        return totals[0];                                                                          \
    }

LANE_INLINE ints rectified_short(ints x)
{
    return choose_ints(x > INT16_MAX, (ints){0} + INT16_MAX, x & (x > 0));
}

/* clang-format off */
REAL_FUNCTION(add,               a + b)
REAL_FUNCTION(subtract,          a - b)
REAL_FUNCTION(multiply,          a * b)
REAL_FUNCTION(divide,            a / b)
REAL_FUNCTION(maximum,           maximum(a, b))
REAL_FUNCTION(minimum,           minimum(a, b))
REAL_FUNCTION(leaky_relu,        choose((ints)a < 0, a * b, a))
REAL_FUNCTION(absolute,          magnitude_of(a))
REAL_FUNCTION(relu,              maximum(a, all(0)))
REAL_FUNCTION(add_relu,          maximum(a + b, all(0)))
REAL_FUNCTION(sub_relu,          maximum(a - b, all(0)))
REAL_FUNCTION(exponential,       exponential(a))
REAL_FUNCTION(logarithm,         logarithm(a))
REAL_FUNCTION(square_root,       square_root(a))
REAL_FUNCTION(rough_rsqrt,       rough_rsqrt(a))
REAL_FUNCTION(rough_inverse,     rough_inverse(a))
LANE_FUNCTION(add_integers,      words, a + b)
LANE_FUNCTION(sub_integers,      words, a - b)
LANE_FUNCTION(mul_integers,      words, a * b)
LANE_FUNCTION(max_integers,      ints,  choose_ints(a > b, a, b))
LANE_FUNCTION(min_integers,      ints,  choose_ints(a < b, a, b))
LANE_FUNCTION(relu_integers,     ints,  a & (a > 0))
LANE_FUNCTION(add_relu_shorts,   ints,  rectified_short(a + b))
LANE_FUNCTION(sub_relu_shorts,   ints,  rectified_short(a - b))
LANE_FUNCTION(and_bits,          words, a & b)
LANE_FUNCTION(or_bits,           words, a | b)
LANE_FUNCTION(not_bits,          words, ~a)
#define each_none NULL
#define direct_none NULL

REDUCER(add)
REDUCER(maximum)
REDUCER(minimum)
/* clang-format on */

#define ON_REALS(name, form, types, cost, real, ...) each_##real,
#define ON_INTEGERS(name, form, types, cost, real, integer) each_##integer,
#define DIRECTLY(name, form, types, cost, real, ...) direct_##real,
#define REDUCERS(name, form, types, cost, real, ...)                                               \
    [OPTIM_OP_##name] = {fold_##real, chain_##real},

#define THESE_LANES                                                                                \
    {                                                                                              \
        .instruction_set = INSTRUCTION_SET, .load = load_lanes, .store = store_lanes,              \
        .round = round_lanes, .to_integers = lanes_to_integers, .to_reals = lanes_to_reals,        \
        .cast = cast_lanes, .on_reals = {OPTIM_OPERATIONS(ON_REALS)},                              \
        .on_integers = {OPTIM_OPERATIONS(ON_INTEGERS)}, .directly = {OPTIM_OPERATIONS(DIRECTLY)},  \
        .reducers = {OPTIM_REDUCTIONS(REDUCERS)},                                                  \
    }
