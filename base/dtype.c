/* The facts of the element types, and their conversion one element at a time. */
#include "base/dtype.h"

#include "base/conversions.h"
#include "base/float16.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    size_t size;
    double lowest;
    double highest; /* for 64-bit integers, the largest double that they hold */
    double smallest_normal;
} facts[OPTIM_DTYPE_COUNT] = {
    [OPTIM_FLOAT16] = {2, -65504, 65504, 0x1p-14},
    [OPTIM_BFLOAT16] = {2, -0x1.fep127, 0x1.fep127, FLT_MIN},
    [OPTIM_FLOAT32] = {4, -FLT_MAX, FLT_MAX, FLT_MIN},
    [OPTIM_FLOAT64] = {8, -DBL_MAX, DBL_MAX, DBL_MIN},
    [OPTIM_INT8] = {1, INT8_MIN, INT8_MAX, 0},
    [OPTIM_UINT8] = {1, 0, UINT8_MAX, 0},
    [OPTIM_INT16] = {2, INT16_MIN, INT16_MAX, 0},
    [OPTIM_UINT16] = {2, 0, UINT16_MAX, 0},
    [OPTIM_INT32] = {4, INT32_MIN, INT32_MAX, 0},
    [OPTIM_UINT32] = {4, 0, UINT32_MAX, 0},
    [OPTIM_INT64] = {8, -0x1p63, 0x1.fffffffffffffp62, 0},
    [OPTIM_UINT64] = {8, 0, 0x1.fffffffffffffp63, 0},
    [OPTIM_BOOL] = {1, 0, 1, 0},
};

size_t dtype_size(enum optim_dtype dtype)
{
    return facts[dtype].size;
}

bool dtype_is_float(enum optim_dtype dtype)
{
    return facts[dtype].smallest_normal > 0;
}

double dtype_lowest(enum optim_dtype dtype)
{
    return facts[dtype].lowest;
}

double dtype_highest(enum optim_dtype dtype)
{
    return facts[dtype].highest;
}

double dtype_smallest_normal(enum optim_dtype dtype)
{
    return facts[dtype].smallest_normal;
}

/* X(id, C type) for each type that C converts by a cast. */
#define INTEGER_TYPES(X)                                                                           \
    X(OPTIM_INT8, int8_t)                                                                          \
    X(OPTIM_UINT8, uint8_t)                                                                        \
    X(OPTIM_INT16, int16_t)                                                                        \
    X(OPTIM_UINT16, uint16_t)                                                                      \
    X(OPTIM_INT32, int32_t)                                                                        \
    X(OPTIM_UINT32, uint32_t)                                                                      \
    X(OPTIM_INT64, int64_t)                                                                        \
    X(OPTIM_UINT64, uint64_t)

static inline float to_odd_float(double value)
{
    uint64_t bits;

    memcpy(&bits, &value, sizeof bits);
    bits = ROUNDED_TO_ODD(bits);
    memcpy(&value, &bits, sizeof value);
    return (float)value;
}

#define LOAD_WITH(id, type, convert)                                                               \
    case id:                                                                                       \
        for (size_t i = done; i < count; i++)                                                      \
            to[i] = convert(((const type *)from)[i]);                                              \
        break;
#define LOAD(id, type) LOAD_WITH(id, type, (double))

void dtype_load(double *restrict to, const void *restrict from, enum optim_dtype dtype,
                size_t count)
{
    size_t done = conversions_best()->load(to, from, dtype, count);

    switch (dtype) {
        LOAD_WITH(OPTIM_FLOAT16, uint16_t, optim_float16_widen)
        LOAD_WITH(OPTIM_BFLOAT16, uint16_t, optim_bfloat16_widen)
        LOAD_WITH(OPTIM_BOOL, uint8_t, !!)
        LOAD(OPTIM_FLOAT32, float)
        LOAD(OPTIM_FLOAT64, double)
        INTEGER_TYPES(LOAD)
    case OPTIM_DTYPE_COUNT:
        abort();
    }
}

static inline double clamped(double value, enum optim_dtype dtype)
{
    if (value < facts[dtype].lowest)
        return facts[dtype].lowest;
    return value > facts[dtype].highest ? facts[dtype].highest : isnan(value) ? 0 : value;
}

#define STORE_WITH(id, type, value)                                                                \
    case id:                                                                                       \
        for (size_t i = done; i < count; i++)                                                      \
            ((type *)to)[i] = (type)(value);                                                       \
        break;
#define STORE(id, type) STORE_WITH(id, type, clamped(from[i], id))

void dtype_store(void *restrict to, const double *restrict from, enum optim_dtype dtype,
                 size_t count)
{
    size_t done = conversions_best()->store(to, from, dtype, count);

    switch (dtype) {
        STORE_WITH(OPTIM_FLOAT16, uint16_t, optim_float16_narrow(to_odd_float(from[i])))
        STORE_WITH(OPTIM_BFLOAT16, uint16_t, optim_bfloat16_narrow(to_odd_float(from[i])))
        STORE_WITH(OPTIM_BOOL, uint8_t, from[i] != 0)
        STORE_WITH(OPTIM_FLOAT32, float, from[i])
        STORE_WITH(OPTIM_FLOAT64, double, from[i])
        INTEGER_TYPES(STORE)
    case OPTIM_DTYPE_COUNT:
        abort();
    }
}
