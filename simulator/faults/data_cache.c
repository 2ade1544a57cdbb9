/* A line is cached from the first scalar access until it is cleaned, or the block ends. The card
 * may evict it sooner, but promises nothing. A byte of a cached line is dirty if a scalar store has
 * changed it in the cache only, and stale if a copy or another core has changed it in GM only. */
#include "simulator/faults/data_cache.h"

#include "simulator/faults/conflict.h"
#include "simulator/faults/hazards.h"

enum { LINE_BYTES = CHIP_CACHE_LINE_BYTES };

struct stale_line {
    uint64_t bytes;
    struct actor writer; /* the latest */
    int block;           /* its */
};

struct address_map cache_views;
uint64_t cache_epoch;

static struct cache {
    uint64_t epoch;    /* 0 if the seat is free */
    GPtrArray *tables; /* owns the lines of its views */
} caches[SEAT_LIMIT];

static struct {
    uint64_t epochs;
    GPtrArray *further_views; /* owns those that are not the first of their page */
    int seat;
    int block;
    bool is_used;     /* some line has been cached, by this block or one that has not ended */
    bool has_waiters; /* a second seat has been taken */
} launch;

static void empty(struct cache *cache, uint64_t epoch)
{
    g_clear_pointer(&cache->tables, g_ptr_array_unref);
    cache->epoch = epoch;
}

void data_cache_clear(void)
{
    for (int seat = 0; seat < SEAT_LIMIT; seat++)
        empty(&caches[seat], 0);
    address_map_clear(&cache_views);
    g_clear_pointer(&launch.further_views, g_ptr_array_unref);
    launch.has_waiters = launch.is_used = false;
}

static void *keep(GPtrArray **owner, void *memory)
{
    if (!*owner)
        *owner = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(*owner, memory);
    return memory;
}

static bool is_live(const struct cache_view *view)
{
    return view->epoch && view->epoch == caches[view->seat].epoch;
}

static struct cache_view *first_view(uint64_t address)
{
    return address_map_at(&cache_views, address / CACHE_PAGE_BYTES, sizeof(struct cache_view));
}

static void exchange(struct cache_view *a, struct cache_view *b)
{
    struct cache_view old_a = *a;
    struct cache_view *after_b = b->next;

    *a = *b;
    a->next = old_a.next;
    *b = old_a;
    b->next = after_b;
}

/* The running core's, which this makes the first of its page. */
static struct cache_view *own_view(uint64_t address)
{
    struct cache_view *first = first_view(address);
    struct cache_view *spare = NULL;

    g_assert(first);
    for (struct cache_view *view = first; view; view = view->next) {
        if (view->epoch == cache_epoch) {
            if (view != first)
                exchange(first, view);
            return first;
        }
        if (!spare && !is_live(view))
            spare = view;
    }
    if (!spare) {
        spare = keep(&launch.further_views, g_new0(struct cache_view, 1));
        spare->next = first->next;
        first->next = spare;
    }
    *spare = (struct cache_view){.epoch = cache_epoch, .next = spare->next, .seat = launch.seat};
    if (spare != first)
        exchange(first, spare);
    return first;
}

static uint64_t line_of(uint64_t address)
{
    return address / LINE_BYTES % CACHE_PAGE_LINES;
}

static bool holds(const struct cache_view *view, uint64_t address)
{
    return view->cached >> line_of(address) & 1;
}

static uint64_t next_multiple(uint64_t address, uint64_t unit)
{
    return (address / unit + 1) * unit;
}

/* The bytes from `start` up to `end`, or up to the end of its line. */
static uint64_t byte_mask(uint64_t start, uint64_t end)
{
    return UINT64_MAX >> (LINE_BYTES - MIN(end - start, LINE_BYTES)) << start % LINE_BYTES;
}

static void make_stale(struct cache_view *view, const struct actor *writer, uint64_t start,
                       uint64_t end)
{
    if (!view->stale)
        view->stale = keep(&caches[view->seat].tables, g_new0(struct stale_line, CACHE_PAGE_LINES));

    struct stale_line *line = &view->stale[line_of(start)];

    *line = (struct stale_line){line->bytes | byte_mask(start, end), *writer, launch.block};
}

/* A line that is fetched while a copy to it is under way may come without the copy's bytes. */
static void miss_bytes(const struct actor *copy, uint64_t start, uint64_t end)
{
    make_stale(own_view(start), copy, start, end);
}

static void fetch(struct cache_view *view, uint64_t address)
{
    uint64_t start = address / LINE_BYTES * LINE_BYTES;

    view->cached |= UINT64_C(1) << line_of(address);
    launch.is_used = true;
    hazards_each_running_store(start, start + LINE_BYTES, miss_bytes);
}

static void check_stale(const struct event *event, struct stale_line *line, uint64_t mask)
{
    const struct span *span = &event->spans[0];

    if (!(span->is_write ? line->bytes : line->bytes & mask))
        return;

    enum conflict_kind kind = line->block != launch.block ? CONFLICT_STALE_LINE
                              : span->is_write            ? CONFLICT_CACHED_NEIGHBOURS
                                                          : CONFLICT_CACHED_BYTES;

    conflict_report(&(struct conflict){kind, actor_of(event, span), line->writer, launch.block,
                                       line->block, false});
    if (span->is_write)
        line->bytes &= ~mask;
}

