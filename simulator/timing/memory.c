/* L2 is LRU by stamps: a clock counts what has been brought in, a line remembers the clock at its
 * last use, and it is gone once a whole cache has been brought in since. */
#include "simulator/timing/memory.h"

#include "simulator/observe/address_map.h"
#include "simulator/observe/gm_lines.h"
#include "simulator/observe/spans.h"
#include "simulator/replay/traffic.h"

#include <string.h>

enum { SECTOR_BYTES = 128 }; /* the smallest request */

/* One line of GM. The masks have a bit for each 32 B. */
struct line {
    uint32_t stamp; /* 0 before its first use */
    uint16_t cached;
    uint16_t used;    /* read or written in this call */
    uint16_t written; /* in this call, and not yet counted as a result */
    /* Twice the number of the copy with which the last block first used it, plus 1 if the block
     * before did so with the same. Cores keep in step, so those two meet there. */
    uint16_t turn;
};

static struct memory {
    const struct chip *chip;
    struct address_map lines;
    uint64_t capacity; /* of L2, in lines */
    uint32_t clock;    /* lines brought in */
    uint32_t launch_stamp;
    uint32_t block_stamp; /* the clock when the block began or resumed */
    uint64_t side_by_side;
    uint16_t turns[SEAT_LIMIT]; /* of each block's next copy */
    int seat;

    uint64_t footprint_bytes;
    uint64_t argument_bytes;
    uint64_t result_bytes;
} memory;

/* One access, and what it has found so far. */
struct visit {
    bool is_write;
    bool is_argument;
    bool bypasses_l2;
    uint16_t turn;          /* 0 for no copy */
    uint64_t missing_bytes; /* of its sectors, that were not in L2 */
    uint64_t contested_bytes;
};

void memory_begin(const struct chip *chip)
{
    memory_end();
    memory.chip = chip;
    memory.capacity = (uint64_t)chip->l2_bytes / GM_LINE_BYTES;
}

void memory_end(void)
{
    address_map_clear(&memory.lines);
    memory = (struct memory){0};
}

void memory_begin_launch(int side_by_side)
{
    memory.side_by_side = side_by_side;
    memory.launch_stamp = memory.block_stamp = ++memory.clock;
}

void memory_resume_block(int seat)
{
    memory.block_stamp = ++memory.clock;
    memory.seat = seat;
}

void memory_begin_block(int seat)
{
    memory_resume_block(seat);
    memory.turns[seat] = 0;
}

static uint64_t round_down(uint64_t value, uint64_t unit)
{
    return value / unit * unit;
}

static uint64_t round_up(uint64_t value, uint64_t unit)
{
    return round_down(value + unit - 1, unit);
}

/* Blocks are replayed in turn but run together: while this one brought in a line, so did each of
 * the others. */
static bool is_evicted(const struct line *line)
{
    uint64_t age = memory.clock - line->stamp;

    return age * (line->stamp >= memory.block_stamp ? memory.side_by_side : 1) >= memory.capacity;
}

static bool is_contested(struct line *line, uint16_t turn)
{
    if (line->stamp < memory.block_stamp) {
        bool meets = turn && line->stamp >= memory.launch_stamp && (line->turn & ~1) == turn;

        line->turn = (uint16_t)(turn + meets);
    }
    return line->turn & 1;
}

/* Uses bytes [from, to) of a line. */
static inline void use_line(struct line *line, uint64_t from, uint64_t to, struct visit *visit)
{
    uint16_t used = line_pieces(from, to);
    uint16_t sectors = line_pieces(round_down(from, SECTOR_BYTES), round_up(to, SECTOR_BYTES));

    if (is_contested(line, visit->turn))
        visit->contested_bytes += line_piece_bytes(sectors);
    if (visit->is_write)
        line->written |= used;
    else if (visit->is_argument)
        memory.argument_bytes += line_piece_bytes(used & ~line->used);
    line->used |= used;
    if (visit->bypasses_l2) {
        visit->missing_bytes += line_piece_bytes(sectors);
        line->cached = 0;
    } else {
        if (!line->cached)
            memory.footprint_bytes += GM_LINE_BYTES;
        if (!line->cached || is_evicted(line)) {
            line->cached = 0;
            memory.clock++;
        }
        visit->missing_bytes += line_piece_bytes(sectors & ~line->cached);
        line->cached |= sectors;
    }
    line->stamp = memory.clock;
}

static struct line *line_at(uint64_t address)
{
    return address_map_at(&memory.lines, address / GM_LINE_BYTES, sizeof(struct line));
}

/* How many whole lines from `address` on lie before `end`, and in one piece of the map. */
static uint64_t whole_lines(uint64_t address, uint64_t end)
{
    uint64_t in_chunk = MAP_CHUNK_ENTRIES - address / GM_LINE_BYTES % MAP_CHUNK_ENTRIES;

    return address % GM_LINE_BYTES ? 0 : MIN((end - address) / GM_LINE_BYTES, in_chunk);
}

/* use_line for the most common case by far: whole lines that nothing has used yet. It yields how
 * many of them there were. */
static uint64_t use_fresh_lines(struct line *lines, uint64_t limit, struct visit *visit)
{
    bool is_cached = !visit->bypasses_l2;
    struct line fresh = {memory.clock, is_cached ? WHOLE_LINE : 0, WHOLE_LINE,
                         visit->is_write ? WHOLE_LINE : 0, visit->turn};
    uint32_t clock = memory.clock;
    uint64_t count = 0;

    for (; count < limit && !lines[count].stamp; count++) {
        memcpy(&lines[count], &fresh, sizeof fresh); /* an assignment goes field by field */
        lines[count].stamp = clock += is_cached;
    }
    memory.clock = clock;
    memory.footprint_bytes += is_cached * count * GM_LINE_BYTES;
    memory.argument_bytes += (visit->is_argument && !visit->is_write) * count * GM_LINE_BYTES;
    visit->missing_bytes += count * GM_LINE_BYTES;
    return count;
}

