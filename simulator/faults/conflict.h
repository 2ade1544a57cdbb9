/* Two accesses to the same memory that nothing orders: how grave that is, and how it is told. */
#pragma once

#include "simulator/device/event.h"
#include "simulator/faults/order.h"
#include "simulator/observe/spans.h"

/* An API call that read or wrote memory. */
struct actor {
    struct optim_site site;
    const char *api;
    enum pipe pipe;
    bool is_write;
    bool is_atomic;
    bool is_cached; /* it went through the scalar unit's data cache */
    uint64_t in_gm; /* an address in the tensor that the call used; 0 if it stayed in UB */
};

static inline struct actor actor_of(const struct event *event, const struct span *span)
{
    const struct span *gm = span_in(event, SPACE_GM);

    return (struct actor){event->site,
                          event->api,
                          event->kind == EVENT_SCALAR ? PIPE_SCALAR : event->pipe,
                          span->is_write,
                          event->is_atomic,
                          event->kind == EVENT_SCALAR && !event->is_uncached,
                          gm ? gm->address : 0};
}

enum conflict_kind {
    CONFLICT_PIPES_IN_UB,
    CONFLICT_PIPES_IN_GM,
    CONFLICT_CORES,
    CONFLICT_UNFINISHED_STORE, /* the cores wait for each other, but not for that store */
    CONFLICT_STALE_LINE,       /* another core has written what this one's cache holds */
    CONFLICT_CACHE_LINE,       /* other bytes of one line, which a scalar store writes back whole */
    CONFLICT_CACHED_BYTES, /* a copy passes by what the scalar unit's cache holds of the bytes */
    CONFLICT_CACHED_NEIGHBOURS, /* a copy and a scalar store of one core share a line */
};

struct conflict {
    enum conflict_kind kind;
    struct actor now;
    struct actor earlier;
    int block;
    int earlier_block; /* between cores; may be SEVERAL_BLOCKS */
    bool in_read_tail; /* only in what a read may have added to reach a whole 32 B block */
};

void conflict_report(const struct conflict *conflict);

/* For a conflict over GM. If `now` is a write, it is harmless where it changes nothing, and that
 * shows only once the device has made it: the report waits for conflicts_settle(). */
void conflict_report_gm(const struct conflict *conflict, uint64_t address, uint64_t bytes);
/* Call before the next event, if any is waiting. */
void conflicts_settle(void);
extern bool conflicts_are_waiting;
/* Drops what is waiting, and forgets what was told. */
void conflicts_clear(void);
