/* The 512 B lines of GM, and masks with a bit for each 32 B piece of one. */
#pragma once

#include "base/chip.h"

enum { GM_LINE_BYTES = 512, WHOLE_LINE = UINT16_MAX };

/* The pieces that bytes [from, to) of a line lie in. */
static inline uint16_t line_pieces(uint64_t from, uint64_t to)
{
    return (uint16_t)((1U << ((to + CHIP_BLOCK_BYTES - 1) / CHIP_BLOCK_BYTES)) -
                      (1U << (from / CHIP_BLOCK_BYTES)));
}

/* Those that they fill. */
static inline uint16_t line_whole_pieces(uint64_t from, uint64_t to)
{
    return line_pieces(0, to - to % CHIP_BLOCK_BYTES) & (uint16_t)~line_pieces(0, from);
}

static inline uint64_t line_piece_bytes(unsigned mask)
{
    /* Not the built-in count of bits, which is a call on a plain x86-64. */
    uint64_t bytes = 0;

    if (mask == WHOLE_LINE)
        return GM_LINE_BYTES;
    for (; mask; mask &= mask - 1)
        bytes += CHIP_BLOCK_BYTES;
    return bytes;
}
