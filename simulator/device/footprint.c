/* See footprint.h. */
#include "simulator/device/footprint.h"

#include "simulator/device/walk.h"

static uint64_t unit_count(const struct footprint *footprint)
{
    return ((footprint->end - 1 - footprint->start) >> footprint->unit_shift) + 1;
}

struct footprint footprint_over(uint64_t start, uint64_t end, uint32_t unit)
{
    struct footprint footprint = {start, end, __builtin_ctz(unit), NULL};

    g_assert(start < end);
    footprint.words = g_new0(uint64_t, unit_count(&footprint) / 64 + 1);
    return footprint;
}

void footprint_clear(struct footprint *footprint)
{
    g_clear_pointer(&footprint->words, g_free);
}

/* The first unit from `unit` on that is, or is not, in the footprint; else their number. */
static uint64_t next_unit(const struct footprint *footprint, uint64_t unit, bool is_in)
{
    for (; unit < unit_count(footprint); unit = (unit | 63) + 1) {
        uint64_t word = footprint->words[unit / 64];
        uint64_t rest = (is_in ? word : ~word) >> unit % 64;

        if (rest)
            return unit + (uint64_t)__builtin_ctzll(rest);
    }
    return unit_count(footprint);
}

/* Runs of one length at a steady pitch make one span. */
static bool join_run(struct span *span, uint64_t address, uint64_t bytes)
{
    if (span->count == 0 || span->bytes != bytes)
        return false;
    if (span->count == 1)
        span->pitch = address - span->address;
    if (address != span->address + span->count * span->pitch)
        return false;
    span->count++;
    return true;
}

void footprint_emit_reads(const struct footprint *footprint, struct event instruction)
{
    struct span *span = &instruction.spans[0];

    instruction.span_count = 1;
    span->count = 0;
    for (uint64_t first = next_unit(footprint, 0, true); first < unit_count(footprint);) {
        uint64_t end = next_unit(footprint, first, false);
        uint64_t address = footprint->start + (first << footprint->unit_shift);
        uint64_t bytes = (end - first) << footprint->unit_shift;

        if (!join_run(span, address, bytes)) {
            if (span->count > 0)
                event_emit_access(&instruction);
            *span = ub_span(address, bytes, false);
        }
        first = next_unit(footprint, end, true);
    }
    if (span->count > 0)
        event_emit_access(&instruction);
}
