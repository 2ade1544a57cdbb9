// What comes before every kernel source. It is precompiled.
#pragma once

#include <stddef.h>

extern "C" void *__wrap_memcpy(void *to, const void *from, size_t bytes);
extern "C" void *__wrap_memset(void *to, int byte, size_t bytes);
extern "C" int __wrap_memcmp(const void *first, const void *second, size_t bytes);
extern "C" void *__wrap_memchr(const void *from, int byte, size_t bytes);

namespace optim
{
// g++ expands these built-ins where no hook sees them, unless they are as wide as a register.
constexpr bool IsRegisterSize(size_t bytes)
{
    return bytes <= 8 && (bytes & (bytes - 1)) == 0;
}

__attribute__((always_inline)) inline void *SeenCopy(void *to, const void *from, size_t bytes)
{
    return __builtin_constant_p(bytes) && IsRegisterSize(bytes) ? __builtin_memcpy(to, from, bytes)
                                                                : __wrap_memcpy(to, from, bytes);
}
} // namespace optim

#define __builtin_memcpy ::optim::SeenCopy
#define __builtin_memmove ::__wrap_memcpy
#define __builtin_memset ::__wrap_memset
#define __builtin_memcmp ::__wrap_memcmp
#define __builtin_memchr ::__wrap_memchr

#include "../kernel_operator.h"
#include "knobs.h"
