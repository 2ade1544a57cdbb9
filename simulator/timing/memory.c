/* Both caches are LRU by stamps: a clock counts what has been brought in, an entry remembers the
 * clock at its last use, and it is gone once a whole cache has been brought in since. */
#include "simulator/timing/memory.h"

#include "simulator/observe/address_map.h"
#include "simulator/observe/spans.h"

#include <math.h>
#include <string.h>

enum {
    LINE_BYTES = 512,
    SECTOR_BYTES = 128, /* the smallest request */
    SCALAR_LINE_BYTES = CHIP_CACHE_LINE_BYTES,
};

/* One line of GM. The masks have a bit for each 32 B. */
struct line {
    uint32_t stamp;
    uint16_t cached;
    uint16_t used;    /* read or written in this call */
    uint16_t written; /* in this call, and not yet counted as a result */
};

struct traffic {
    double missed_bytes;
    double hit_bytes;
    double written_bytes;
};

static struct memory {
    const struct chip *chip;
    struct address_map lines;
    uint64_t capacity;    /* of L2, in lines */
    uint32_t clock;       /* lines brought in */
    uint32_t block_stamp; /* the clock when the block began */
    uint64_t side_by_side;
    struct traffic traffic;

    uint64_t footprint_bytes;
    uint64_t argument_bytes;
    uint64_t result_bytes;

    struct address_map scalar_lines; /* uint32_t: stamp * 2, plus 1 if it was stored to */
    uint32_t scalar_clocks[SCALAR_SETS];
    uint32_t scalar_ways;
} memory;

_Static_assert(SCALAR_SETS *SCALAR_LINE_BYTES == LINE_BYTES, "a set is a place in a line of L2");

uint64_t newest_scalar_lines[SCALAR_SETS][2];

#define MODEL(name) (memory.chip->model[MODEL_##name].value)

void memory_begin(const struct chip *chip)
{
    memory_end();
    memory.chip = chip;
    memory.capacity = (uint64_t)chip->l2_bytes / LINE_BYTES;
    memory.scalar_ways = (uint32_t)(MODEL(SCALAR_CACHE_BYTES) / LINE_BYTES);
}

void memory_end(void)
{
    address_map_clear(&memory.lines);
    address_map_clear(&memory.scalar_lines);
    memory = (struct memory){0};
}

static void empty_scalar_cache(void)
{
    for (int set = 0; set < SCALAR_SETS; set++)
        memory.scalar_clocks[set] += memory.scalar_ways;
    memset(newest_scalar_lines, 0, sizeof(newest_scalar_lines));
}

void memory_begin_block(int side_by_side)
{
    memory.side_by_side = side_by_side;
    memory.block_stamp = ++memory.clock;
    empty_scalar_cache();
}

static uint64_t round_down(uint64_t value, uint64_t unit)
{
    return value / unit * unit;
}

static uint64_t round_up(uint64_t value, uint64_t unit)
{
    return round_down(value + unit - 1, unit);
}

/* The bits of the 32 B pieces that bytes [from, to) of a line lie in. */
static uint16_t pieces(uint64_t from, uint64_t to)
{
    return (uint16_t)((1U << (round_up(to, CHIP_BLOCK_BYTES) / CHIP_BLOCK_BYTES)) -
                      (1U << (from / CHIP_BLOCK_BYTES)));
}

static uint64_t piece_bytes(unsigned mask)
{
    /* Not the built-in count of bits, which is a call on a plain x86-64. */
    uint64_t bytes = 0;

    if (mask == UINT16_MAX)
        return LINE_BYTES;
    for (; mask; mask &= mask - 1)
        bytes += CHIP_BLOCK_BYTES;
    return bytes;
}

/* Blocks are replayed in turn but run together: while this one brought in a line, so did each of
 * the others. */
static bool is_evicted(const struct line *line)
{
    uint64_t age = memory.clock - line->stamp;

    return age * (line->stamp >= memory.block_stamp ? memory.side_by_side : 1) >= memory.capacity;
}

/* Uses bytes [from, to) of a line, and yields the bytes of their sectors that were not in L2. */
static uint64_t use_line(struct line *line, uint64_t from, uint64_t to, const struct span *span)
{
    uint16_t used = pieces(from, to);
    uint16_t sectors = pieces(round_down(from, SECTOR_BYTES), round_up(to, SECTOR_BYTES));

    if (!line->cached)
        memory.footprint_bytes += LINE_BYTES;
    if (!line->cached || is_evicted(line)) {
        line->cached = 0;
        memory.clock++;
    }

    uint64_t missing = piece_bytes(sectors & ~line->cached);

    if (span->is_write)
        line->written |= used;
    else if (span->is_argument)
        memory.argument_bytes += piece_bytes(used & ~line->used);
    line->used |= used;
    line->cached |= sectors;
    line->stamp = memory.clock;
    return missing;
}

