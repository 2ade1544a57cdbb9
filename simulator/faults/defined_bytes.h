/* Which bytes of one core's UB hold a value, and for the others, where they came from. */
#pragma once

#include "base/chip.h"
#include "simulator/faults/bits.h"

/* Origins are the caller's numbers. This one is for bytes that nothing has touched. */
enum { ORIGIN_UNTOUCHED = 0 };

enum { MAPPED_BYTES = 256 << 10, MAPPED_WORDS = MAPPED_BYTES / 64 };

/* All zero is a UB that nothing has touched. */
struct defined_bytes {
    uint64_t bytes[MAPPED_WORDS];
    /* A bit for each word above that is all set. After a kernel's first tile nearly every range is
     * answered from here. */
    uint64_t whole_words[MAPPED_WORDS / 64];
    uint8_t origins[MAPPED_BYTES / CHIP_BLOCK_BYTES];
};

/* Whether the range lies within 64 B that are all defined. */
static inline bool defined_bytes_all_around(const struct defined_bytes *map, uint64_t address,
                                            uint64_t bytes)
{
    return address < MAPPED_BYTES && address % 64 + bytes <= 64 &&
           bits_test(map->whole_words, (uint32_t)(address / 64));
}

/* Ranges are [from, to). What lies outside any chip's UB counts as defined. */
void defined_bytes_set(struct defined_bytes *map, uint64_t from, uint64_t to);
void defined_bytes_spoil(struct defined_bytes *map, uint64_t from, uint64_t to, uint8_t origin);

/* Narrows the range to its first run of undefined bytes, if it has one. */
bool defined_bytes_find_gap(const struct defined_bytes *map, uint64_t *from, uint64_t *to);
/* That of an undefined byte. Bytes that share a 32 B block share the latest one. */
uint8_t defined_bytes_origin(const struct defined_bytes *map, uint64_t address);
