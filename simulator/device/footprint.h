/* Which elements of a stretch of UB an instruction touches, where its data decide that. */
#pragma once

#include "simulator/device/core.h"

struct footprint {
    uint64_t start;
    uint64_t end;
    int unit_shift;
    uint64_t *words; /* a bit for each unit */
};

/* `unit` is a power of two. Nothing may stop the launch before the footprint is cleared. */
struct footprint footprint_over(uint64_t start, uint64_t end, uint32_t unit);
void footprint_clear(struct footprint *footprint);
typedef struct footprint Footprint; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Footprint, footprint_clear)

/* These take an address within the stretch. */
static inline void footprint_add(struct footprint *footprint, uint64_t address)
{
    uint64_t unit = (address - footprint->start) >> footprint->unit_shift;

    footprint->words[unit / 64] |= (uint64_t)1 << unit % 64;
}

static inline bool footprint_has(const struct footprint *footprint, uint64_t address)
{
    uint64_t unit = (address - footprint->start) >> footprint->unit_shift;

    return footprint->words[unit / 64] >> unit % 64 & 1;
}

/* Tells the fault checks that the instruction reads just these units. */
void footprint_emit_reads(const struct footprint *footprint, struct event instruction);
