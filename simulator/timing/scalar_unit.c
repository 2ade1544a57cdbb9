/* The data cache is LRU by stamps: a clock counts what has been brought into a set, a line
 * remembers the clock at its last use, and it is gone once a whole set has been brought in since.
 */
#include "simulator/timing/scalar_unit.h"

#include "simulator/observe/address_map.h"
#include "simulator/timing/buffers.h"
#include "simulator/timing/memory.h"
#include "simulator/timing/tally.h"
#include "simulator/timing/timing.h"

#include <string.h>

/* 32 KiB in all, as asc-devkit's hardware constraints have it. */
enum { SETS = 8, WAYS = 64, LINE_BYTES = CHIP_CACHE_LINE_BYTES };

static struct cache {
    struct address_map lines; /* uint32_t: stamp * 2, plus 1 if it was stored to */
    uint32_t clocks[SETS];
    uint64_t newest[SETS][2]; /* the last line that was read, and the last that was stored to */
} cache;

void scalar_unit_clear(void)
{
    address_map_clear(&cache.lines);
    memset(cache.clocks, 0, sizeof cache.clocks);
}

void scalar_unit_begin_block(void)
{
    for (int set = 0; set < SETS; set++)
        cache.clocks[set] += WAYS;
    memset(cache.newest, 0, sizeof cache.newest);
}

static uint32_t *line_entry(uint64_t number)
{
    return address_map_at(&cache.lines, number, sizeof(uint32_t));
}

/* With so few sets, a stride of a multiple of 512 B has an eighth of the cache to itself. */
static bool is_cached(uint64_t number, uint32_t entry)
{
    return cache.clocks[number % SETS] * 2 - (entry & ~1U) < WAYS * 2;
}

static void use_line(struct tally *tally, uint64_t number, const struct span *span)
{
    uint32_t *entry = line_entry(number);
    uint32_t *clock = &cache.clocks[number % SETS];
    bool is_hit = is_cached(number, *entry);
    bool was_stored = is_hit && (*entry & 1);

    if (!is_hit || (span->is_write && !was_stored))
        memory_move_scalar_line(number * LINE_BYTES, span, &tally->traffic);
    cache.newest[number % SETS][span->is_write] = number;
    *clock += !is_hit;
    *entry = *clock * 2 + (was_stored || span->is_write);
    if (is_hit)
        return;

    uint32_t before = number % MAP_CHUNK_ENTRIES ? entry[-1] : *line_entry(number - 1);

    tally_charge(tally, is_cached(number - 1, before) ? MODEL_SCALAR_NEXT_LINE_CYCLES
                                                      : MODEL_SCALAR_MISS_CYCLES);
}

/* More than one line only where a raw pointer copies a whole struct. */
G_GNUC_NO_INLINE static void use_lines(struct tally *tally, const struct span *span)
{
    uint64_t first = span->address / LINE_BYTES;

    for (uint64_t number = first; number <= (span->address + span->bytes - 1) / LINE_BYTES;
         number++) {
        use_line(tally, number, span);
        if (number > first)
            tally_charge(tally, MODEL_SCALAR_HIT_CYCLES);
    }
}

G_GNUC_NO_INLINE static void pass_cache_by(struct tally *tally, const struct span *span)
{
    memory_move_scalar_line(span->address / LINE_BYTES * LINE_BYTES, span, &tally->traffic);
    tally_charge(tally, MODEL_SCALAR_MISS_CYCLES);
    if (span->is_write)
        step_add_store(span, PIPE_SCALAR);
}

void timing_observe_scalar_gm(const struct event *event)
{
    const struct span *span = &event->spans[0];
    struct tally *tally = tally_of(event, MODEL_SCALAR_HIT_CYCLES);
    uint64_t line = span->address / LINE_BYTES;

    tally->calls++;
    if (G_UNLIKELY(event->is_uncached))
        pass_cache_by(tally, span);
    /* A line that is used again before any other of its set stays cached: nothing to note. */
    else if (G_UNLIKELY(cache.newest[line % SETS][span->is_write] != line ||
                        span->address % LINE_BYTES + span->bytes > LINE_BYTES))
        use_lines(tally, span);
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
    tally->calls++;
    buffers_touch_element(span);
}

/* Writing a line back is taken to be as slow as fetching one. Its traffic was counted at the store.
 */
static void clean_line(uint64_t number, int site)
{
    uint32_t *entry = line_entry(number);

    step_add_scalar(site, MODEL_SCALAR_HIT_CYCLES, 1);
    if (is_cached(number, *entry) && (*entry & 1))
        step_add_scalar(site, MODEL_SCALAR_MISS_CYCLES, 1);
    *entry = 0;
    memset(cache.newest[number % SETS], 0, sizeof *cache.newest);
}

void scalar_unit_clean(const struct event *event, int site)
{
    if (event->span_count) {
        clean_line(event->spans[0].address / LINE_BYTES, site);
    } else {
        scalar_unit_begin_block();
        step_add_scalar(site, MODEL_CLEAN_CACHE_CYCLES, 1);
    }
    step_add_store(event->span_count ? &event->spans[0] : NULL, PIPE_SCALAR);
}
