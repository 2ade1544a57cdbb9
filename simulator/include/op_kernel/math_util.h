/* Integer division for kernels, from the vendor's base library of operators. A divisor of 0 is
 * taken as no division. */
#pragma once

namespace Ops::Base
{
template <class T>
constexpr T FloorDiv(T value, T divisor)
{
    return divisor ? value / divisor : value;
}

template <class T>
constexpr T CeilDiv(T value, T divisor)
{
    return divisor ? (value + divisor - 1) / divisor : value;
}

template <class T>
constexpr T FloorAlign(T value, T unit)
{
    return FloorDiv(value, unit) * unit;
}

template <class T>
constexpr T CeilAlign(T value, T unit)
{
    return CeilDiv(value, unit) * unit;
}
} // namespace Ops::Base