static struct line *line_at(uint64_t address)
{
    return address_map_at(&memory.lines, address / LINE_BYTES, sizeof(struct line));
}

static uint64_t use_run(uint64_t start, uint64_t end, const struct span *span)
{
    uint64_t missing = 0;

    for (uint64_t base = round_down(start, LINE_BYTES); base < end; base += LINE_BYTES)
        missing +=
            use_line(line_at(base), MAX(start, base) - base, MIN(end - base, LINE_BYTES), span);
    return missing;
}

static uint64_t covering_bytes(uint64_t start, uint64_t end, uint64_t unit)
{
    return round_up(end, unit) - round_down(start, unit);
}

/* A burst moves whole sectors. One that starts inside a line and leaves it pays for every line
 * that it touches, though never for more than twice its sectors. */
static uint64_t charged_bytes(uint64_t start, uint64_t end)
{
    uint64_t sectors = covering_bytes(start, end, SECTOR_BYTES);
    uint64_t lines = covering_bytes(start, end, LINE_BYTES);

    return start % LINE_BYTES == 0 || lines == LINE_BYTES ? sectors : MIN(lines, 2 * sectors);
}

static struct traffic move_burst(uint64_t start, uint64_t end, const struct span *span)
{
    uint64_t charged = charged_bytes(start, end);
    uint64_t missing = use_run(start, end, span);

    if (span->is_write)
        return (struct traffic){.written_bytes = (double)charged};

    /* A line that is only partly there is fetched like one that is not. */
    uint64_t found = covering_bytes(start, end, SECTOR_BYTES) - missing;
    uint64_t hit = missing ? round_down(found, LINE_BYTES) : charged;

    return (struct traffic){.missed_bytes = (double)(charged - hit), .hit_bytes = (double)hit};
}

static void add_traffic(struct traffic more)
{
    memory.traffic.missed_bytes += more.missed_bytes;
    memory.traffic.hit_bytes += more.hit_bytes;
    memory.traffic.written_bytes += more.written_bytes;
}

struct transfer memory_copy(const struct span *span)
{
    struct span bursts = span->pitch == span->bytes ? span_joined(span) : *span;
    struct transfer transfer = {0};

    for (uint64_t i = 0; i < bursts.count && bursts.bytes; i++) {
        uint64_t start = bursts.address + i * bursts.pitch;
        struct traffic moved = move_burst(start, start + bursts.bytes, span);
        double cycles = moved.missed_bytes / MODEL(LOAD_MISS_BYTES_PER_CYCLE) +
                        moved.hit_bytes / MODEL(LOAD_HIT_BYTES_PER_CYCLE) +
                        moved.written_bytes / MODEL(STORE_BYTES_PER_CYCLE);

        add_traffic(moved);
        transfer.cycles += MAX(cycles, MODEL(BURST_LEAST_CYCLES));
        transfer.missed |= moved.missed_bytes > 0;
    }
    transfer.cycles = MAX(transfer.cycles, MODEL(COPY_LEAST_CYCLES));
    transfer.cycles = MAX(transfer.cycles, (double)span->count * MODEL(BURST_LEAST_CYCLES));
    return transfer;
}

void memory_stream(const struct span *span)
{
    struct span runs = span_joined(span);
    double bytes = (double)span_bytes(&runs);
    double missing = 0;

    for (uint64_t i = 0; i < runs.count; i++) {
        uint64_t start = runs.address + i * runs.pitch;

        missing += (double)use_run(start, start + runs.bytes, span);
    }
    if (span->is_write)
        add_traffic((struct traffic){.written_bytes = bytes});
    else
        add_traffic((struct traffic){.missed_bytes = missing, .hit_bytes = fdim(bytes, missing)});
}

static uint32_t *scalar_line(uint64_t number)
{
    return address_map_at(&memory.scalar_lines, number, sizeof(uint32_t));
}

/* With so few sets, a stride of a multiple of 512 B has an eighth of the cache to itself. */
static bool is_in_scalar_cache(uint64_t number, uint32_t entry)
{
    return memory.scalar_clocks[number % SCALAR_SETS] * 2 - (entry & ~1U) < memory.scalar_ways * 2;
}

