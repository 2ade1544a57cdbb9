/* int4b_t. One takes a byte as a scalar, and half a byte in a tensor, the lower half first. */
#pragma once

#include <stdint.h>
#include <type_traits>

namespace optim
{
struct Int4 {
    Int4() = default;
    constexpr Int4(int value) : storage(value & 0xf) {}

    constexpr operator int8_t() const { return static_cast<int8_t>((storage ^ 8) - 8); }

    uint8_t storage;
};

template <class T>
constexpr bool is_int4 = std::is_same_v<std::remove_cv_t<T>, Int4>;

template <class T>
constexpr uint64_t bytes_of(uint64_t count)
{
    return is_int4<T> ? count / 2 : count * sizeof(T);
}

/* The element of that index, out of the byte that holds it, and the byte with it replaced. */
constexpr Int4 nibble_of(uint8_t pair, uint64_t index)
{
    return pair >> index % 2 * 4;
}

constexpr uint8_t with_nibble(uint8_t pair, uint64_t index, Int4 value)
{
    return index % 2 ? (pair & 0x0f) | value.storage << 4 : (pair & 0xf0) | value.storage;
}
} // namespace optim

namespace AscendC
{
using int4b_t = optim::Int4;

template <class T>
struct SizeOfBits : std::integral_constant<uint32_t, optim::bytes_of<T>(8)> {
};
} // namespace AscendC
