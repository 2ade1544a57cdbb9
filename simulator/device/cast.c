/* Cast. Floats round by the mode and overflow as in IEEE 754; integers saturate, unless that is
 * turned off, and take NaN as 0. Most pairs go through float lanes, and the rest one element at a
 * time. */
#include "base/float16.h"
#include "simulator/device/element.h"
#include "simulator/device/lanes.h"
#include "simulator/device/vector.h"

#include <float.h>
#include <math.h>

static const char *const mode_names[] = {"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                         "CAST_ROUND", "CAST_TRUNC", "CAST_ODD"};

void cast_check(const struct optim_vector *call)
{
    unsigned modes = optim_cast_modes(call->from_dtype, call->to_dtype);
    bool is_known = call->rounding < OPTIM_ROUNDING_COUNT;

    if (!is_known || !(modes >> call->rounding & 1))
        core_fatal(FAULT_API_LIMIT, "goes from %s to %s with %s, which A2 chips lack. Use %s.",
                   dtype_names[call->from_dtype], dtype_names[call->to_dtype],
                   is_known ? mode_names[call->rounding] : "an unknown mode",
                   mode_names[modes & OPTIM_MODES_NONE ? OPTIM_ROUND_NONE : OPTIM_ROUND_RINT]);
    deq_check(call);
}

static bool rounds_up(uint64_t kept, uint64_t rest, uint64_t half, bool is_negative,
                      enum optim_rounding mode)
{
    switch (mode) {
    case OPTIM_ROUND_FLOOR:
        return rest > 0 && is_negative;
    case OPTIM_ROUND_CEIL:
        return rest > 0 && !is_negative;
    case OPTIM_ROUND_ROUND:
        return rest >= half;
    case OPTIM_ROUND_TRUNC:
        return false;
    default:
        return rest > half || (rest == half && kept % 2 == 1);
    }
}

static float integer_to_float(int64_t value, enum optim_rounding mode)
{
    uint64_t magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;

    if (magnitude >> FLT_MANT_DIG == 0)
        return (float)value;

    int dropped = 64 - __builtin_clzll(magnitude) - FLT_MANT_DIG;
    uint64_t unit = (uint64_t)1 << dropped;
    uint64_t kept = magnitude >> dropped;

    kept += rounds_up(kept, magnitude & (unit - 1), unit / 2, value < 0, mode);
    return (value < 0 ? -(float)kept : (float)kept) * (float)unit;
}

static int64_t whole_float_to_int64(float value)
{
    if (isnan(value))
        return 0;
    return value >= 0x1p63F ? INT64_MAX : value <= -0x1p63F ? INT64_MIN : (int64_t)value;
}

/* The low bits of a whole float, however large. */
static uint64_t whole_float_wrapped(float value)
{
    uint64_t magnitude = isfinite(value) ? (uint64_t)fmodf(fabsf(value), 0x1p64F) : 0;

    return value < 0 ? 0 - magnitude : magnitude;
}

static uint64_t cast_wide_integer(const struct optim_vector *call, int64_t value)
{
    if (call->to_dtype == OPTIM_FLOAT32)
        return optim_float_bits(integer_to_float(value, call->rounding));
    if (call->to_dtype == OPTIM_INT64 || core->state.vector.wraps_casts)
        return (uint64_t)value;
    return (uint64_t)(call->to_dtype == OPTIM_INT16 ? CLAMP(value, INT16_MIN, INT16_MAX)
                                                    : CLAMP(value, INT32_MIN, INT32_MAX));
}

static void cast_wide_integers(const struct optim_vector *call, uint8_t *to, const uint8_t *from,
                               size_t count)
{
    int64_t values[CHUNK_LANES];

    /* Every source is read first, since the destination may lie over it. */
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = element_load(from + i * element_bytes(call->from_dtype), call->from_dtype);

        values[i] = call->from_dtype == OPTIM_INT32 ? (int32_t)bits : (int64_t)bits;
    }
    for (size_t i = 0; i < count; i++)
        element_store(to + i * element_bytes(call->to_dtype), call->to_dtype,
                      cast_wide_integer(call, values[i]));
}

static bool is_dequantising(const struct optim_vector *call)
{
    return call->from_dtype == OPTIM_INT32 && call->to_dtype == OPTIM_FLOAT16;
}