static void store(const struct event *event, struct cache_view *view, uint64_t at, uint64_t end)
{
    if (!view->dirty)
        view->dirty = keep(&caches[view->seat].tables, g_new0(struct dirty_line, CACHE_PAGE_LINES));
    view->dirty[line_of(at)].bytes |= byte_mask(at, end);
    view->dirty[line_of(at)].store = event;
    for (struct cache_view *other = view->next; other; other = other->next)
        if (is_live(other) && holds(other, at)) {
            struct actor writer = actor_of(event, &event->spans[0]);

            make_stale(other, &writer, at, end);
        }
}

void data_cache_check_scalar(const struct event *event)
{
    const struct span *span = &event->spans[0];
    uint64_t end = span->address + span->bytes;

    for (uint64_t at = span->address; at < end; at = next_multiple(at, LINE_BYTES)) {
        struct cache_view *view = own_view(at);

        if (!holds(view, at))
            fetch(view, at);
        if (view->stale)
            check_stale(event, &view->stale[line_of(at)], byte_mask(at, end));
        if (span->is_write)
            store(event, view, at, end);
    }
}

/* The part of a copy's run, which ends at `end`, that lies in the dirty line of `at`. */
static void check_dirty(const struct event *event, const struct span *span,
                        const struct dirty_line *line, uint64_t at, uint64_t end)
{
    uint64_t met = line->bytes & byte_mask(at, end);
    uint64_t base = at / LINE_BYTES * LINE_BYTES;
    struct conflict conflict = {met ? CONFLICT_CACHED_BYTES : CONFLICT_CACHED_NEIGHBOURS,
                                actor_of(event, span), actor_of(line->store, line->store->spans),
                                .block = launch.block};

    conflict.earlier.in_gm = at; /* the store's event has moved on */
    if (met) {
        uint64_t first = base + (uint64_t)__builtin_ctzll(met);

        conflict.in_read_tail = !span->is_write && span->bytes % CHIP_BLOCK_BYTES == 0 &&
                                end - first < CHIP_BLOCK_BYTES;
        conflict_report_gm(&conflict, first,
                           base + LINE_BYTES - (uint64_t)__builtin_clzll(met) - first);
    } else if (span->is_write) {
        conflict_report(&conflict);
    }
}

/* What another core has dirty is a race, and is left to that check. */
static void pass_view(const struct event *event, const struct span *span, struct cache_view *view,
                      uint64_t at, uint64_t end)
{
    const struct dirty_line *dirty = view->epoch == cache_epoch ? view->dirty : NULL;
    struct actor copy = actor_of(event, span);
    uint64_t beyond = dirty || span->is_write ? MIN(end, next_multiple(at, CACHE_PAGE_BYTES)) : at;

    for (; at < beyond; at = next_multiple(at, LINE_BYTES)) {
        if (dirty && dirty[line_of(at)].bytes)
            check_dirty(event, span, &dirty[line_of(at)], at, end);
        if (span->is_write && holds(view, at))
            make_stale(view, &copy, at, end);
    }
}

void data_cache_copy(const struct event *event, const struct span *span)
{
    if (!launch.is_used || (!span->is_write && !caches[launch.seat].tables))
        return;

    struct span runs = span_joined(span);

    for (uint64_t i = 0; i < runs.count; i++) {
        uint64_t start = runs.address + i * runs.pitch;
        uint64_t end = start + runs.bytes;

        for (uint64_t at = start; at < end; at = next_multiple(at, CACHE_PAGE_BYTES))
            for (struct cache_view *view = first_view(at); view; view = view->next)
                if (is_live(view))
                    pass_view(event, span, view, at, end);
    }
}

static void clean_line(uint64_t address)
{
    struct cache_view *view = own_view(address);

    view->cached &= ~(UINT64_C(1) << line_of(address));
    if (view->dirty)
        view->dirty[line_of(address)].bytes = 0;
    if (view->stale)
        view->stale[line_of(address)].bytes = 0;
}

void data_cache_follow(const struct event *event)
{
    bool is_cleaning = event->kind == EVENT_CACHE_CLEAN;

    if (event->kind == EVENT_BLOCK_BEGIN || event->kind == EVENT_BLOCK_RESUME) {
        launch.seat = event->seat;
        launch.block = (int)event->number;
        launch.has_waiters |= event->seat > 0;
        launch.is_used &= launch.has_waiters;
    }
    if (event->kind == EVENT_BLOCK_BEGIN || (is_cleaning && !event->span_count))
        empty(&caches[launch.seat], ++launch.epochs);
    else if (event->kind == EVENT_BLOCK_END)
        empty(&caches[launch.seat], 0);
    else if (is_cleaning)
        clean_line(event->spans[0].address);
    cache_epoch = caches[launch.seat].epoch;
}
