/* See defined_bytes.h. */
#include "simulator/faults/defined_bytes.h"

static uint32_t clamped(uint64_t address)
{
    return (uint32_t)MIN(address, MAPPED_BYTES);
}

static uint32_t words_up_to(uint32_t address)
{
    return (address + 63) / 64;
}

/* Where, from `from` on, the first word starts that is not whole; `to` if there is none. */
static uint32_t skip_whole_words(const struct defined_bytes *map, uint32_t from, uint32_t to)
{
    uint32_t word = bits_next(map->whole_words, from / 64, words_up_to(to), false);

    return CLAMP(word * 64, from, MAX(from, to));
}

void defined_bytes_set(struct defined_bytes *map, uint64_t from, uint64_t to)
{
    uint32_t end = clamped(to);
    uint32_t start = skip_whole_words(map, clamped(from), end);

    if (start >= end)
        return;
    bits_fill(map->bytes, start, end, true);
    bits_fill(map->whole_words, start / 64, words_up_to(end), true);
    bits_put(map->whole_words, start / 64, map->bytes[start / 64] == UINT64_MAX);
    bits_put(map->whole_words, (end - 1) / 64, map->bytes[(end - 1) / 64] == UINT64_MAX);
}

void defined_bytes_spoil(struct defined_bytes *map, uint64_t from, uint64_t to, uint8_t origin)
{
    uint32_t start = clamped(from);
    uint32_t end = clamped(to);

    if (start >= end)
        return;
    bits_fill(map->bytes, start, end, false);
    bits_fill(map->whole_words, start / 64, words_up_to(end), false);
    for (uint32_t block = start / CHIP_BLOCK_BYTES; block <= (end - 1) / CHIP_BLOCK_BYTES; block++)
        map->origins[block] = origin;
}

bool defined_bytes_find_gap(const struct defined_bytes *map, uint64_t *from, uint64_t *to)
{
    uint32_t end = clamped(*to);
    uint32_t start = bits_next(map->bytes, skip_whole_words(map, clamped(*from), end), end, false);

    if (start >= end)
        return false;
    *from = start;
    *to = bits_next(map->bytes, start, end, true);
    return true;
}

uint8_t defined_bytes_origin(const struct defined_bytes *map, uint64_t address)
{
    return map->origins[address / CHIP_BLOCK_BYTES];
}
