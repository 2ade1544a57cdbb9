/* The scalar unit's own conversions of a float. */
#include "simulator/device/core.h"
#include "simulator/device/element.h"

#include <math.h>

/* Towards zero, and then to an odd last bit if anything was lost. */
static uint16_t to_odd_half(float value)
{
    uint16_t nearest = optim_float16_narrow(value);
    float widened = optim_float16_widen(nearest);

    if (widened == value || isnan(value))
        return nearest;
    return (uint16_t)((nearest - (fabsf(widened) > fabsf(value))) | 1);
}

static int32_t to_int32(float value, int mode)
{
    double whole = mode == OPTIM_ROUND_FLOOR   ? floorf(value)
                   : mode == OPTIM_ROUND_CEIL  ? ceilf(value)
                   : mode == OPTIM_ROUND_ROUND ? roundf(value)
                                               : rintf(value);

    return isnan(value) ? 0 : (int32_t)CLAMP(whole, INT32_MIN, INT32_MAX);
}

uint64_t optim_cast_scalar(float value, enum optim_dtype to, int mode)
{
    return to == OPTIM_FLOAT16 ? to_odd_half(value) : (uint32_t)to_int32(value, mode);
}
