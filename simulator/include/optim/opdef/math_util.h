/* Ops::Base: rounding for tiling functions. A divisor of 0 crashes none of them. */
#pragma once

#include "../opdef.h"

namespace Ops::Base
{
template <class T>
T FloorDiv(T value, T divisor)
{
    return divisor ? value / divisor : value;
}

template <class T>
T CeilDiv(T value, T divisor)
{
    if (!divisor)
        return value;
    return value / divisor + (value % divisor != 0 && (value < 0) == (divisor < 0));
}

template <class T>
T FloorAlign(T value, T unit)
{
    return unit ? value / unit * unit : 0;
}

template <class T>
T CeilAlign(T value, T unit)
{
    return CeilDiv(value, unit) * unit;
}

template <class T>
bool IsFloatEqual(T a, T b)
{
    return std::fabs(a - b) <= std::numeric_limits<T>::epsilon();
}
} // namespace Ops::Base
