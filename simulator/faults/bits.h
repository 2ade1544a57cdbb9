/* Ranges of bits in an array of words. Every range is [from, to). */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline bool bits_test(const uint64_t *words, uint32_t bit)
{
    return words[bit / 64] >> bit % 64 & 1;
}

static inline void bits_put(uint64_t *words, uint32_t bit, bool value)
{
    words[bit / 64] = (words[bit / 64] & ~(UINT64_C(1) << bit % 64)) | (uint64_t)value << bit % 64;
}

static inline void bits_fill(uint64_t *words, uint32_t from, uint32_t to, bool value)
{
    while (from < to) {
        if (from % 64 == 0 && to - from >= 8 * 64) {
            memset(&words[from / 64], value ? UINT8_MAX : 0, (to - from) / 64 * sizeof *words);
            from = to / 64 * 64;
            continue;
        }

        uint32_t count = MIN(to - from, 64 - from % 64);
        uint64_t mask = UINT64_MAX >> (64 - count) << from % 64;

        words[from / 64] = value ? words[from / 64] | mask : words[from / 64] & ~mask;
        from += count;
    }
}

/* The first bit in the range that has `value`, or `to`. */
static inline uint32_t bits_next(const uint64_t *words, uint32_t from, uint32_t to, bool value)
{
    for (; from < to; from = (from / 64 + 1) * 64) {
        uint64_t word = (value ? words[from / 64] : ~words[from / 64]) >> from % 64;

        if (word)
            return MIN(to, from + (uint32_t)__builtin_ctzll(word));
    }
    return to;
}

/* The last set bit at or before `bit`. There must be one. */
static inline uint32_t bits_previous(const uint64_t *words, uint32_t bit)
{
    while (!(words[bit / 64] << (63 - bit % 64)))
        bit = bit / 64 * 64 - 1;
    return bit - (uint32_t)__builtin_clzll(words[bit / 64] << (63 - bit % 64));
}
