/* The switches that say whether results which overflow saturate. */
#pragma once

#include "language.h"
#include "vector_abi.h"

namespace AscendC
{
enum class SaturationMode : uint8_t {
    FLOAT = OPTIM_SATURATE_FLOATS,
    FLOAT8 = OPTIM_SATURATE_FLOAT8,
    INT = OPTIM_SATURATE_INTEGERS,
    CAST = OPTIM_SATURATE_CASTS,
};

template <SaturationMode mode>
inline void SetSaturationFlag(bool is_on, optim::Here at = optim::Here())
{
    static_assert(mode != SaturationMode::FLOAT8, "A2 chips have no 8-bit floats");
    optim_set_saturation(static_cast<optim_saturation>(mode), is_on, at);
}

template <SaturationMode mode>
inline bool GetSaturationFlag()
{
    return optim_saturates(static_cast<optim_saturation>(mode));
}

/* Of the control register, the reference describes only this bit for A2. While it is set, floats
 * do not saturate. */
#define OPTIM_CHECK_CONTROL_BITS(name)                                                             \
    OPTIM_UNSUPPORTED_UNLESS(first == 48 && last == 48, #name " of other bits than 48")

template <int8_t first, int8_t last>
inline void SetCtrlSpr(int64_t value, optim::Here at = optim::Here())
{
    OPTIM_CHECK_CONTROL_BITS(SetCtrlSpr);
    optim_set_saturation(OPTIM_SATURATE_FLOATS, value == 0, at);
}

template <int8_t first, int8_t last>
inline int64_t GetCtrlSpr()
{
    OPTIM_CHECK_CONTROL_BITS(GetCtrlSpr);
    return !optim_saturates(OPTIM_SATURATE_FLOATS);
}

template <int8_t first, int8_t last>
inline void ResetCtrlSpr(optim::Here at = optim::Here())
{
    SetCtrlSpr<first, last>(1, at);
}
} // namespace AscendC
