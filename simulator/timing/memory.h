/* The chip's memory system: what L2 holds, the traffic that reaches it and HBM, and the data
 * cache of the running core's scalar unit.
 *
 * Nothing here looks at an address above its 512 B line, to which every allocation is aligned,
 * so no figure depends on where the tensors lie. */
#pragma once

#include "base/chip.h"
#include "simulator/device/event.h"

/* What one copy costs its pipe. */
struct transfer {
    double cycles;
    bool missed; /* some of it came from HBM */
};

/* Starts with a cold L2. */
void memory_begin(const struct chip *chip);
void memory_end(void);

/* What follows is one of `side_by_side` blocks that fill L2 at the same time. Its data
 * cache starts empty, also where it only resumes. */
void memory_begin_block(int side_by_side);

struct transfer memory_copy(const struct span *span);
/* The cycles of one scalar access. */
double memory_scalar(const struct span *span);
double memory_scalar_uncached(const struct span *span);
/* And those of DataCacheCleanAndInvalid. */
double memory_clean_line(uint64_t address);
double memory_clean_cache(void);
/* Traffic of a library kernel, which is taken to move whole lines well. */
void memory_stream(const struct span *span);

/* The time that the traffic since the last call takes at the chip's bandwidth. */
double memory_take_us(void);

void memory_note_result(const struct span *span);
double memory_floor_us(void);

enum { SCALAR_SETS = 8 };
/* For each set of the data cache: the last line that was read, and the last that was stored to. */
extern uint64_t newest_scalar_lines[SCALAR_SETS][2];

/* Whether memory_scalar would find a hit, and have nothing to note: a line that is used again
 * before any other of its set stays cached. */
static inline bool memory_is_plain_hit(const struct span *span)
{
    uint64_t line = span->address / CHIP_CACHE_LINE_BYTES;

    return newest_scalar_lines[line % SCALAR_SETS][span->is_write] == line &&
           span->address % CHIP_CACHE_LINE_BYTES + span->bytes <= CHIP_CACHE_LINE_BYTES;
}