static void store_integers(uint8_t *to, union chunk *wholes, enum optim_dtype dtype, size_t count)
{
    bool wraps = core->state.vector.wraps_casts;

    if (dtype != OPTIM_INT64 && !wraps) {
        lanes_best()->to_integers(wholes, dtype, count);
        lanes_store_exactly(to, wholes, dtype, count);
        return;
    }
    for (size_t i = 0; i < count; i++)
        element_store(to + i * element_bytes(dtype), dtype,
                      wraps ? whole_float_wrapped(wholes->reals[i])
                            : (uint64_t)whole_float_to_int64(wholes->reals[i]));
}

/* Whether storing floats is not enough: it rounds to nearest, and only to a narrower float. */
static bool needs_rounding(const struct optim_vector *call)
{
    if (call->to_dtype == OPTIM_FLOAT32)
        return call->from_dtype == OPTIM_FLOAT32;
    return !dtype_is_float(call->to_dtype) || call->rounding > OPTIM_ROUND_RINT;
}

static void cast_in_lanes(const struct optim_vector *call, uint8_t *to, const uint8_t *from,
                          size_t count)
{
    const struct lanes *lanes = lanes_best();
    union chunk chunk;

    lanes->load(&chunk, from, call->from_dtype, count);
    if (!dtype_is_float(call->from_dtype))
        lanes->to_reals(&chunk, count);
    if (is_dequantising(call))
        for (size_t i = 0; i < count; i++)
            chunk.reals[i] *= core->state.vector.deq.scale;
    else if (needs_rounding(call))
        lanes->round(&chunk, call->to_dtype, call->rounding, count);
    if (dtype_is_float(call->to_dtype))
        store_results(to, &chunk, call->to_dtype, count);
    else
        store_integers(to, &chunk, call->to_dtype, count);
}

/* Whether a detour through the nearest float changes nothing. */
static bool suits_lanes(const struct optim_vector *call)
{
    if (call->from_dtype == OPTIM_INT32)
        return is_dequantising(call) ||
               (call->to_dtype == OPTIM_FLOAT32 && call->rounding <= OPTIM_ROUND_RINT);
    return call->from_dtype != OPTIM_INT64;
}

/* Between half and int4, by way of int8. The first of two elements is in the low bits. */
static void cast_nibbles(const struct optim_vector *call, uint8_t *to, const uint8_t *from,
                         size_t count)
{
    int8_t bytes[CHUNK_LANES + LANE_GROUP] = {0};

    if (call->from_dtype == OPTIM_INT8) {
        for (size_t i = 0; i < count; i++)
            bytes[i] = (int8_t)(((from[i / 2] >> i % 2 * 4 & 0xf) ^ 8) - 8);
        cast_in_lanes(call, to, (const uint8_t *)bytes, count);
        return;
    }
    cast_in_lanes(call, (uint8_t *)bytes, from, count);
    for (size_t i = 0; i < count && !core->state.vector.wraps_casts; i++)
        bytes[i] = (int8_t)CLAMP(bytes[i], -8, 7);
    for (size_t i = 0; i < count; i += 2)
        to[i / 2] = (uint8_t)((bytes[i] & 0xf) | (bytes[i + 1] & 0xf) << 4);
}

void cast_elements(const struct optim_vector *call, uint8_t *to, const uint8_t *from, size_t count)
{
    if (call->is_int4)
        cast_nibbles(call, to, from, count);
    else if (suits_lanes(call))
        cast_in_lanes(call, to, from, count);
    else
        cast_wide_integers(call, to, from, count);
}

/* Whether a load and a store are all that it takes, and may go in one loop. */
static bool suits_one_loop(const struct optim_vector *call)
{
    return dtype_is_float(call->from_dtype) && !needs_rounding(call) &&
           !core->state.vector.saturates_floats && vector_is_apart(call, call->from[0]);
}

void cast_compute(const struct optim_vector *call)
{
    uint8_t *to = core->ub + call->to->address;
    const uint8_t *from = core->ub + call->from[0]->address;
    size_t count = (size_t)call->count;
    size_t done = suits_one_loop(call) ? count / LANE_GROUP * LANE_GROUP : 0;

    if (done > 0)
        lanes_best()->cast(to, call->to_dtype, from, call->from_dtype, done);
    for (; done < count; done += CHUNK_LANES)
        cast_elements(call, to + done * element_bytes(call->to_dtype),
                      from + done * element_bytes(call->from_dtype),
                      MIN(count - done, CHUNK_LANES));
}
