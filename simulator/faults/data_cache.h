/* The scalar unit's data cache, which copies and other cores pass by. */
#pragma once

#include "simulator/device/event.h"
#include "simulator/observe/address_map.h"

/* The cache is written back and emptied when a kernel ends. */
void data_cache_clear(void);
/* Any event of a launch but an instruction or a scalar access. */
void data_cache_follow(const struct event *event);
/* A copy, or an uncached scalar access. `span` is its side in GM. */
void data_cache_copy(const struct event *event, const struct span *span);

/* Both are the width of a mask. */
enum { CACHE_PAGE_LINES = 64, CACHE_PAGE_BYTES = CHIP_CACHE_LINE_BYTES * CACHE_PAGE_LINES };

struct dirty_line {
    uint64_t bytes;            /* a bit for each */
    const struct event *store; /* the latest */
};

/* What one core's cache holds of a page. */
struct cache_view {
    uint64_t epoch;           /* the rest is void unless this is still that of its seat */
    uint64_t cached;          /* a bit for each line */
    struct dirty_line *dirty; /* both are NULL while no line is */
    struct stale_line *stale;
    struct cache_view *next; /* another core's */
    int seat;
};

extern struct address_map cache_views; /* the first of each page */
extern uint64_t cache_epoch;           /* of the running block */

void data_cache_check_scalar(const struct event *event);

/* An access to a line that is cached, and that nothing else has written, only needs recording. */
SCALAR_PATH void data_cache_scalar(const struct event *event, const struct span *span)
{
    const struct cache_view *view =
        address_map_at(&cache_views, span->address / CACHE_PAGE_BYTES, sizeof *view);
    uint64_t line = span->address / CHIP_CACHE_LINE_BYTES % CACHE_PAGE_LINES;
    uint64_t start = span->address % CHIP_CACHE_LINE_BYTES;

    if (G_UNLIKELY(view->epoch != cache_epoch || !(view->cached >> line & 1) || view->stale ||
                   start + span->bytes > CHIP_CACHE_LINE_BYTES ||
                   (span->is_write && (!view->dirty || view->next)))) {
        data_cache_check_scalar(event);
    } else if (span->is_write) {
        view->dirty[line].bytes |= UINT64_MAX >> (CHIP_CACHE_LINE_BYTES - span->bytes) << start;
        view->dirty[line].store = event;
    }
}
