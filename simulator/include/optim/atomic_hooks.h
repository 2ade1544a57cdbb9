// What -fsanitize=thread turns atomic operations into. Host code that shares a file with kernels
// has them, in std::shared_ptr for one. Part of raw_hooks.h, whose Report they use.
#pragma once

#include <stdint.h>

#define REPORT_UPDATE(at) (Report(at, sizeof *at, false), Report(at, sizeof *at, true))
#define ATOMIC_UPDATE(bits, name, builtin)                                                         \
    uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t *at, uint##bits##_t value, int)     \
    {                                                                                              \
        REPORT_UPDATE(at);                                                                         \
        return builtin(at, value, __ATOMIC_SEQ_CST);                                               \
    }
#define ATOMIC_SWAP(bits, name)                                                                    \
    int __tsan_atomic##bits##_compare_exchange_##name(uint##bits##_t *at, uint##bits##_t *old,     \
                                                      uint##bits##_t value, int, int)              \
    {                                                                                              \
        REPORT_UPDATE(at);                                                                         \
        return __atomic_compare_exchange_n(at, old, value, false, __ATOMIC_SEQ_CST,                \
                                           __ATOMIC_SEQ_CST);                                      \
    }
#define ATOMIC_HOOKS(bits)                                                                         \
    uint##bits##_t __tsan_atomic##bits##_load(const uint##bits##_t *at, int)                       \
    {                                                                                              \
        Report(at, sizeof *at, false);                                                             \
        return __atomic_load_n(at, __ATOMIC_SEQ_CST);                                              \
    }                                                                                              \
    void __tsan_atomic##bits##_store(uint##bits##_t *at, uint##bits##_t value, int)                \
    {                                                                                              \
        Report(at, sizeof *at, true);                                                              \
        __atomic_store_n(at, value, __ATOMIC_SEQ_CST);                                             \
    }                                                                                              \
    uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(                                     \
        uint##bits##_t *at, uint##bits##_t old, uint##bits##_t value, int, int)                    \
    {                                                                                              \
        REPORT_UPDATE(at);                                                                         \
        return __sync_val_compare_and_swap(at, old, value);                                        \
    }                                                                                              \
    ATOMIC_SWAP(bits, strong)                                                                      \
    ATOMIC_SWAP(bits, weak)                                                                        \
    ATOMIC_UPDATE(bits, exchange, __atomic_exchange_n)                                             \
    ATOMIC_UPDATE(bits, fetch_add, __atomic_fetch_add)                                             \
    ATOMIC_UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                             \
    ATOMIC_UPDATE(bits, fetch_and, __atomic_fetch_and)                                             \
    ATOMIC_UPDATE(bits, fetch_or, __atomic_fetch_or)                                               \
    ATOMIC_UPDATE(bits, fetch_xor, __atomic_fetch_xor)

extern "C" {
ATOMIC_HOOKS(8)
ATOMIC_HOOKS(16)
ATOMIC_HOOKS(32)
ATOMIC_HOOKS(64)

void __tsan_atomic_thread_fence(int)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

void __tsan_atomic_signal_fence(int) {}
}