/* move_burst, for one that lies within a sector. */
static void move_scalar_line(uint64_t number, const struct span *span)
{
    uint64_t from = number % SCALAR_SETS * SCALAR_LINE_BYTES;
    bool is_missing =
        use_line(line_at(number * SCALAR_LINE_BYTES), from, from + SCALAR_LINE_BYTES, span) > 0;

    if (span->is_write)
        memory.traffic.written_bytes += SECTOR_BYTES;
    else
        *(is_missing ? &memory.traffic.missed_bytes : &memory.traffic.hit_bytes) += SECTOR_BYTES;
}

static double use_scalar_line(uint64_t number, const struct span *span)
{
    uint32_t *entry = scalar_line(number);
    uint32_t *clock = &memory.scalar_clocks[number % SCALAR_SETS];
    bool is_hit = is_in_scalar_cache(number, *entry);
    bool was_stored = is_hit && (*entry & 1);

    if (!is_hit || (span->is_write && !was_stored))
        move_scalar_line(number, span);
    newest_scalar_lines[number % SCALAR_SETS][span->is_write] = number;
    *clock += !is_hit;
    *entry = *clock * 2 + (was_stored || span->is_write);
    if (is_hit)
        return 0;

    uint32_t before = number % MAP_CHUNK_ENTRIES ? entry[-1] : *scalar_line(number - 1);

    return is_in_scalar_cache(number - 1, before) ? MODEL(SCALAR_NEXT_LINE_CYCLES)
                                                  : MODEL(SCALAR_MISS_CYCLES);
}

/* More than one line only where a raw pointer copies a whole struct. */
__attribute__((flatten)) double memory_scalar(const struct span *span)
{
    uint64_t last = (span->address + span->bytes - 1) / SCALAR_LINE_BYTES;
    double cycles = 0;

    for (uint64_t number = span->address / SCALAR_LINE_BYTES; number <= last; number++)
        cycles += MODEL(SCALAR_HIT_CYCLES) + use_scalar_line(number, span);
    return cycles;
}

double memory_scalar_uncached(const struct span *span)
{
    add_traffic(move_burst(span->address, span->address + span->bytes, span));
    return MODEL(SCALAR_HIT_CYCLES) + MODEL(SCALAR_MISS_CYCLES);
}

/* Writing a line back is taken to be as slow as fetching one. Its traffic was counted at the store.
 */
double memory_clean_line(uint64_t address)
{
    uint64_t number = address / SCALAR_LINE_BYTES;
    uint32_t *entry = scalar_line(number);
    bool was_stored = is_in_scalar_cache(number, *entry) && (*entry & 1);

    *entry = 0;
    memset(newest_scalar_lines[number % SCALAR_SETS], 0, sizeof *newest_scalar_lines);
    return MODEL(SCALAR_HIT_CYCLES) + (was_stored ? MODEL(SCALAR_MISS_CYCLES) : 0);
}

double memory_clean_cache(void)
{
    empty_scalar_cache();
    return MODEL(CLEAN_CACHE_CYCLES);
}

static double traffic_us(struct traffic traffic, uint64_t footprint_bytes)
{
    double kept_bytes = MODEL(L2_WRITE_KEEP) * (double)memory.chip->l2_bytes;
    double excess = (double)footprint_bytes / kept_bytes - 1;
    double spilled_bytes = traffic.written_bytes * CLAMP(excess, 0, 1);
    double hbm_bytes = traffic.missed_bytes + spilled_bytes;
    double l2_bytes = traffic.hit_bytes + traffic.written_bytes - spilled_bytes;

    return (hbm_bytes / MODEL(HBM_GB_PER_S) + l2_bytes / MODEL(L2_GB_PER_S)) / 1000;
}

double memory_take_us(void)
{
    double time_us = traffic_us(memory.traffic, memory.footprint_bytes);

    memory.traffic = (struct traffic){0};
    return time_us;
}

/* Only what the call wrote counts: a tensor that is updated in place may be mostly untouched. */
void memory_note_result(const struct span *span)
{
    struct span runs = span_joined(span);

    for (uint64_t i = 0; i < runs.count; i++) {
        uint64_t start = runs.address + i * runs.pitch;
        uint64_t end = start + runs.bytes;

        for (uint64_t base = round_down(start, LINE_BYTES); base < end; base += LINE_BYTES) {
            struct line *line = line_at(base);
            uint16_t result = pieces(MAX(start, base) - base, MIN(end - base, LINE_BYTES));

            memory.result_bytes += piece_bytes(result & line->written);
            line->written &= (uint16_t)~result;
        }
    }
}

double memory_floor_us(void)
{
    struct traffic least = {.missed_bytes = (double)memory.argument_bytes,
                            .written_bytes = (double)memory.result_bytes};

    return traffic_us(least,
                      MIN(memory.footprint_bytes, memory.argument_bytes + memory.result_bytes));
}