static void use_run(uint64_t start, uint64_t end, struct visit *visit)
{
    while (start < end) {
        struct line *lines = line_at(start);
        uint64_t count = whole_lines(start, end);
        uint64_t base = round_down(start, GM_LINE_BYTES);

        if (count == 0)
            use_line(lines, start - base, MIN(end - base, GM_LINE_BYTES), visit);
        for (uint64_t i = use_fresh_lines(lines, count, visit); i < count; i++)
            use_line(&lines[i], 0, GM_LINE_BYTES, visit);
        start = base + MAX(count, 1) * GM_LINE_BYTES;
    }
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
    uint64_t lines = covering_bytes(start, end, GM_LINE_BYTES);

    return start % GM_LINE_BYTES == 0 || lines == GM_LINE_BYTES ? sectors : MIN(lines, 2 * sectors);
}

static void move_burst(struct step_copy *copy, uint64_t start, uint64_t end, struct visit visit)
{
    uint64_t charged = charged_bytes(start, end);

    use_run(start, end, &visit);
    copy->contested += (uint32_t)visit.contested_bytes;
    if (visit.is_write) {
        copy->written += (uint32_t)charged;
        return;
    }

    /* A line that is only partly there is fetched like one that is not. */
    uint64_t found = covering_bytes(start, end, SECTOR_BYTES) - visit.missing_bytes;
    uint64_t hit = visit.missing_bytes ? round_down(found, GM_LINE_BYTES) : charged;

    copy->missed += (uint32_t)(charged - hit);
    copy->hit += (uint32_t)hit;
}

static struct visit visit_of(const struct span *span)
{
    return (struct visit){.is_write = span->is_write, .is_argument = span->is_argument};
}

static uint8_t parts_beyond(const struct step_copy *copy, uint64_t bytes)
{
    uint64_t moved = (uint64_t)copy->missed + copy->hit + copy->written;

    return (uint8_t)(moved > bytes ? (moved - bytes) * COPY_PARTS / moved : 0);
}

struct step_copy memory_copy(const struct span *span, bool bypasses_l2)
{
    struct span bursts = span->pitch == span->bytes ? span_joined(span) : *span;
    struct step_copy copy = {.bursts = (uint32_t)span->count, .bypasses_l2 = bypasses_l2};
    struct visit visit = visit_of(span);

    visit.bypasses_l2 = bypasses_l2;
    visit.turn = memory.turns[memory.seat] += 2;
    for (uint64_t i = 0; i < bursts.count && bursts.bytes; i++) {
        uint64_t start = bursts.address + i * bursts.pitch;

        move_burst(&copy, start, start + bursts.bytes, visit);
    }
    copy.unaligned = parts_beyond(&copy, bursts.count * charged_bytes(0, bursts.bytes));
    copy.unasked = parts_beyond(&copy, bursts.count * bursts.bytes);
    return copy;
}

__attribute__((flatten)) void memory_move_scalar_line(uint64_t address, const struct span *span,
                                                      struct step_traffic *traffic)
{
    uint64_t from = address % GM_LINE_BYTES;
    struct visit visit = visit_of(span);

    use_line(line_at(address), from, from + CHIP_CACHE_LINE_BYTES, &visit);
    if (span->is_write)
        traffic->written += SECTOR_BYTES;
    else
        *(visit.missing_bytes ? &traffic->missed : &traffic->hit) += SECTOR_BYTES;
}

void memory_stream(const struct span *span, struct step_traffic *traffic)
{
    struct span runs = span_joined(span);
    uint64_t bytes = span_bytes(&runs);
    struct visit visit = visit_of(span);

    for (uint64_t i = 0; i < runs.count; i++) {
        uint64_t start = runs.address + i * runs.pitch;

        use_run(start, start + runs.bytes, &visit);
    }
    if (span->is_write) {
        traffic->written += bytes;
    } else {
        traffic->missed += visit.missing_bytes;
        traffic->hit += bytes - MIN(bytes, visit.missing_bytes);
    }
}

uint64_t memory_footprint_bytes(void)
{
    return memory.footprint_bytes;
}

static void note_result(struct line *line, uint16_t result)
{
    memory.result_bytes += line_piece_bytes(result & line->written);
    line->written &= (uint16_t)~result;
}

/* Only what the call wrote counts: a tensor that is updated in place may be mostly untouched. */
void memory_note_result(const struct span *span)
{
    struct span runs = span_joined(span);

    for (uint64_t run = 0; run < runs.count; run++) {
        uint64_t start = runs.address + run * runs.pitch;
        uint64_t end = start + runs.bytes;

        while (start < end) {
            struct line *lines = line_at(start);
            uint64_t count = whole_lines(start, end);
            uint64_t base = round_down(start, GM_LINE_BYTES);

            if (count == 0)
                note_result(lines, line_pieces(start - base, MIN(end - base, GM_LINE_BYTES)));
            for (uint64_t i = 0; i < count; i++)
                note_result(&lines[i], WHOLE_LINE);
            start = base + MAX(count, 1) * GM_LINE_BYTES;
        }
    }
}

/* An ideal kernel reads past L2, and leaves it to the results. */
double memory_floor_us(void)
{
    struct traffic least = {.missed = (double)memory.argument_bytes,
                            .written = (double)memory.result_bytes};

    return traffic_time(least, memory.result_bytes, memory.chip).time_us;
}
