/* The geometry of an event's spans. */
#pragma once

#include "base/chip.h"
#include "simulator/device/event.h"

/* The unit of UB addresses and of DataCopy lengths. */
static inline uint64_t span_bytes(const struct span *span)
{
    return span->bytes * span->count;
}

/* From its first byte to the end of its last run. */
static inline uint64_t span_extent(const struct span *span)
{
    return span->count ? (span->count - 1) * span->pitch + span->bytes : 0;
}

/* One past its last byte. */
static inline uint64_t span_end(const struct span *span)
{
    return span->address + span_extent(span);
}

/* Whether their extents have a byte in common. */
static inline bool spans_meet(const struct span *a, const struct span *b)
{
    return a->address < span_end(b) && b->address < span_end(a);
}

/* The same bytes, as one run if there is no gap between the runs, and as none if it is empty. */
static inline struct span span_joined(const struct span *span)
{
    struct span joined = *span;

    if (span_bytes(span) == 0) {
        joined.count = 0;
    } else if (span->pitch <= span->bytes) {
        joined.bytes = span_extent(span);
        joined.count = 1;
    }
    return joined;
}

/* The event's first span in `space`, or NULL. */
static inline const struct span *span_in(const struct event *event, enum space space)
{
    for (int i = 0; i < event->span_count; i++)
        if (event->spans[i].space == space)
            return &event->spans[i];
    return NULL;
}
