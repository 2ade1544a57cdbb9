/* See hollow.h. */
#include "simulator/device/hollow.h"

#include "simulator/device/allocation.h"
#include "simulator/device/machine.h"
#include "simulator/observe/spans.h"

#include <stdlib.h>

/* Known data is only kept in case it steers. So that a kernel which makes all its data from
 * constants is quick too, a block works on only so many bytes of it, besides small operands. */
enum { BLOCK_ALLOWANCE = 512 << 10, SMALL_OPERAND = 128 };

bool hollow_is_on;

/* A span's memory, and the offset of its first byte there. That may have wrapped around. */
struct place {
    struct byte_set *known;
    size_t offset;
};

static struct place place_of(const struct span *span)
{
    static struct byte_set nowhere;

    if (span->space == SPACE_UB)
        return (struct place){&core->known, span->address};

    struct allocation *allocation = allocation_at((const void *)span->address);

    return allocation
               ? (struct place){&allocation->known, span->address - (uintptr_t)allocation->base}
               : (struct place){&nowhere, 0};
}

static struct span gm_span(const void *address, size_t bytes)
{
    return (struct span){SPACE_GM, .address = (uintptr_t)address, .bytes = bytes, .count = 1};
}

void hollow_give_up(void)
{
    machine_settings()->on_data_needed();
    abort();
}

void hollow_begin_block(void)
{
    byte_set_clear(&core->known);
    core->known = byte_set_new(core->ub_bytes);
    core->state.known_work = 0;
}

bool hollow_knows(const struct span *span)
{
    if (!hollow_is_on)
        return true;

    struct place place = place_of(span);
    struct span runs = span_joined(span);

    if (runs.count > 0 && (!place.known->was_added_to || place.offset >= place.known->bytes))
        return false;
    for (size_t at = place.offset; runs.count-- > 0; at += runs.pitch)
        if (byte_set_first_out(place.known, at, at + runs.bytes) < at + runs.bytes)
            return false;
    return true;
}

void hollow_require(const struct span *span)
{
    if (!hollow_knows(span))
        hollow_give_up();
}

void hollow_require_gm(const void *address, size_t bytes)
{
    struct span span = gm_span(address, bytes);

    hollow_require(&span);
}

void hollow_require_ub(uint64_t address, uint64_t bytes)
{
    hollow_require(&(struct span){SPACE_UB, .address = address, .bytes = bytes, .count = 1});
}

void hollow_learn(const struct span *span)
{
    if (!hollow_is_on)
        return;

    struct place place = place_of(span);
    struct span runs = span_joined(span);

    for (size_t at = place.offset; runs.count-- > 0; at += runs.pitch)
        byte_set_add(place.known, at, at + runs.bytes);
}

void hollow_forget(const struct span *span)
{
    struct place place = place_of(span);
    size_t end = place.offset + span_extent(span);

    if (!place.known->was_added_to)
        return;
    if (end < place.offset) { /* it starts before its tensor */
        byte_set_remove(place.known, 0, end);
        return;
    }
    if (byte_set_first_in(place.known, place.offset, end) == end)
        return;

    struct span runs = span_joined(span);

    for (size_t at = place.offset; runs.count-- > 0; at += runs.pitch)
        byte_set_remove(place.known, at, at + runs.bytes);
}

void hollow_mark_gm(const void *address, size_t bytes, bool is_known)
{
    struct span span = gm_span(address, bytes);

    if (hollow_is_on)
        (is_known ? hollow_learn : hollow_forget)(&span);
}

bool hollow_lacks_data(const struct event *instruction)
{
    uint64_t bytes = span_bytes(&instruction->spans[0]);

    if (bytes > SMALL_OPERAND && core->state.known_work + bytes > BLOCK_ALLOWANCE)
        return true;
    for (int i = 0; i < instruction->span_count; i++)
        if (!instruction->spans[i].is_write && !hollow_knows(&instruction->spans[i]))
            return true;
    core->state.known_work += bytes;
    return false;
}

void hollow_observe(const struct event *event)
{
    if (event->kind == EVENT_SCALAR)
        (event->spans[0].is_write ? hollow_learn : hollow_require)(&event->spans[0]);
    for (int i = 0; event->kind == EVENT_INSTRUCTION && i < event->span_count; i++)
        if (event->spans[i].is_write)
            hollow_forget(&event->spans[i]);
}
