/* The data cache is set-associative and LRU. It fetches a line for a store as for a load, fetches
 * nothing ahead, and holds the scalar unit up for each fetch.
 *
 * Every allocation begins in the first set, so no time depends on where the tensors lie. */
#include "simulator/timing/scalar_unit.h"

#include "simulator/habits/habits.h"
#include "simulator/timing/buffers.h"
#include "simulator/timing/memory.h"
#include "simulator/timing/tally.h"
#include "simulator/timing/timing.h"

#include <string.h>

/* The size is the vendor's. The ways are not published: cards show only that there are four or
 * more. */
enum { CACHE_BYTES = 32 << 10, WAYS = 8, LINE_BYTES = CHIP_CACHE_LINE_BYTES };
enum { SETS = CACHE_BYTES / WAYS / LINE_BYTES };
enum { STORED = 1, EMPTY = 0 };

static struct cache {
    uint64_t sets[SETS][WAYS]; /* the newest first: a line's address, plus STORED if it was */
    bool is_used;
} cache;

void scalar_unit_empty_cache(void)
{
    if (cache.is_used)
        cache = (struct cache){0};
}

static inline uint64_t *set_of(uint64_t line)
{
    return cache.sets[line / LINE_BYTES % SETS];
}

static inline bool holds(uint64_t entry, uint64_t line)
{
    return entry - line <= STORED;
}

/* Frees the set's first way by moving the others back, over the line or else over the oldest.
 * Yields the line's entry, or EMPTY. */
static inline uint64_t take_out(uint64_t *set, uint64_t line)
{
    uint64_t entry = set[0];

#pragma GCC unroll 8
    for (int way = 1; way < WAYS; way++) {
        if (holds(entry, line))
            return entry;

        uint64_t older = set[way];

        set[way] = entry;
        entry = older;
    }
    return holds(entry, line) ? entry : EMPTY;
}

/* The write-back of a line counts at its first store: as traffic, since nothing waits for it. */
G_GNUC_NO_INLINE static void move_line(struct tally *tally, uint64_t line, bool is_cached,
                                       const struct span *span)
{
    cache.is_used = true;
    memory_move_scalar_line(line, span, &tally->traffic);
    if (!is_cached)
        tally_charge(tally, MODEL_SCALAR_MISS_CYCLES);
}

SCALAR_PATH void use_line(struct tally *tally, uint64_t line, const struct span *span)
{
    uint64_t *set = set_of(line);
    uint64_t found = take_out(set, line);

    set[0] = line | found | (span->is_write ? STORED : 0);
    if (G_UNLIKELY(set[0] != found))
        move_line(tally, line, found != EMPTY, span);
}

static inline uint64_t line_of(uint64_t address)
{
    return address / LINE_BYTES * LINE_BYTES;
}

/* Only a raw pointer that copies a whole struct reaches into more than one line. */
G_GNUC_NO_INLINE static void use_lines(struct tally *tally, const struct span *span)
{
    for (uint64_t line = line_of(span->address); line < span->address + span->bytes;
         line += LINE_BYTES) {
        use_line(tally, line, span);
        if (line > span->address)
            tally_charge(tally, MODEL_SCALAR_HIT_CYCLES);
    }
}

G_GNUC_NO_INLINE static void pass_cache_by(struct tally *tally, const struct span *span)
{
    memory_move_scalar_line(line_of(span->address), span, &tally->traffic);
    tally_charge(tally, MODEL_SCALAR_MISS_CYCLES);
    if (span->is_write)
        step_add_store(span, PIPE_SCALAR);
}

void timing_observe_scalar_gm(const struct event *event)
{
    const struct span *span = &event->spans[0];
    struct tally *tally = tally_of(event, MODEL_SCALAR_HIT_CYCLES);

    tally_count(tally);
    if (G_UNLIKELY(event->is_uncached))
        pass_cache_by(tally, span);
    else if (G_UNLIKELY(span->address % LINE_BYTES + span->bytes > LINE_BYTES))
        use_lines(tally, span);
    else
        use_line(tally, line_of(span->address), span);
}

G_GNUC_NO_INLINE static struct tally *await_results(const struct event *event, int site)
{
    struct window clear = {0, UINT64_MAX};

    for (enum pipe pipe = PIPE_VECTOR; pipe < PIPE_COUNT; pipe++) {
        int back = dependence_of_element(&event->spans[0], pipe, &clear);

        if (back)
            step_add(&(struct step){.kind = STEP_READ_BACK,
                                    .pipe = (uint8_t)pipe,
                                    .back = (uint8_t)back,
                                    .site = site});
    }

    struct tally *tally = tally_of(event, MODEL_SCALAR_UB_CYCLES);

    tally->clear = clear;
    return tally;
}

void timing_observe_scalar_ub(const struct event *event)
{
    const struct span *span = &event->spans[0];
    struct tally *tally = tally_of(event, MODEL_SCALAR_UB_CYCLES);

    if (G_UNLIKELY(span->address < tally->clear.start ||
                   span->address + span->bytes > tally->clear.end))
        tally = await_results(event, tally->site);
    tally_count(tally);
    buffers_touch_element(span);
    if (G_UNLIKELY(habits_are_sought))
        habits_touch(span);
}

/* Unlike an eviction, this waits until a line that was stored to has arrived. */
static void clean_line(uint64_t line, int site)
{
    uint64_t *set = set_of(line);
    int way = 0;

    step_add_scalar(site, MODEL_CLEAN_LINE_CYCLES, 1);
    while (way < WAYS && !holds(set[way], line))
        way++;
    if (way == WAYS)
        return;
    if (set[way] & STORED)
        step_add_scalar(site, MODEL_SCALAR_MISS_CYCLES, 1);
    memmove(&set[way], &set[way + 1], (size_t)(WAYS - 1 - way) * sizeof *set);
    set[WAYS - 1] = EMPTY;
}

void scalar_unit_clean(const struct event *event, int site)
{
    if (event->span_count) {
        clean_line(line_of(event->spans[0].address), site);
    } else {
        scalar_unit_empty_cache();
        step_add_scalar(site, MODEL_CLEAN_CACHE_CYCLES, 1);
    }
    step_add_store(event->span_count ? &event->spans[0] : NULL, PIPE_SCALAR);
}
