// Reports the loads and stores that kernel code makes through pointers of its own.
//
// Kernels are compiled with -fsanitize=thread, which calls these functions, and linked with
// --wrap for the mem functions of string.h. This file is compiled once, without either, and linked
// into each kernel library. Its symbols are hidden, so they meet no real sanitizer in the runner.
#include "launch.h"

#include <stddef.h>

namespace
{
// Most accesses are to the kernel's own objects, just above the hook's frame. Neither GM nor UB
// is that near to a stack.
constexpr uintptr_t nearby_stack_bytes = 16 << 10;

__attribute__((always_inline)) inline void Report(const void *address, size_t bytes, bool is_write)
{
    char here;

    if (uintptr_t(address) - uintptr_t(&here) >= nearby_stack_bytes && bytes)
        optim_raw_access(address, bytes, is_write, __builtin_return_address(0));
}
} // namespace

#include "atomic_hooks.h"

#define HOOK(name, bytes, is_write)                                                                \
    void name(const void *address)                                                                 \
    {                                                                                              \
        Report(address, bytes, is_write);                                                          \
    }
#define HOOKS(bytes)                                                                               \
    HOOK(__tsan_read##bytes, bytes, false)                                                         \
    HOOK(__tsan_write##bytes, bytes, true)                                                         \
    HOOK(__tsan_unaligned_read##bytes, bytes, false)                                               \
    HOOK(__tsan_unaligned_write##bytes, bytes, true)

extern "C" {
HOOKS(1)
HOOKS(2)
HOOKS(4)
HOOKS(8)
HOOKS(16)

void __tsan_init() {}
void __tsan_vptr_read(void **) {}
void __tsan_vptr_update(void **, void *) {}

void __tsan_read_range(const void *address, size_t bytes)
{
    Report(address, bytes, false);
}

void __tsan_write_range(const void *address, size_t bytes)
{
    Report(address, bytes, true);
}

void *__real_memmove(void *to, const void *from, size_t bytes);
void *__real_memset(void *to, int byte, size_t bytes);

void *__wrap_memmove(void *to, const void *from, size_t bytes)
{
    Report(from, bytes, false);
    Report(to, bytes, true);
    return __real_memmove(to, from, bytes);
}

void *__wrap_memset(void *to, int byte, size_t bytes)
{
    Report(to, bytes, true);
    return __real_memset(to, byte, bytes);
}

// These two read only as far as they must.
int __wrap_memcmp(const unsigned char *first, const unsigned char *second, size_t bytes)
{
    for (size_t at = 0; at < bytes; at++) {
        Report(first + at, 1, false);
        Report(second + at, 1, false);
        if (first[at] != second[at])
            return first[at] - second[at];
    }
    return 0;
}

const void *__wrap_memchr(const unsigned char *from, int byte, size_t bytes)
{
    for (size_t at = 0; at < bytes; at++) {
        Report(from + at, 1, false);
        if (from[at] == (unsigned char)byte)
            return from + at;
    }
    return nullptr;
}

// Newer versions of clang call the __tsan_ names.
void *__wrap_memcpy(void *, const void *, size_t) __attribute__((alias("__wrap_memmove")));
void *__tsan_memcpy(void *, const void *, size_t) __attribute__((alias("__wrap_memmove")));
void *__tsan_memmove(void *, const void *, size_t) __attribute__((alias("__wrap_memmove")));
void *__tsan_memset(void *, int, size_t) __attribute__((alias("__wrap_memset")));
}
